// Every GEMM kernel and tile for every type, which sizes small enough for a test would never choose.
//   node test/blas/candidates.js [DEVICE] [PROFILE]...
import { configure } from '@sdk/blas';
import { createContext } from '@sdk/core';
import { adoptGemm, gemmCandidates, hasTensorCores } from '../../packages/blas/dist/gemm-settings.js';
import { createJob } from '../../packages/blas/dist/job.js';
import { openDevice } from '../devices.js';
import { runTrial } from './routines.js';
import { TYPES } from './trial.js';

const [name = 'checked', ...profiles] = process.argv.slice(2);
const context = await createContext(await openDevice(name));
const queue = context.createQueue();
// The first is one past the largest tile, and the second allows aligned loads.
const CALLS = [
  { m: 129, n: 129, k: 67, transA: 'none', transB: 'none' },
  { m: 132, n: 136, k: 68, transA: 'conjugate', transB: 'transpose', lda: 132, ldb: 68, offsetA: 4, offsetB: 0 },
];

for (const profile of profiles.length > 0 ? profiles : ['gpu', 'cpu-lanes', 'cpu-vectors']) {
  configure(context, { profile, tensorCores: true });
  for (const [type, { Type, complex }] of Object.entries(TYPES)) {
    if (Type === Float64Array && !queue.device.features.has('fp64')) continue;
    const job = createJob({ queue }, { real: Type === Float32Array ? 'float' : 'double', complex });
    let count = 0;
    for (const call of CALLS) {
      const size = [call.m, call.n, call.k, 1];
      for (const { settings } of gemmCandidates(job, size, await hasTensorCores(job))) {
        adoptGemm(job, size, settings);
        await runTrial(queue, 'gemm', type, count++, [], { ...call, layout: 'row-major', alpha: 0.75 });
      }
    }
    console.log(`${queue.device.name}: ${count} trials of ${type} passed, with the profile ${profile}.`);
  }
}
await context.dispose();
