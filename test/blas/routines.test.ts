// Each routine against its definition in doubles. `npm run test:blas` sweeps far wider.
import * as blas from '@sdk/blas';
import { describe, expect, test } from 'vitest';
import { useDevice } from './contexts.js';
import { ROUTINES, runTrial } from './routines.js';

const ALL = Object.keys(ROUTINES);
/** Between them, these reach every kernel. */
const FEW = ['axpy', 'nrm2', 'iamax', 'hpmv', 'her2', 'hemm', 'trsm'];
const SEVERAL_BLOCKS = [33, 65];

test('every routine has a definition here, or a test of its own', () => {
  const others = ['configure', 'dsdot', 'gemmBatched', 'rotg', 'rotmg', 'sdsdot', 'tuneGemm'];
  expect(Object.keys(blas).sort()).toEqual([...ALL, ...others].sort());
});

describe.each([
  ['cpu', undefined, 'float', ALL, 6],
  ['cpu', undefined, 'complex double', ALL, 3],

  ['checked', 'gpu', 'complex float', FEW, 1, SEVERAL_BLOCKS],
  ['checked', 'cpu-lanes', 'double', FEW, 1, SEVERAL_BLOCKS],
  ['checked', 'cpu-vectors', 'float', ['gemm', 'gemv'], 2, SEVERAL_BLOCKS],
  ['opencl', undefined, 'float', ['gemm', 'dot'], 1, SEVERAL_BLOCKS],
  ['opencl', undefined, 'complex double', ['hpmv', 'trsm'], 1, SEVERAL_BLOCKS],
  ['webgpu', undefined, 'float', ['gemm', 'dot'], 1, SEVERAL_BLOCKS],
  ['webgpu', 'gpu', 'complex float', ['iamax', 'hpmv', 'her2', 'trsm'], 1, SEVERAL_BLOCKS],
])('%s, with the profile %s, in %s', (device, profile, type, names, seeds, sizes) => {
  const opened = useDevice(device, profile);
  test.each(names)('%s', async (name) => {
    // A single trial must not be one that has nothing to do.
    const fixed = seeds === 1 && !/dot|nrm2|iamax/.test(name) ? { alpha: 0.75 } : {};
    for (let seed = 0; seed < seeds; seed++) await runTrial(opened.queue, name, type, seed, sizes, fixed);
  });
});

describe.each(['gpu', 'cpu-lanes'])('work that is split, with the profile %s', (profile) => {
  const opened = useDevice('checked', profile);
  test.each([
    ['dotc', 'complex float', { n: 16411 }],
    ['iamax', 'float', { n: 16411 }],
    ['nrm2', 'float', { n: 8193 }],
    ['gemv', 'float', { m: 3, n: 50021, transA: 'none', layout: 'row-major', alpha: 2, beta: 3 }],
    ['gemv', 'float', { m: 4099, n: 33, transA: 'transpose', layout: 'row-major', alpha: 2, beta: 0 }],
    ['spmv', 'float', { n: 601, alpha: 2, beta: 3 }],
    ['syrk', 'float', { n: 31, k: 1031, alpha: 2, beta: 3 }],
    ['tbsv', 'float', { n: 257, k: 70 }],
  ])('%s of %s, %j', (name, type, fixed) => runTrial(opened.queue, name, type, 0, undefined, fixed));
});
