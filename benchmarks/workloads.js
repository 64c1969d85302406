// Kernel times of the CPU backend beside each CPU OpenCL runtime, with every result compared.
// node benchmarks/workloads.js [--peer pocl|pocl7|intel]... [--set examples|tuned|held-out]...
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { opencl } from '@sdk/opencl';
import { compare, loadJobs } from '@sdk/tools';
import { RUNTIMES } from './peers/runtimes.js';
import { geometricMean, heading, median, table, verdict } from './report.js';

const SETS = { examples: 'examples', tuned: 'benchmarks/tuned', 'held-out': 'benchmarks/held-out' };
const ROUNDS = 3;
const RUNS = { warmups: 3, runs: 7 };
const MEAN = { atLeast: 2 };
const WORST = { atLeast: 0.8 };

const { values } = parseArgs({
  options: {
    peer: { type: 'string', multiple: true, default: Object.keys(RUNTIMES) },
    set: { type: 'string', multiple: true, default: Object.keys(SETS) },
    'in-process': { type: 'boolean' },
  },
});

/** The two take turns, so that a change in the machine's load falls on both. */
async function measure(devices, job) {
  const rounds = [];
  while (rounds.length < ROUNDS) {
    const { agree, results } = await compare(devices, job, RUNS);
    assert.ok(agree, `${job.kernel}: ${results.find(({ error }) => error)?.error ?? 'the results differ'}`);
    rounds.push(results.map(({ times }) => times.kernel));
  }
  return devices.map((_, index) => median(rounds.map((round) => round[index])));
}

async function measurePeer(peer) {
  const devices = [await selectDevice([opencl()], { type: 'cpu' }), await selectDevice([cpu()])];
  for (const set of values.set) {
    const rows = [];
    for (const job of await loadJobs(new URL(`../kernels/${SETS[set]}/jobs.json`, import.meta.url))) {
      const [theirs, ours] = await measure(devices, job);
      rows.push([job.kernel, theirs, ours, theirs / ours]);
    }
    const ratios = rows.map((row) => row[3]);
    const mean = geometricMean(ratios);
    const worst = Math.min(...ratios);
    heading(`Kernel times in milliseconds: ${set}`, ...devices);
    table([
      ['Kernel', RUNTIMES[peer].title, '@sdk/cpu', 'Speed-up'],
      ...rows,
      ['geometric mean', '', '', set === 'examples' || peer === 'pocl' ? verdict(mean, MEAN) : mean],
      ['worst', '', '', peer === 'pocl' ? verdict(worst, WORST) : worst],
    ]);
  }
}

// A process can load only one of the runtimes.
if (values['in-process']) await measurePeer(values.peer[0]);
else {
  for (const peer of values.peer) {
    const environment = RUNTIMES[peer].environment();
    if (!environment) {
      console.log(`\n${RUNTIMES[peer].title}: not measured. Install micromamba to fetch it from conda-forge.`);
      continue;
    }
    const args = ['--in-process', '--peer', peer, ...values.set.flatMap((set) => ['--set', set])];
    const options = { stdio: 'inherit', env: { ...process.env, ...environment } };
    if (spawnSync(process.execPath, [fileURLToPath(import.meta.url), ...args], options).status !== 0)
      process.exitCode = 1;
  }
}
