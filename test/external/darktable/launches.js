// Launches of darktable's kernels on a photograph. Each is `[file, arguments, range]`, where the arguments come from:
//   rgb, lab, grey   the photograph as images         pixels   the same as a buffer of float4
//   image(order)     an output image                  floats(length)   an output buffer
//   table(values)    an input buffer                  picture(order, width, height, values)   an input image
import { local } from '@sdk/core';

export const [WIDTH, HEIGHT] = [451, 300];
const SIZE = [WIDTH, HEIGHT];
const PADDED = { global: [464, 304] };
const TILES = { ...PADDED, local: [16, 16] };

const BINOMIAL = [1, 4, 6, 4, 1].map((weight) => weight / 16);
const BINOMIAL_2D = BINOMIAL.flatMap((row) => BINOMIAL.map((column) => row * column));

/** A kernel that takes an input, an output, their size and then `settings`. */
const pixelwise = (file, input, ...settings) => [file, (io) => [io[input], io.image(), ...SIZE, ...settings], PADDED];

export const LAUNCHES = {
  exposure: pixelwise('basic.cl', 'rgb', 0.02, 1.7),
  colorcorrection: pixelwise('basic.cl', 'lab', 1.2, 0.1, -3, -0.05, 4),
  monochrome_filter: pixelwise('basic.cl', 'lab', 10, 20, 900),
  flip: pixelwise('basic.cl', 'rgb', 3),
  colorcontrast: pixelwise('extended.cl', 'lab', [1, 1.5, 1.3, 1], [0, 2, -2, 0], 0),
  vibrance: pixelwise('extended.cl', 'lab', 0.4),
  velvia: pixelwise('extended.cl', 'rgb', 0.5, 0.8),
  relight: pixelwise('extended.cl', 'lab', 0.4, 3, 0.8),
  splittoning: pixelwise('extended.cl', 'rgb', 0.1, 0.5, 0.1, 0.5, 0.6, 0.4),
  graduatedndp: pixelwise('extended.cl', 'rgb', [0.2, 0.1, 0, 0], 1.5, -0.5, 0.001, 0.002),
  vignette: pixelwise('extended.cl', 'rgb', [0.004, 0.006], [0.9, 0.9], [2, 0.5], 0.5, 0.6, -0.6, -0.3, 0, 1),
  soften_overexposed: pixelwise('soften.cl', 'rgb', 0.8, 1.3),
  blur_2D_Bspline_vertical: pixelwise('bspline.cl', 'rgb', 2),
  // The matrix is exact in binary, so that rounding cannot move a pixel across the picture's edge.
  clip_rotate_bicubic: pixelwise(
    ...['basic.cl', 'rgb', ...SIZE, [0, 0], [0, 0], 1, 1, 0, [225, 150], [0, 0], [0.9375, 0.3125, -0.3125, 0.9375]],
    ...[
      [0, 0, 0, 0],
      [0, 0],
      [1, 0, 0, 1],
      [0, 0],
    ],
  ),
  convolve: ['blurs.cl', (io) => [io.rgb, io.picture('r', 5, 5, BINOMIAL_2D), io.image(), ...SIZE, 2], PADDED],
  eaw_decompose: [
    'atrous.cl',
    (io) => [io.lab, io.image(), io.image(), ...SIZE, 1, 0.01, io.table(BINOMIAL_2D)],
    PADDED,
  ],
  nlmeans_dist: ['nlmeans.cl', (io) => [io.lab, io.floats(WIDTH * HEIGHT), ...SIZE, [3, -2], 0.01, 0.002], PADDED],
  guided_filter_box_mean_x: ['guided_filter.cl', (io) => [...SIZE, io.grey, io.image('r'), 6], { global: [1, 304] }],
  hazeremoval_box_min_x: ['hazeremoval.cl', (io) => [...SIZE, io.grey, io.image('r'), 6], { global: [1, 304] }],
  sharpen_hblur: [
    'sharpen.cl',
    (io) => [io.lab, io.image(), io.table(BINOMIAL), 2, ...SIZE, 64, local(Float32Array, 68)],
    { global: [512, HEIGHT], local: [64, 1] },
  ],
  pixelmax_first: ['extended.cl', (io) => [io.lab, ...SIZE, io.floats(29 * 19), local(Float32Array, 256)], TILES],
  gaussian_transpose_4c: [
    'gaussian.cl',
    (io) => [io.pixels, io.floats(4 * WIDTH * HEIGHT), ...SIZE, 16, local(Float32Array, 4 * 16 * 17)],
    TILES,
  ],
  gaussian_column_4c: [
    'gaussian.cl',
    (io) => [
      io.pixels,
      io.floats(4 * WIDTH * HEIGHT),
      ...SIZE,
      0.2,
      -0.01,
      0.16,
      -0.04,
      -0.86,
      0.18,
      0.6,
      0.4,
      [1, 1, 1, 1],
      [0, 0, 0, 0],
    ],
    { global: [464] },
  ],
};
