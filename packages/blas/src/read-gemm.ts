import type { Arguments } from './arguments.js';
import { ONE, ZERO } from './job.js';
import type { Product } from './launch/product.js';

/** A general product. Without `batch`, strides are not accepted. */
export function readGemm(read: Arguments, batch?: number, scaled = true): Product {
  const [m, n, k] = [read.extent('m'), read.extent('n'), read.extent('k')];
  return {
    a: read.operand('a', 'transA', m, k, batch),
    b: read.operand('b', 'transB', k, n, batch),
    c: read.matrix('c', m, n, batch),
    batch: batch ?? 1,
    alpha: scaled ? read.scalar('alpha', 1) : ONE,
    beta: scaled ? read.scalar('beta', 0) : ZERO,
  };
}
