// Runs the peers. Each takes the device's name first, checks its own results and prints its figures as JSON.
// `node benchmarks/peers/run.js` only builds the C ones, for a host that lacks the OpenCL headers.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** What a peer links beside OpenCL, or imports. */
const LIBRARIES = { fft: ['-O0', '-w', '-lclFFT', '-lm'], clblast: ['-lclblast', '-lm'] };
const MODULES = { launches: 'pyopencl', cupy_peer: 'cupy', cublas: 'torch' };

function build(name) {
  const source = here(`${name}.c`);
  const hash = createHash('sha256')
    .update(readFileSync(source))
    .update(readFileSync(here('peer.h')));
  const program = here(`../build/${name}-${hash.digest('hex').slice(0, 8)}`);
  if (!existsSync(program)) {
    mkdirSync(here('../build'), { recursive: true });
    execFileSync('cc', ['-O2', source, '-o', program, '-lOpenCL', ...(LIBRARIES[name] ?? [])]);
  }
  return program;
}

const run = (program, args) => JSON.parse(execFileSync(program, args.map(String), { encoding: 'utf8' }));

export const runC = (name, device, ...args) => run(build(name), [device.name, ...args]);

export const runNode = (name, ...args) => run(process.execPath, [here(`${name}.js`), ...args]);

/** `undefined` if the peer's module is not installed. `PYTHON` chooses the interpreter. */
export function runPython(name, device, ...args) {
  const python = process.env.PYTHON ?? '/usr/bin/python3';
  if (spawnSync(python, ['-c', `import ${MODULES[name]}`]).status !== 0) return undefined;
  return run(python, [here(`${name}.py`), device.name, ...args]);
}

if (process.argv[1] === here('run.js'))
  for (const name of ['launches', 'transfers', 'fft', 'clblast']) console.log(build(name));
