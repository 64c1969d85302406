// `npm run test:blas`: every routine and type on every backend, and each family of kernels on the checked device.
import { prepareAllBackends } from '../../scripts/prepare.js';
import { attempt } from '../../scripts/shell.js';

const SWEEPS = [
  ['cpu', 'cpu-lanes', 20],
  ['checked', 'cpu-lanes', 3],
  ['checked', 'cpu-vectors', 3],
  ['checked', 'gpu', 3],
  ['opencl', undefined, 3],
  ['webgpu', undefined, 3],
  ['webgpu', 'gpu', 3],
];

prepareAllBackends([]);
for (const [device, profile, seeds] of SWEEPS) {
  const args = [
    'test/blas/main.js',
    `--device=${device}`,
    `--seeds=${seeds}`,
    ...(profile ? [`--profile=${profile}`] : []),
  ];
  if (!attempt(process.execPath, args).ok) process.exitCode = 1;
}
if (!attempt(process.execPath, ['test/blas/candidates.js']).ok) process.exitCode = 1;
