// How soon the CPU backend answers: from import, from source, and for one awaited launch.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { opencl } from '@sdk/opencl';
import { compare, loadJobs } from '@sdk/tools';
import { runPython } from './peers/run.js';
import { heading, median, table, verdict } from './report.js';
import { COUNTS, LAUNCH_SOURCE, timeLaunches } from './small-launches.js';

const ROUNDS = 5;
const device = await selectDevice([cpu()]);
const pocl = await selectDevice([opencl()], { type: 'cpu' });

const FROM_IMPORT = `
  const start = performance.now();
  const [{ createContext, selectDevice }, { cpu }] = await Promise.all([import('@sdk/core'), import('@sdk/cpu')]);
  const context = await createContext(await selectDevice([cpu()]));
  const queue = context.createQueue();
  const program = await context.buildProgram(process.argv[1]);
  const [a, b, c] = [[1, 2, 3], [4, 5, 6], [0, 0, 0]].map((values) => context.createBuffer(Float32Array.from(values)));
  queue.launch(program.kernel('vector_add'), [a, b, c, 3], { global: [3] });
  console.log(JSON.stringify({ sums: [...(await queue.read(c))], elapsed: performance.now() - start }));`;

function fromImport() {
  const source = readFileSync(new URL('../kernels/examples/vector_add.cl', import.meta.url), 'utf8');
  const options = { encoding: 'utf8', cwd: fileURLToPath(new URL('.', import.meta.url)) };
  const { sums, elapsed } = JSON.parse(
    execFileSync(process.execPath, ['--input-type=module', '-e', FROM_IMPORT, source], options),
  );
  assert.deepEqual(sums, [5, 7, 9]);
  return elapsed;
}

/** One work-group or one short row of each workload. A kernel of a new name defeats every cache. */
async function fromSource(job) {
  const kernel = `${job.kernel}_${Date.now()}`;
  const source = readFileSync(job.source, 'utf8').replace(`void ${job.kernel}(`, `void ${kernel}(`);
  const global = job.local ?? job.global.map((_, dimension) => (dimension === 0 ? 64 : 1));
  const { agree, results } = await compare([pocl, device], { ...job, kernel, source, global }, { warmups: 0, runs: 1 });
  assert.ok(agree, `${job.kernel} gives different results`);
  return results.map(({ times }) => times.build + times.firstLaunch);
}

const imports = Array.from({ length: ROUNDS }, fromImport);
const builds = [];
for (const job of await loadJobs(new URL('../kernels/examples/jobs.json', import.meta.url)))
  builds.push([job.kernel, ...(await fromSource(job))]);
const launches = [];
while (launches.length < ROUNDS) {
  const python = runPython('launches', pocl, LAUNCH_SOURCE, COUNTS.streamed, COUNTS.awaited);
  launches.push({ python, sdk: await timeLaunches(device) });
}

heading('From source to the first result, in milliseconds. The first row warms the compiler up', pocl, device);
const typical = (column) => median(builds.map((row) => row[column]));
table([['Kernel', 'PoCL', '@sdk/cpu'], ...builds, ['median', typical(1), verdict(typical(2), { atMost: 50 }, ' ms')]]);

const launch = (who, kind) => launches[0][who] && median(launches.map((round) => round[who][kind]));
const awaited =
  launch('python', 'awaited') && verdict(launch('sdk', 'awaited') / launch('python', 'awaited'), { atMost: 1 });
table([
  ['Launch, in microseconds', 'PyOpenCL on PoCL', '@sdk/cpu', 'Ratio'],
  ['streamed', launch('python', 'streamed'), launch('sdk', 'streamed'), ''],
  ['awaited', launch('python', 'awaited'), launch('sdk', 'awaited'), awaited],
]);
console.log(`A new process, from import to A + B = C: ${verdict(median(imports), { atMost: 200 }, ' ms')}`);
