// SGEMM beside CLBlast, cuBLAS, TensorFlow.js and jax-js.
// node benchmarks/blas-gemm.js [opencl|webgpu|cpu]...
import { configure, gemm } from '@sdk/blas';
import { createContext, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { opencl } from '@sdk/opencl';
import { webgpu } from '@sdk/webgpu';
import { checkProduct, perCall, randomFloats } from './blas/measure.js';
import { runC, runNode, runPython } from './peers/run.js';
import { geometricMean, heading, table, verdict } from './report.js';

const cubes = (...sizes) => sizes.map((size) => [size, size, size]);
const SPREAD = [
  ...cubes(64, 127, 256, 333, 513, 1000),
  [4096, 16, 4096],
  [16, 4096, 4096],
  [4096, 4096, 16],
  [64, 64, 16384],
  [10007, 67, 129],
  [1537, 769, 385],
];

async function timeOurs(device, shapes, configuration = {}) {
  const context = await createContext(device);
  configure(context, configuration);
  const queue = context.createQueue();
  const times = [];
  for (const [m, n, k] of shapes) {
    const data = [randomFloats(m * k), randomFloats(k * n), new Float32Array(m * n)];
    const [a, b, c] = data.map((values) => context.createBuffer(values));
    times.push(
      await perCall(
        () => gemm(queue, { m, n, k, a, b, c }),
        () => queue.finish(),
      ),
    );
    checkProduct([m, n, k], data[0], data[1], await queue.read(c));
    for (const buffer of [a, b, c]) buffer.dispose();
  }
  await context.dispose();
  return times;
}

function report(device, shapes, columns) {
  heading('SGEMM, GFLOP/s', device);
  const rates = ([m, n, k], at) =>
    Object.values(columns).map((times) => times?.[at] && (2 * m * n * k) / times[at] / 1e6);
  table([
    ['m x n x k', ...Object.keys(columns)],
    ...shapes.map((shape, at) => [shape.join(' x '), ...rates(shape, at)]),
  ]);
}

const javaScriptPeers = (backend, shapes) => ({
  'TensorFlow.js': runNode('matmul', 'tfjs', backend, ...shapes.flat()),
  'jax-js': runNode('matmul', 'jax', backend, ...shapes.flat()),
});

const SUITES = {
  async opencl() {
    const device = await selectDevice([opencl()]);
    if (device.type !== 'gpu') {
      const shapes = cubes(1024, 256, 333);
      return report(device, shapes, {
        '@sdk/blas': await timeOurs(device, shapes),
        CLBlast: runC('clblast', device, ...shapes.flat()),
      });
    }
    const shapes = [...cubes(4096, 2048), ...SPREAD];
    const ours = await timeOurs(device, shapes);
    const tensor = await timeOurs(device, shapes.slice(0, 2), { tensorCores: true });
    const clblast = runC('clblast', device, ...shapes.flat());
    const cublas = runPython('cublas', device, ...shapes.flat());
    report(device, shapes, { '@sdk/blas': ours, 'Tensor cores': tensor, CLBlast: clblast, cuBLAS: cublas });
    const spread = geometricMean(clblast.map((time, at) => time / ours[at]).slice(-SPREAD.length));
    table([
      ['Speed', 'Ratio'],
      ['4096 on tensor cores, to CLBlast', verdict(clblast[0] / tensor[0], { atLeast: 2 })],
      [
        '4096 on tensor cores, to cuBLAS',
        cublas ? verdict(cublas[0] / tensor[0], { atLeast: 1 }) : 'not measured: it needs PyTorch',
      ],
      ['4096, to CLBlast', verdict(clblast[0] / ours[0], { atLeast: 1.2 })],
      ['Small, odd and skinny, to CLBlast', verdict(spread, { atLeast: 1.5 })],
    ]);
  },

  async webgpu() {
    const device = await selectDevice([webgpu()]);
    if (device.software) return console.log('\nSGEMM on WebGPU: not measured. It needs a GPU.');
    const shapes = cubes(4096, 2048, 1000);
    const [ours, peers] = [await timeOurs(device, shapes), javaScriptPeers('webgpu', shapes)];
    report(device, shapes, { '@sdk/blas': ours, ...peers });
    const best = Math.min(...Object.values(peers).map(([time]) => time));
    console.log(`At 4096, to the faster peer: ${verdict(best / ours[0], { atLeast: 1.5 })}`);
  },

  async cpu() {
    const device = await selectDevice([cpu()]);
    const shapes = cubes(1024, 256, 333);
    const [ours, peers] = [await timeOurs(device, shapes), javaScriptPeers('wasm', shapes)];
    report(device, shapes, { '@sdk/blas': ours, ...peers });
    console.log(`At 1024, to TensorFlow.js: ${verdict(peers['TensorFlow.js'][0] / ours[0], { atLeast: 2 })}`);
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)) await SUITES[name]();
