// SWEEP_DEVICES names the devices, with commas between, and SWEEP_CASES the number of random problems on each.
import { describe, test } from 'vitest';
import { checkConvolution, checkTransform } from '../../packages/fft/test/reference.js';
import { openQueues, seeded } from '../library-devices.js';

const NAMES = ['fft', 'ifft', 'rfft', 'irfft'];
const queues = await openQueues(...(process.env.SWEEP_DEVICES ?? 'cpu,checked as gpu').split(','));

describe.each(queues)('on %s', (_, queue) => {
  const random = seeded(7);
  const upTo = (most) => 1 + Math.floor(random() * most);
  const pick = (choices) => choices[upTo(choices.length) - 1];
  const types = queue.device.features.has('fp64') ? [Float32Array, Float64Array] : [Float32Array];
  const anySettings = () => ({
    radix: pick([2, 3, 8, 16]),
    rowRadix: pick([2, 5, 16]),
    rowLength: pick([6, 4096]),
    columnLength: pick([6, 20, 512]),
    columns: pick([1, 4, 16]),
    workers: pick([1, 3, 256]),
  });

  for (let index = 0; index < Number(process.env.SWEEP_CASES ?? 120); index++) {
    const rank = upTo(3);
    const shape = Array.from({ length: rank }, () => upTo([300, 40, 12][rank - 1]));
    const options = { shape, batch: pick([1, 2, 9]), Type: pick(types), settings: index % 2 ? anySettings() : {} };
    const name = pick([...NAMES, 'convolve']);
    if (name === 'convolve') {
      const mode = pick(['full', 'same', 'valid', 'circular']);
      const filterShape = shape.map((extent) => upTo(mode === 'full' || mode === 'same' ? 6 : Math.min(extent, 6)));
      Object.assign(options, { mode, filterShape, complex: random() < 0.5 });
    }
    test(`${name} of ${options.Type.name}, ${JSON.stringify(options)}`, () =>
      name === 'convolve' ? checkConvolution(queue, options) : checkTransform(queue, name, options));
  }

  test.each([1000, 1024, 2048, 4096, 4097, 8192])('a length of %i', (length) =>
    checkTransform(queue, pick(NAMES), { shape: [length] }),
  );
});
