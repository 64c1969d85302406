// Kernel times of the WebGPU backend beside the same GPU's OpenCL driver, with every result compared.
// node benchmarks/webgpu-workloads.js [--set gpu|tuned|held-out]...
import { parseArgs } from 'node:util';
import { getDevices } from '@sdk/core';
import { opencl } from '@sdk/opencl';
import { compare, loadJobs } from '@sdk/tools';
import { webgpu } from '@sdk/webgpu';
import { geometricMean, heading, table, verdict } from './report.js';

/** The launches in one stream. `gpu` is the twelve example kernels, at sizes that fill a large GPU. */
const SETS = { gpu: 50, tuned: 500, 'held-out': 500 };
const RUNS = { warmups: 2, runs: 5 };
const MEAN = { atMost: 1.2 };
const WORST = { atMost: 2 };

const { values } = parseArgs({ options: { set: { type: 'string', multiple: true, default: Object.keys(SETS) } } });
const devices = await Promise.all(
  [opencl(), webgpu()].map(async (each) => (await getDevices([each], { type: 'gpu' }))[0]),
);
if (devices.includes(undefined)) {
  console.log('\nWebGPU kernel times: not measured. They need a GPU with both OpenCL and WebGPU.');
  process.exit();
}

for (const set of values.set) {
  const rows = [];
  for (const job of await loadJobs(new URL(`../kernels/benchmarks/${set}/jobs.json`, import.meta.url))) {
    if (job.args.some((argument) => argument.buffer === 'double')) continue;
    const { agree, results } = await compare(devices, job, { ...RUNS, launches: SETS[set] });
    const [theirs, ours] = results.map(({ times }) => times?.kernel ?? Number.NaN);
    const problem = results.find(({ error }) => error)?.error ?? `off by ${results[1].differences[0].relativeError}`;
    if (!agree) process.exitCode = 1;
    rows.push([job.kernel, theirs, ours, ours / theirs, agree ? 'agree' : `DIFFER: ${problem}`]);
  }
  const ratios = rows.map((row) => row[3]);
  const judge = (ratio, target) => (set === 'gpu' ? verdict(ratio, target) : ratio);
  heading(`Kernel times in milliseconds, in streams of ${SETS[set]}: ${set}`, ...devices);
  table([
    ['Kernel', 'OpenCL', '@sdk/webgpu', 'Ratio', 'Results'],
    ...rows,
    ['geometric mean', '', '', judge(geometricMean(ratios), MEAN), ''],
    ['worst', '', '', judge(Math.max(...ratios), WORST), ''],
  ]);
}
