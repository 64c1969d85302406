// A JavaScript library's float product: matmul.js tfjs|jax wasm|webgpu M N K [M N K]... Each has a process of its own.
import { checkProduct, perCall, randomFloats } from '../blas/measure.js';

const [library, backend, ...extents] = process.argv.slice(2);
let drain = () => {};

if (backend === 'webgpu') {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu: create([]), userAgent: '' } });
  // Waiting on the library's own device leaves the transfer of the result out of the time.
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (options) {
    const device = await requestDevice.call(this, options);
    drain = () => device.queue.onSubmittedWorkDone();
    return device;
  };
}

const LIBRARIES = {
  async tfjs() {
    const tf = await import('@tensorflow/tfjs-core');
    await import(`@tensorflow/tfjs-backend-${backend}`);
    if (!(await tf.setBackend(backend))) throw new Error(`TensorFlow.js cannot start ${backend}.`);
    if (backend === 'webgpu') tf.env().set('WEBGPU_DEFERRED_SUBMIT_BATCH_SIZE', 1);
    return { upload: (data, shape) => tf.tensor(data, shape), multiply: (a, b) => tf.matMul(a, b), settle() {} };
  },
  async jax() {
    const { defaultDevice, init, numpy } = await import('@jax-js/jax');
    await init(backend);
    defaultDevice(backend);
    return {
      upload: (data, shape) => numpy.array(data).reshape(shape),
      multiply: (a, b) => numpy.matmul(a.ref, b.ref),
      settle: (c) => c.blockUntilReady(),
    };
  },
};

const { upload, multiply, settle } = await LIBRARIES[library]();
const times = [];
for (let at = 0; at < extents.length; at += 3) {
  const [m, n, k] = extents.slice(at, at + 3).map(Number);
  const [a, b] = [randomFloats(m * k), randomFloats(k * n)];
  const [left, right] = [upload(a, [m, k]), upload(b, [k, n])];
  const results = [];
  // jax-js computes only what is asked for, so each result is.
  const call = () => {
    const c = multiply(left, right);
    results.push([c, settle(c)]);
  };
  async function finish() {
    await Promise.all(results.map(([, settled]) => settled));
    await drain();
    for (const [c] of results.splice(0)) c.dispose();
  }
  times.push(await perCall(call, finish));
  checkProduct([m, n, k], a, b, await multiply(left, right).data());
}
console.log(JSON.stringify(times));
process.exit();
