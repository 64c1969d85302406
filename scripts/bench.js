// Runs benchmarks/<name>.js for each name given, and by default all of them.
import { prepareAllBackends } from './prepare.js';
import { attempt } from './shell.js';
import { BENCHMARK_PEERS, offerSwiftShader } from './system.js';

const BENCHMARKS = [
  'launches',
  'transfers',
  'event-loop',
  'overhead',
  'workloads',
  'cpu-latency',
  'cpu-scaling',
  'build-time',
  'check',
  'algorithms',
  'fft',
  'webgpu-workloads',
  'webgpu-launches',
  'blas-gemm',
  'blas-bandwidth',
  'blas-accuracy',
];

const names = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;
const unknown = names.find((name) => !BENCHMARKS.includes(name));
if (unknown) {
  console.error(`There is no benchmark '${unknown}'. Choose from ${BENCHMARKS.join(', ')}.`);
  process.exit(2);
}
prepareAllBackends(BENCHMARK_PEERS);
offerSwiftShader();
for (const name of names) {
  if (!attempt(process.execPath, [`benchmarks/${name}.js`]).ok) process.exitCode = 1;
}
