// The CPU OpenCL runtimes that the CPU backend is measured against, each as the environment that selects it.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'clsdk-benchmarks');

/** `undefined` without micromamba. Under Node these drivers load only with their own C++ library. */
function fromCondaForge(name, version) {
  const prefix = join(CACHE, `${name}-${version}`);
  const vendors = join(prefix, 'etc/OpenCL/vendors');
  if (!existsSync(vendors)) {
    if (spawnSync('micromamba', ['--version']).status !== 0) return undefined;
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `${name}=${version}`]);
  }
  return { OCL_ICD_VENDORS: vendors, LD_PRELOAD: join(prefix, 'lib/libstdc++.so.6') };
}

export const RUNTIMES = {
  pocl: { title: "The system's PoCL", environment: () => ({}) },
  pocl7: { title: 'PoCL 7.1', environment: () => fromCondaForge('pocl-cpu', '7.1') },
  intel: { title: "Intel's runtime", environment: () => fromCondaForge('intel-opencl-rt', '2026.2') },
};
