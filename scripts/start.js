// Needs only Node and npm: without a compiler or a driver, the examples run on the CPU backend alone.
import { attempt } from './shell.js';
import { DRIVER, describeMissing, findMissing, offerSwiftShader, TOOLCHAIN } from './system.js';
import { buildAddon, installAndBuild } from './workspace.js';

installAndBuild();
const missingTools = findMissing(TOOLCHAIN);
if (missingTools.length === 0) {
  const { ok, output } = buildAddon();
  if (!ok) console.log(`${output}\nThe OpenCL addon did not build, so drivers cannot be used.`);
}

offerSwiftShader();
console.log('Running the example kernels on every device...\n');
const compare = ['compare', 'kernels/examples/jobs.json', '--runs', '3', ...process.argv.slice(2)];
const { status } = attempt(process.execPath, ['packages/cli/bin/clsdk.js', ...compare]);
const missing = [...missingTools, ...findMissing(DRIVER)];
if (missing.length > 0) console.log(`For OpenCL devices, install ${describeMissing(missing)} and run npm start again.`);
process.exitCode = status ?? 1;
