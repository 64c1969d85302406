import type { DeviceBuffer } from '@sdk/core';
import { type Steps, wait } from '@sdk/library';
import { chooseGemm, itemsOf, type Size, tensorTile } from '../gemm-settings.js';
import { divideUp, equals, type Job, ONE, roundUp, ZERO } from '../job.js';
import type { GemmSettings, Panels, Tensor, Tiled } from '../settings.js';
import {
  block,
  dense,
  firstColumn,
  hasContiguousRows,
  isShaped,
  type Matrix,
  matrixArguments,
  shapeArguments,
  transpose,
} from '../views.js';
import { finish, gridFor, type Result, resultArguments, scaleMatrix } from './finish.js';
import { matrixVector } from './matrix-vector.js';

export interface Product extends Result {
  readonly a: Matrix;
  readonly b: Matrix;
}

export const sizeOf = ({ a, c, batch }: Product): Size => [c.rows, c.columns, a.columns, batch];

const transposeProduct = (product: Product): Product => ({
  ...product,
  a: transpose(product.b),
  b: transpose(product.a),
  c: transpose(product.c),
});

/** The same product, with the rows of c contiguous. */
export const orient = (product: Product) => (hasContiguousRows(product.c) ? product : transposeProduct(product));

/** c = alpha * a * b + beta * c, in the stored part of c. Only a product with one column may have a shaped `a`. */
export function* multiply(job: Job, product: Product): Steps {
  const { alpha, beta, a, c, batch } = product;
  if (c.rows * c.columns * batch === 0) return;
  if (a.columns === 0 || equals(alpha, 0)) return yield* scaleMatrix(job, beta, c, batch);
  if (batch === 1 && Math.min(c.rows, c.columns) === 1 && !isShaped(c)) {
    const column = c.columns === 1 ? product : transposeProduct(product);
    return yield* matrixVector(job, alpha, column.a, firstColumn(column.b), beta, firstColumn(column.c));
  }
  const oriented = orient(product);
  yield* launchProduct(job, oriented, yield* wait(chooseGemm(job, sizeOf(oriented))));
}

export function launchProduct(job: Job, product: Product, settings: GemmSettings) {
  switch (settings.kernel) {
    case 'direct':
      return direct(job, product);
    case 'tiled':
      return tiled(job, product, settings.macros, settings.parts);
    case 'panels':
      return panels(job, product, settings.macros, settings.depth);
    case 'tensor':
      return tensor(job, product, settings.macros, settings.standIn);
  }
}

const factorArguments = ({ a, b }: Product) => [a.columns, ...matrixArguments(a), ...matrixArguments(transpose(b))];

function direct(job: Job, product: Product) {
  const { b, c, batch } = product;
  const grid = gridFor(job, c.columns);
  const args = resultArguments(job, product).concat(factorArguments(product));
  const flags = { B_ALONG_K: !hasContiguousRows(b) };
  return job.launch('gemm_direct', grid, flags, args, [c.columns, c.rows, batch], [grid.COLUMNS, grid.ROWS]);
}

/** Whether every line of a matrix starts at a multiple of four elements. */
const isAligned = (a: Matrix) => ((hasContiguousRows(a) ? a.rowStep : a.columnStep) | a.offset | a.batchStep) % 4 === 0;

/** With `declined`, the kernel runs only if the tensor cores have refused the product. */
function* tiled(job: Job, product: Product, macros: Tiled, wantedParts: number, declined?: DeviceBuffer): Steps {
  const { a, b } = product;
  const [m, n, k, batch] = sizeOf(product);
  const span = roundUp(k / wantedParts, macros.DEPTH);
  const parts = divideUp(k, span);
  const partials = parts > 1 && dense(job.scratch('partials', parts * batch * m * n), m, n);
  const result = partials ? { alpha: ONE, beta: ZERO, c: partials, batch } : product;

  const flags = {
    A_ALONG_K: hasContiguousRows(a),
    B_ALONG_K: !hasContiguousRows(b),
    ALIGNED:
      job.size === 4 && macros.ITEM_M > 4 && isAligned(a) && isAligned(b) && job.queue.device.backend !== 'webgpu',
    STAND_IN: !!declined,
  };
  const args = resultArguments(job, result).concat(factorArguments(product), parts, span);
  if (declined) args.push(declined);
  const items = itemsOf(macros);
  const range = [divideUp(n, macros.TILE_N) * items, divideUp(m, macros.TILE_M), batch * parts] as const;
  yield* job.launch('gemm_tiled', macros, flags, args, range, [items, 1]);
  if (partials) yield* finish(job, product, partials.buffer, parts);
}

/** The most elements that the panels of a batch take at once, so that they are still cached when they are read. */
const BATCH_ELEMENTS = 2 ** 18;

function* panels(job: Job, product: Product, macros: Panels, mostDepth: number): Steps {
  const [m, n, k, wholeBatch] = sizeOf(product);
  const { ITEM_M, LANES, WIDTH, PANELS } = macros;
  const [down, across] = [divideUp(m, ITEM_M), divideUp(n, LANES * WIDTH)];
  const [height, width] = [down * ITEM_M, across * LANES * WIDTH];
  const depth = divideUp(k, divideUp(k, mostDepth));
  const mostBatch = Math.min(wholeBatch, divideUp(BATCH_ELEMENTS, (height + width) * depth));
  const left = job.scratch('left', mostBatch * height * depth);
  const right = job.scratch('right', mostBatch * width * depth);

  for (let first = 0; first < wholeBatch; first += mostBatch) {
    const batch = Math.min(mostBatch, wholeBatch - first);
    const advance = (matrix: Matrix) => ({ ...matrix, offset: matrix.offset + first * matrix.batchStep });
    for (let start = 0; start < k; start += depth) {
      const length = Math.min(depth, k - start);
      const pack = (name: string, factor: Matrix, count: number, into: DeviceBuffer) => {
        const args = [
          factor.rows,
          length,
          ...matrixArguments(block(advance(factor), 0, start, factor.rows, length)),
          into,
        ];
        return job.launch(name, macros, {}, args, [length, count, batch], [16, 4]);
      };
      yield* pack('pack_left', product.a, down, left);
      yield* pack('pack_right', transpose(product.b), across, right);
      const result = { ...product, c: advance(product.c), beta: start === 0 ? product.beta : ONE };
      const args = [...resultArguments(job, result), length, left, right];
      yield* job.launch('gemm_panels', macros, {}, args, [across * LANES, down, batch], [LANES, PANELS]);
    }
  }
}

/** Three pieces of two bytes stand for each float. */
const SPLIT_GROWTH = 1.5;

function* tensor(job: Job, product: Product, macros: Tensor, standIn: Tiled): Steps {
  const [m, n, k, batch] = sizeOf(product);
  const [height, width] = tensorTile(macros);
  const steps = divideUp(k, 16);
  const declined = job.scratch('declined', 1).as(Int32Array);
  job.queue.fill(declined, 0, { length: 1 });

  function* split(side: 'left' | 'right', factor: Matrix, rows: number): Steps<DeviceBuffer> {
    const fragments = job.scratch(side, (batch * rows * steps + height + width) * 16 * SPLIT_GROWTH);
    const args = [factor.rows, k, ...matrixArguments(factor), +(side === 'right'), fragments, declined];
    yield* job.launch('split', macros, {}, args, [steps * 32, rows / 16, batch], [32, 4]);
    return fragments;
  }
  const left = yield* split('left', product.a, roundUp(m, height));
  const right = yield* split('right', transpose(product.b), roundUp(n, width));

  const local = [32 * macros.WARPS, 1] as const;
  const range = [divideUp(n, width) * local[0], divideUp(m, height), batch] as const;
  yield* job.launch(
    'gemm_tensor',
    macros,
    {},
    [...resultArguments(job, product), steps, left, right, declined],
    range,
    local,
  );
  yield* tiled(job, product, standIn, 1, declined);
}

/** A dense copy of a symmetric or Hermitian matrix, from its stored triangle. */
export function* mirror(job: Job, a: Matrix): Steps<Matrix> {
  const n = a.rows;
  const full = dense(job.scratch('mirror', n * n), n, n);
  const grid = gridFor(job, n);
  const args = [n, ...matrixArguments(a), ...shapeArguments(a), full.buffer];
  yield* job.launch('mirror', grid, {}, args, [n, n], [grid.COLUMNS, grid.ROWS]);
  return full;
}
