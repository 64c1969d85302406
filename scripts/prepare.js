import { DRIVER, ensureInstalled, HEADERS, TOOLCHAIN, WEBGPU } from './system.js';
import { buildAddon, installAndBuild } from './workspace.js';

/** Sets up every backend, or ends the script: tests and benchmarks never go on without one. */
export function prepareAllBackends(otherNeeds = []) {
  ensureInstalled([...TOOLCHAIN, ...DRIVER, ...HEADERS, ...WEBGPU, ...otherNeeds]);
  installAndBuild();
  const { ok, output } = buildAddon();
  if (ok) return;
  console.error(`${output}\nThe OpenCL addon did not build.`);
  process.exit(1);
}
