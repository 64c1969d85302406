import type { Context } from '@sdk/core';
import { each, type Fixture, group } from '../../case.js';
import { near } from '../../checks.js';
import { points, product, sequence, sum } from '../../reference/sequences.js';

type Sampling = Required<NonNullable<Parameters<Context['createSampler']>[0]>>;

const SOURCE = `
constant sampler_t MIRROR = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;
#define SAMPLE(name, type, used, components) \\
  kernel void name(global float *out, type image, sampler_t given, global const float4 *at) { \\
    out[get_global_id(0)] = read_imagef(image, used, at[get_global_id(0)].components).y; \\
  }
SAMPLE(sample1, image1d_t, given, x)
SAMPLE(sample2, image2d_t, given, xy)
SAMPLE(sample3, image3d_t, given, xyzw)
SAMPLE(declared, image2d_t, MIRROR, xy)
SAMPLE(layered, image2d_array_t, given, xyzw)`;

const FORMAT = { order: 'rgba', type: 'float' } as const;
/** Powers of two keep normalised coordinates exact. */
const EXTENT = [4, 2, 2];
/** In pixels: inside, on both sides, and never on an edge between two. Quarters are exact in any filter's weights. */
const COORDINATES = [-4.25, -0.75, 0.25, 0.75, 1.5, 3.75, 4.25, 9.75];

const green = (pixel: number) => pixel * pixel + 1;
const modulo = (value: number, size: number) => ((value % size) + size) % size;

/** The pixels that one coordinate reaches, with their weights. Those outside the image are the border, which is 0. */
function taps(coordinate: number, size: number, { addressing, filter }: Sampling): [index: number, weight: number][] {
  const address = (index: number) => {
    if (addressing === 'repeat') return modulo(index, size);
    if (addressing === 'mirrored-repeat') return Math.min(modulo(index, 2 * size), modulo(-1 - index, 2 * size));
    return addressing === 'clamp' ? index : Math.min(Math.max(index, 0), size - 1);
  };
  if (filter === 'nearest') return [[address(Math.floor(coordinate)), 1]];
  const low = Math.floor(coordinate - 0.5);
  return [0, 1].map((step) => [address(low + step), 1 - Math.abs(coordinate - 0.5 - low - step)]);
}

function sample(at: number[], sampling: Sampling, axis = 0, pixel = 0): number {
  if (axis === at.length) return green(pixel);
  const inside = taps(at[axis]!, EXTENT[axis]!, sampling).filter(([index]) => index >= 0 && index < EXTENT[axis]!);
  const pitch = product(EXTENT.slice(0, axis));
  return sum(inside.map(([index, weight]) => weight * sample(at, sampling, axis + 1, pixel + index * pitch)));
}

async function read(
  { context, queue, kernel }: Fixture,
  name: string,
  axes: string[],
  sampling: Sampling,
  places: number[][],
) {
  const size = Object.fromEntries(axes.map((key, axis) => [key, EXTENT[axis]!]));
  const data = Float32Array.from(sequence(product(Object.values(size)), (pixel) => [0, green(pixel), 0, 0]).flat());
  const image = context.createImage({ format: FORMAT, width: EXTENT[0]!, ...size, data });
  const scaled = places.flatMap((at) =>
    sequence(4, (axis) => (at[axis] ?? 0) / (sampling.normalized ? (EXTENT[axis] ?? 1) : 1)),
  );
  const out = context.createBuffer(Float32Array, places.length);
  const args = [out, image, context.createSampler(sampling), context.createBuffer(Float32Array.from(scaled))];
  queue.launch(await kernel(SOURCE, name), args, { global: [places.length] });
  return await queue.read(out);
}

async function checkSampling(fixture: Fixture, name: string, dimensions: number, sampling: Sampling): Promise<void> {
  const places = points(Array(dimensions).fill(COORDINATES.length)).map((point) =>
    point.map((index) => COORDINATES[index]!),
  );
  const actual = await read(fixture, name, ['width', 'height', 'depth'].slice(0, dimensions), sampling, places);
  near(
    actual,
    places.map((at) => sample(at, sampling)),
    1e-4,
    `in ${dimensions}D, result`,
  );
}

const SAMPLINGS = Object.fromEntries(
  (['clamp-to-edge', 'clamp', 'repeat', 'mirrored-repeat'] as const).flatMap((addressing) =>
    (['nearest', 'linear'] as const).flatMap((filter) =>
      (addressing.includes('repeat') ? [true] : [true, false]).map((normalized): [string, Sampling] => [
        `${filter}-${addressing}${normalized ? '-normalized' : ''}`,
        { addressing, filter, normalized },
      ]),
    ),
  ),
);

export const samplers = [
  ...[1, 2, 3].flatMap((dimensions) =>
    group(
      `samplers/${dimensions}d`,
      each(SAMPLINGS, (fixture, sampling) => checkSampling(fixture, `sample${dimensions}`, dimensions, sampling)),
      'images',
    ),
  ),
  ...group(
    'samplers',
    {
      'declared-in-the-source': (fixture) =>
        checkSampling(fixture, 'declared', 2, SAMPLINGS['linear-mirrored-repeat-normalized']!),
      async 'layers-are-rounded-and-clamped'(fixture) {
        const places = [-3, 0.4, 0.6, 7].map((layer) => [1.5, 0.5, layer]);
        const actual = await read(
          fixture,
          'layered',
          ['width', 'height', 'layers'],
          SAMPLINGS['linear-clamp']!,
          places,
        );
        near(actual, [1, 1, 9, 9].map(green), 1e-4);
      },
    },
    'images',
  ),
];
