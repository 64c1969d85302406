import type { Arguments, Storage } from './arguments.js';
import type { Triangular } from './launch/triangular.js';

/** The triangular matrix `a`, with `transA` applied. */
export function readTriangular(read: Arguments, n: number, storage: Storage): Triangular {
  return {
    a: read.transposed('transA', read.triangle('a', n, storage)),
    upper: read.upper() === (read.get('transA', 'none') === 'none'),
    unit: read.choice('diag', 'non-unit', 'unit') === 'unit',
  };
}
