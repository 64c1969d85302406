import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createContext, getDevices } from '@sdk/core';
import { opencl } from '@sdk/opencl';
import { onTestFinished } from 'vitest';

const here = fileURLToPath(new URL('.', import.meta.url));

/** A folder with a space in its name, for the length of the test. */
export function folder() {
  const path = mkdtempSync(join(tmpdir(), 'opencl test-'));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

/** Builds mock-loader.c. `calls()` gives the calls that it noted since the last time. */
export function mockLoader(settings = {}) {
  const loader = join(folder(), 'loader.so');
  const log = `${loader}.log`;
  writeFileSync(log, '');
  const defines = Object.entries({ ...settings, LOG: log }).map(
    ([name, value]) => `-D${name}=${JSON.stringify(value)}`,
  );
  const source = join(here, 'mock-loader.c');
  execFileSync('cc', ['-shared', '-fPIC', ...defines, source, '-o', loader, '-Wl,--no-as-needed', '-lOpenCL', '-ldl']);
  let seen = 0;
  const calls = () => {
    const lines = readFileSync(log, 'utf8').split('\n').slice(seen, -1);
    seen += lines.length;
    return lines;
  };
  return { loader, calls };
}

/** A context and a queue on PoCL, with no disk cache unless one is named. */
export async function open({ loader, cacheDir = false, cacheSize } = {}) {
  const devices = await getDevices([opencl({ loader, cacheDir, cacheSize })], { type: 'cpu' });
  const context = await createContext(devices[0]);
  onTestFinished(() => context.dispose());
  return { context, queue: context.createQueue() };
}

/** What `kernel void answer(global int* out)` writes. */
export async function answer({ context, queue }, program) {
  const out = context.createBuffer(Int32Array, 1);
  queue.task((await program).kernel('answer'), [out]);
  return (await queue.read(out))[0];
}

export const answering = (expression) => `kernel void answer(global int* out) { *out = ${expression}; }`;

/** Runs a module in a process of its own. It never rejects. */
export function runNode(script, { env = {}, flags = [], cwd = here } = {}) {
  const options = { cwd, env: { ...process.env, ...env }, timeout: 40_000, killSignal: 'SIGKILL' };
  return new Promise((resolve) =>
    execFile(process.execPath, [...flags, '--input-type=module', '-e', script], options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.signal ?? error.code) : 0, stdout: stdout.trim(), stderr }),
    ),
  );
}
