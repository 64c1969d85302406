// The formats that OpenCL 1.2 requires, and the single-channel ones that most devices add.
import type { ImageFormat } from '@sdk/core';
import { type Fixture, group, Unsupported } from '../../case.js';
import { check, equal, near } from '../../checks.js';
import { toHalf } from '../../reference/floats.js';

const KINDS = { f: ['float', Float32Array], i: ['int', Int32Array], ui: ['uint', Uint32Array] } as const;

const SOURCE = Object.entries(KINDS)
  .map(
    ([suffix, [type]]) => `
kernel void load_${suffix}(global ${type}4 *out, read_only image2d_t image) {
  out[get_global_id(0)] = read_image${suffix}(image, (int2)(get_global_id(0), 0));
}
kernel void store_${suffix}(write_only image2d_t image, global const ${type}4 *in) {
  write_image${suffix}(image, (int2)(get_global_id(0), 0), in[get_global_id(0)]);
}`,
  )
  .join('');

interface Channel {
  readonly kind: keyof typeof KINDS;
  /** Two pixels as a kernel writes them, as they are stored, and as a kernel reads those. */
  readonly written: number[];
  readonly stored: Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array;
  readonly read: number[];
}

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
const REALS = [0.2, 1, 0, 0.6, -0.75, 2.5, 0.4, 0.8];

function normalised(Type: typeof Uint8Array | typeof Uint16Array, top: number): Channel {
  const stored = REALS.map((value) => Math.round(clamp(value, 0, 1) * top));
  return { kind: 'f', written: REALS, stored: new Type(stored), read: stored.map((value) => value / top) };
}

function whole(Type: new (values: number[]) => Channel['stored'], low: number, high: number): Channel {
  const written = low
    ? [1, -2, 127, -128, 300, -300, 2 ** 31 - 1, -70000]
    : [1, 2, 255, 0, 300, 65535, 2 ** 32 - 1, 70000];
  const read = written.map((value) => clamp(value, low, high));
  return { kind: low ? 'i' : 'ui', written, stored: new Type(read), read };
}

const DYADIC = [0.25, 1, 0, -0.75, 1024, 2.5, -3, 2 ** -10];

const CHANNELS: Partial<Record<ImageFormat['type'], Channel>> = {
  unorm8: normalised(Uint8Array, 255),
  unorm16: normalised(Uint16Array, 65535),
  int8: whole(Int8Array, -128, 127),
  int16: whole(Int16Array, -32768, 32767),
  int32: whole(Int32Array, -(2 ** 31), 2 ** 31 - 1),
  uint8: whole(Uint8Array, 0, 255),
  uint16: whole(Uint16Array, 0, 65535),
  uint32: whole(Uint32Array, 0, 2 ** 32 - 1),
  half: { kind: 'f', written: DYADIC, stored: Uint16Array.from(DYADIC, (value) => toHalf(value)), read: DYADIC },
  float: { kind: 'f', written: DYADIC, stored: Float32Array.from(DYADIC), read: DYADIC },
};

/** Which of red, green, blue and alpha each stored channel is. */
const ORDERS = { rgba: [0, 1, 2, 3], bgra: [2, 1, 0, 3], r: [0] };

function formatCases(order: keyof typeof ORDERS, type: ImageFormat['type']) {
  const { kind, written, stored: all, read } = CHANNELS[type]!;
  const components = ORDERS[order];
  const stored = all.slice(0, 2 * components.length);
  stored.set([0, 4].flatMap((pixel) => components.map((component) => all[pixel + component]!)));

  function create({ context }: Fixture, data?: Channel['stored']) {
    const offered = context.imageFormats().some((format) => format.order === order && format.type === type);
    if (!offered && order === 'r') throw new Unsupported('The device lacks this optional format');
    check(offered, 'The device should offer this required format');
    return context.createImage({ format: { order, type }, width: 2, height: 1, ...(data && { data }) });
  }

  const runs = {
    async read(fixture: Fixture) {
      const out = fixture.context.createBuffer(new KINDS[kind][1](8));
      fixture.queue.launch(await fixture.kernel(SOURCE, `load_${kind}`), [out, create(fixture, stored)], {
        global: [2],
      });
      const expected = read.map((value, index) => (components.includes(index % 4) ? value : Number(index % 4 === 3)));
      // The specification allows normalised channels 1.5 ulp.
      near(await fixture.queue.read(out), expected, type.startsWith('unorm') ? 1.5 * 2 ** -24 : 0);
    },
    async write(fixture: Fixture) {
      const [image, colours] = [create(fixture), fixture.context.createBuffer(new KINDS[kind][1](written))];
      fixture.queue.launch(await fixture.kernel(SOURCE, `store_${kind}`), [image, colours], { global: [2] });
      equal(await fixture.queue.readImage(image), stored);
    },
    async fill(fixture: Fixture) {
      const image = create(fixture);
      for (const x of [0, 1]) {
        const colour = written.slice(4 * x, 4 * x + 4) as [number, number, number, number];
        fixture.queue.fillImage(image, colour, { origin: [x, 0], region: [1, 1] });
      }
      equal(await fixture.queue.readImage(image), stored);
    },
  };
  return group(`image-formats/${order}-${type}`, runs, 'images');
}

export const imageFormats = [
  ...Object.keys(CHANNELS).flatMap((type) => formatCases('rgba', type as ImageFormat['type'])),
  ...formatCases('bgra', 'unorm8'),
  ...formatCases('r', 'float'),
  ...formatCases('r', 'uint8'),
];
