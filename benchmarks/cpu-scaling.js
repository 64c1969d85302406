// How compute-bound kernels speed up from one thread of the CPU backend to all of them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { compare } from '@sdk/tools';
import { timeIndependentThreads } from './peers/independent-threads.js';
import { heading, table, verdict } from './report.js';

const random = (length) => ({ buffer: 'float', length, fill: 'random' });
const output = (buffer, length) => ({ buffer, length, output: true });
/** The warm-ups last until every thread has started. */
const RUNS = { warmups: 5, runs: 5 };
const JOBS = [
  { kernel: 'mandelbrot', global: [2048, 1536], args: [output('int', 2048 * 1536), 2048, 1536, 1000] },
  { kernel: 'nbody', global: [32768], args: [random(4 * 32768), output('float', 4 * 32768), 32768] },
  { kernel: 'brownian', global: [262144], args: [output('float', 262144), 12345, 400] },
];

const lines = execFileSync('lscpu', ['--parse=core,socket'], { encoding: 'utf8' }).split('\n');
const physicalCores = new Set(lines.filter((line) => /^\d/.test(line))).size;
const devices = [await selectDevice([cpu({ threads: 1 })]), await selectDevice([cpu()])];
const threads = devices[1].limits.computeUnits;
const target = { atLeast: 0.75 * Math.min(physicalCores, threads) };

const rows = [];
for (const job of JOBS) {
  const source = new URL(`../kernels/examples/${job.kernel}.cl`, import.meta.url);
  const { agree, results } = await compare(devices, { ...job, source }, RUNS);
  assert.ok(agree, `${job.kernel} gives different results on one thread and on ${threads}`);
  const [one, all] = results.map(({ times }) => times.kernel);
  rows.push([job.kernel, one, all, verdict(one / all, target)]);
}
const [alone, together] = await timeIndependentThreads(threads);
rows.push(['JavaScript that shares nothing', alone, together, alone / together]);
heading(`Kernel times in milliseconds, on ${physicalCores} physical cores`, devices[1]);
table([['Kernel', '1 thread', `${threads} threads`, 'Speed-up'], ...rows]);
