// Each kind of pass, on every backend. The wide sweeps are in test/sweeps.
import { describe, test } from 'vitest';
import { openQueues } from '../../../test/library-devices.js';
import { checkConvolution, checkTransform } from './reference.js';

/** Makes short lengths take several passes. */
const SHORT = { rowLength: 8, columnLength: 8 };

const queues = await openQueues('cpu', 'checked', 'checked as gpu', 'opencl as gpu', 'webgpu as gpu');

describe.each(queues)('on %s', (name, queue) => {
  test.each([
    ['fft', { shape: [360], batch: 5 }],
    ['ifft', { shape: [120], batch: 3, settings: SHORT }],
    ['fft', { shape: [37], batch: 2 }],
    ['rfft', { shape: [7, 24], batch: 2 }],
    ['irfft', { shape: [3, 4, 18] }],
  ])('%s of %j', (transform, options) => checkTransform(queue, transform, options));

  test('convolve', () => checkConvolution(queue, { shape: [21], filterShape: [4], batch: 3, mode: 'same' }));

  if (!name.startsWith('webgpu')) {
    test('doubles', () => checkTransform(queue, 'fft', { shape: [154], batch: 3, Type: Float64Array }));
  }
});
