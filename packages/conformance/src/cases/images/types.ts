import { each, type Fixture, group, launchForInts } from '../../case.js';
import { equal, throws } from '../../checks.js';
import { boxIndices, counting, product, scatter, sequence } from '../../reference/sequences.js';

const FORMAT = { order: 'rgba', type: 'int32' } as const;

interface Shape {
  readonly size: { width: number; height?: number; depth?: number; layers?: number };
  /** A pixel's coordinate, from `x`, `y` and `z`. */
  readonly coordinate: string;
  /** Calls that give each extent. */
  readonly queries: string[];
}

const SHAPES: Record<string, Shape> = {
  image1d: { size: { width: 7 }, coordinate: 'x', queries: ['width'] },
  image1d_array: { size: { width: 5, layers: 3 }, coordinate: '(int2)(x, y)', queries: ['width', 'array_size'] },
  image2d: { size: { width: 5, height: 4 }, coordinate: '(int2)(x, y)', queries: ['width', 'height'] },
  image2d_array: {
    size: { width: 5, height: 4, layers: 3 },
    coordinate: '(int4)(x, y, z, 0)',
    queries: ['width', 'height', 'array_size'],
  },
  image3d: {
    size: { width: 5, height: 4, depth: 3 },
    coordinate: '(int4)(x, y, z, 0)',
    queries: ['width', 'height', 'depth'],
  },
};

const PLACE = `int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  int i = (z * get_global_size(1) + y) * get_global_size(0) + x;`;

function kernelsFor(type: string, { coordinate, queries }: Omit<Shape, 'size'>): string {
  const store = `kernel void store(write_only ${type}_t image) {
  ${PLACE}
  write_imagei(image, ${coordinate}, (int4)(1, 2, 3, 4) + 4 * i);
}`;
  return `kernel void load(global int *out, read_only ${type}_t image) {
  ${PLACE}
  vstore4(read_imagei(image, ${coordinate}), i, out);
}
kernel void describe(global int *out, read_only ${type}_t image) {
  *out++ = get_image_channel_order(image) == CLK_RGBA && get_image_channel_data_type(image) == CLK_SIGNED_INT32;
  ${queries.map((query) => `*out++ = get_image_${query}(image);`).join('\n  ')}
}
${type === 'image3d' ? '' : store}`;
}

function typeCases(type: string, shape: Shape) {
  const source = kernelsFor(type, shape);
  const extent = Object.values(shape.size);
  const length = 4 * product(extent);
  const create = ({ context }: Fixture, data?: Int32Array) =>
    context.createImage({ format: FORMAT, ...shape.size, ...(data && { data }) });

  // A box that touches neither the first pixel nor the whole of any row.
  const [origin, region] = [extent.map(() => 1), extent.map((size, axis) => size - (axis ? 1 : 2))];
  const corner = extent.map(() => 0);
  const pitches = [1, ...extent.map((_, axis) => 4 * product(extent.slice(0, axis)))];
  const indices = (from: number[]) => boxIndices([4, ...region], [0, ...from], pitches);
  const inside = indices(origin).map((index) => index + 1);
  const blank = new Int32Array(length);

  const runs = {
    async 'read-in-a-kernel'(fixture: Fixture) {
      const args = [create(fixture, counting(length))];
      equal(
        await launchForInts(fixture, await fixture.kernel(source, 'load'), length, args, { global: extent }),
        counting(length),
      );
    },
    ...(type !== 'image3d' && {
      async 'write-in-a-kernel'(fixture: Fixture) {
        const image = create(fixture);
        fixture.queue.launch(await fixture.kernel(source, 'store'), [image], { global: extent });
        equal(await fixture.queue.readImage(image), counting(length));
      },
    }),
    async queries(fixture: Fixture) {
      const describe = await fixture.kernel(source, 'describe');
      equal(await launchForInts(fixture, describe, extent.length + 1, [create(fixture)], { global: [1] }), [
        1,
        ...extent,
      ]);
    },
    async 'read-and-write-regions'(fixture: Fixture) {
      equal(await fixture.queue.readImage(create(fixture, counting(length)), { origin, region }), inside);
      const image = create(fixture);
      fixture.queue.writeImage(image, Int32Array.from(inside), { origin, region });
      equal(await fixture.queue.readImage(image), scatter(blank, indices(origin), inside));
    },
    async fill(fixture: Fixture) {
      const image = create(fixture);
      fixture.queue.fillImage(image, [1, 2, 3, 4], { origin, region });
      equal(
        await fixture.queue.readImage(image),
        scatter(
          blank,
          indices(origin),
          sequence(length, (index) => (index % 4) + 1),
        ),
      );
    },
    async copy(fixture: Fixture) {
      const target = create(fixture);
      fixture.queue.copyImage(create(fixture, counting(length)), target, {
        sourceOrigin: origin,
        targetOrigin: corner,
        region,
      });
      equal(await fixture.queue.readImage(target), scatter(blank, indices(corner), inside));
    },
    async 'copy-through-a-buffer'(fixture: Fixture) {
      const { context, queue } = fixture;
      const [buffer, target] = [context.createBuffer(Int32Array, inside.length + 8), create(fixture)];
      queue.copyImageToBuffer(create(fixture, counting(length)), buffer, { origin, region, offset: 8 });
      queue.copyBufferToImage(buffer, target, { origin, region, offset: 8 });
      equal(await queue.read(buffer, { offset: 8 }), inside, 'buffer');
      equal(await queue.readImage(target), scatter(blank, indices(origin), inside));
    },
    async map(fixture: Fixture) {
      const image = create(fixture, counting(length));
      const view = await fixture.queue.mapImage(image, { origin, region });
      equal(view, inside, 'view');
      view.fill(0);
      fixture.queue.unmap(view);
      equal(await fixture.queue.readImage(image), scatter(counting(length), indices(origin), blank));
    },
  };
  return group(`images/${type}`, runs, 'images');
}

/** Each extent, with 1 for those that the shape lacks. */
const extentOf = ({ size }: Shape) => [...Object.values(size), 1, 1].slice(0, 3);

/** Copies the largest box that both images have away from their edges, to the corner of the target. */
async function copyBetween({ context, queue }: Fixture, shapes: Shape[]) {
  const [from, to] = shapes.map(extentOf) as [number[], number[]];
  const sourceOrigin = from.map((size) => Math.min(size - 1, 1));
  const region = from.map((size, axis) => Math.min(size - sourceOrigin[axis]!, to[axis]!));
  const indices = (extent: number[], origin: number[]) =>
    boxIndices([4, ...region], [0, ...origin], [1, ...extent.map((_, axis) => 4 * product(extent.slice(0, axis)))]);
  const source = context.createImage({ format: FORMAT, ...shapes[0]!.size, data: counting(4 * product(from)) });
  const target = context.createImage({ format: FORMAT, ...shapes[1]!.size });
  queue.copyImage(source, target, { sourceOrigin, region });
  const copied = indices(from, sourceOrigin).map((index) => index + 1);
  equal(await queue.readImage(target), scatter(new Int32Array(4 * product(to)), indices(to, [0, 0, 0]), copied));
}

const pairs = Object.entries(SHAPES).flatMap(([source, from]) =>
  Object.entries(SHAPES).flatMap(([target, to]) => (from === to ? [] : [[`${source}/copy-to-${target}`, [from, to]]])),
);

const others = {
  async 'over-a-buffer'(fixture: Fixture) {
    const { context, queue } = fixture;
    const source = kernelsFor('image1d_buffer', SHAPES.image1d!);
    const buffer = context.createBuffer(Int32Array, 28);
    const image = context.createImage({ format: FORMAT, width: 7, buffer });
    queue.launch(await fixture.kernel(source, 'store'), [image], { global: [7] });
    equal(await queue.read(buffer), counting(28), 'buffer');
    queue.fill(buffer, 5);
    equal(
      await launchForInts(fixture, await fixture.kernel(source, 'load'), 28, [image], { global: [7] }),
      Array(28).fill(5),
    );
  },
  async 'argument-of-another-type'({ context, queue, kernel }: Fixture) {
    const store = await kernel(kernelsFor('image2d', SHAPES.image2d!), 'store');
    await queue.task(store, [context.createImage({ format: FORMAT, width: 1, height: 1 })]);
    throws('INVALID_ARGUMENT', () => queue.task(store, [context.createImage({ format: FORMAT, width: 1 })]), 'image');
  },
  async 'region-past-the-edge'({ context, queue }: Fixture) {
    const image = context.createImage({ format: FORMAT, width: 2, height: 2 });
    await queue.readImage(image, { origin: [1, 1], region: [1, 1] });
    throws('INVALID_ARGUMENT', () => queue.readImage(image, { origin: [1, 1], region: [2, 1] }));
  },
};

export const imageTypes = [
  ...Object.entries(SHAPES).flatMap(([type, shape]) => typeCases(type, shape)),
  ...group('images', each<Shape[]>(Object.fromEntries(pairs), copyBetween), 'images'),
  ...group('images', others, 'images'),
];
