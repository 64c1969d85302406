import { describe, expect, test } from 'vitest';
import { createRandom } from '../random-programs/generator/random.js';
import { openCpuContexts } from './contexts.js';
import { borderColor, CHANNELS, channelCount, decodePixel, encodeColor, sample } from './image-model.js';

const COLORS = {
  f: { scalar: 'float', array: Float32Array, values: [0, 1, -1, 0.5, -0.5, 0.3, -0.77, 1e-5, 2, -3, 7e4, -Infinity] },
  i: { scalar: 'int', array: Int32Array, values: [0, 1, -1, 127, 128, -129, 32767, 32768, -40000, -(2 ** 31)] },
  ui: { scalar: 'uint', array: Uint32Array, values: [0, 1, 200, 255, 256, 65535, 65536, 2 ** 31, 2 ** 32 - 1] },
};

/** Each type's size, its number of spatial axes, and how to make its coordinate from a vector of four. */
const SHAPES = [
  { type: 'image1d', size: { width: 5 }, axes: 1, pick: '.x' },
  { type: 'image1d_buffer', size: { width: 5 }, axes: 1, pick: '.x' },
  { type: 'image1d_array', size: { width: 5, layers: 3 }, axes: 1, pick: '.xy' },
  { type: 'image2d', size: { width: 5, height: 4 }, axes: 2, pick: '.xy' },
  { type: 'image2d_array', size: { width: 5, height: 4, layers: 3 }, axes: 2, pick: '' },
  { type: 'image3d', size: { width: 5, height: 4, depth: 3 }, axes: 3, pick: '' },
];
const QUERIES = { width: 'width', height: 'height', depth: 'depth', layers: 'array_size' };

const SAMPLERS = ['none', 'clamp-to-edge', 'clamp', 'repeat', 'mirrored-repeat'].flatMap((addressing) =>
  (addressing.endsWith('repeat') ? [true] : [false, true]).flatMap((normalized) =>
    ['nearest', 'linear'].map((filter) => ({ addressing, normalized, filter })),
  ),
);
const GRAY = { order: 'r', type: 'float' };
const POINTS = 101;
const range = (length) => Array.from({ length }, (_, index) => index);

describe.each(await openCpuContexts())('%s', (_, context) => {
  const queue = context.createQueue();

  async function build(parameters, body) {
    const program = await context.buildProgram(`kernel void run(${parameters}) {
      const int i = get_global_id(0);
      ${body}
    }`);
    return (args, count) => queue.launch(program.kernel('run'), args, { global: [count] });
  }

  test.each(Object.keys(CHANNELS))('%s channels convert in every order', async (type) => {
    const { suffix, array: stored } = CHANNELS[type];
    const { scalar, array, values } = COLORS[suffix];
    const write = await build(
      `write_only image2d_t image, global ${scalar}4 *colors`,
      `write_image${suffix}(image, (int2)(i, 0), colors[i]);`,
    );
    const read = await build(
      `read_only image2d_t image, global ${scalar}4 *colors`,
      `const sampler_t sampler = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
       colors[i] = read_image${suffix}(image, sampler, (int2)(i, 0));`,
    );
    const width = values.length;
    const colors = range(width).map((pixel) => array.from(range(4), (k) => values[(pixel + 3 * k) % width]));
    const formats = context.imageFormats('image2d').filter((format) => format.type === type);
    expect(formats.length).toBeGreaterThan(0);
    for (const format of formats) {
      const image = context.createImage({ format, width, height: 1 });
      write([image, context.createBuffer(array.from(colors.flatMap((color) => [...color])))], width);
      const pixels = stored.from(colors.flatMap((color) => encodeColor(format, color)));
      expect(await queue.readImage(image), format.order).toEqual(pixels);

      const output = context.createBuffer(array, 4 * (width + 1));
      read([image, output], width + 1);
      const count = channelCount(format.order);
      const decoded = range(width).flatMap((x) => decodePixel(format, pixels.subarray(x * count, (x + 1) * count)));
      expect(await queue.read(output), format.order).toEqual(array.of(...decoded, ...borderColor(format)));
    }
  });

  describe.each(SHAPES)('$type', ({ type, size, axes, pick }) => {
    const extents = Object.values(size);
    const pixels = Float32Array.from(range(extents.reduce((a, b) => a * b)), (index) => 1 + ((index * 37) % 61));
    const createImage = (data) =>
      context.createImage({
        format: GRAY,
        ...size,
        ...(type === 'image1d_buffer' ? { buffer: context.createBuffer(data) } : { data }),
      });
    const random = createRandom(3);
    const createPoints = (draw) => range(POINTS).map(() => range(4).map(draw));
    const integerPoints = createPoints(() => random.pick([0, 1, 2, 0, 1, 2, 3, 4, 5, -1, 2 ** 31 - 1, -(2 ** 31)]));

    async function readAt(launch, sampler, points, array) {
      const output = context.createBuffer(Float32Array, POINTS);
      launch([createImage(pixels), ...sampler, context.createBuffer(array.from(points.flat())), output], POINTS);
      return [...(await queue.read(output))];
    }

    if (type !== 'image1d_buffer') {
      test('every sampler addresses and filters as section 8.2 says', async () => {
        const launch = await build(
          `read_only ${type}_t image, sampler_t sampler, global float4 *at, global float *out`,
          `out[i] = read_imagef(image, sampler, at[i]${pick}).x;`,
        );
        for (const sampler of SAMPLERS) {
          // Sixteenths keep all arithmetic exact, and land on the edges between pixels.
          const spread = (axis) => (sampler.normalized && axis < axes ? 24 : 64);
          const points = createPoints((axis) => random.between(-spread(axis) / 2, 1.5 * spread(axis)) / 16);
          points[0].fill(3e9);
          points[1].fill(-3e9);
          const results = await readAt(launch, [context.createSampler(sampler)], points, Float32Array);
          expect(results, JSON.stringify(sampler)).toEqual(
            points.map((at) => sample(pixels, extents, axes, sampler, at)),
          );
        }
      });

      test('a read at NaN or infinity stays inside the image', async () => {
        const launch = await build(
          `read_only ${type}_t image, sampler_t sampler, global float4 *at, global float *out`,
          `out[i] = read_imagef(image, sampler, at[i]${pick}).x;`,
        );
        const points = createPoints(() => random.pick([NaN, Infinity, -Infinity, 0]));
        for (const addressing of ['none', 'repeat']) {
          const sampler = context.createSampler({ addressing, normalized: true });
          const results = await readAt(launch, [sampler], points, Float32Array);
          expect(results.filter((value) => !pixels.includes(value))).toEqual([]);
        }
      });
    }

    test('a read without a sampler clamps to the edge', async () => {
      const launch = await build(
        `read_only ${type}_t image, global int4 *at, global float *out`,
        `out[i] = read_imagef(image, at[i]${pick}).x;`,
      );
      const expected = integerPoints.map((at) => sample(pixels, extents, axes, { filter: 'nearest' }, at));
      expect(await readAt(launch, [], integerPoints, Int32Array)).toEqual(expected);
    });

    test('a write outside is dropped', async () => {
      const launch = await build(
        `write_only ${type}_t image, global int4 *at`,
        `write_imagef(image, at[i]${pick}, (float4)(-1));`,
      );
      const image = createImage(pixels);
      launch([image, context.createBuffer(Int32Array.from(integerPoints.flat()))], POINTS);
      const expected = pixels.slice();
      for (const at of integerPoints.filter((at) =>
        extents.every((extent, axis) => at[axis] >= 0 && at[axis] < extent),
      )) {
        expected[extents.reduceRight((index, extent, axis) => index * extent + at[axis], 0)] = -1;
      }
      expect(await queue.readImage(image)).toEqual(expected);
    });

    test('queries give its size and format', async () => {
      const queries = [
        ...Object.entries(size).map(([key, value]) => [`get_image_${QUERIES[key]}(image)`, value]),
        ...range(axes > 1 ? axes : 0).map((axis) => [`get_image_dim(image).s${axis}`, extents[axis]]),
        ['get_image_channel_order(image) == CLK_R', 1],
        ['get_image_channel_data_type(image) == CLK_FLOAT', 1],
      ];
      const body = queries.map(([query], index) => `out[${index}] = ${query};`).join('\n');
      const output = context.createBuffer(Int32Array, queries.length);
      (await build(`read_only ${type}_t image, global int *out`, body))([createImage(pixels), output], 1);
      expect([...(await queue.read(output))]).toEqual(queries.map(([, value]) => value));
    });
  });
});
