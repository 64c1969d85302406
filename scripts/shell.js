import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program in the repository's root. `quiet` keeps its output back, and returns it. */
export function attempt(command, args, { quiet = false, env = {} } = {}) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd: ROOT,
    stdio: quiet ? 'pipe' : 'inherit',
    encoding: 'utf8',
    env: { ...process.env, ...env },
    // On Windows npx is a batch file, which only a shell can start.
    shell: process.platform === 'win32' && command === 'npx',
  });
  return { ok: status === 0, status, output: `${stdout ?? ''}${stderr ?? ''}${error?.message ?? ''}` };
}

/** Like `attempt`, but a failure ends the script. */
export function run(command, args, options) {
  const { ok, status, output } = attempt(command, args, options);
  if (ok) return;
  console.error(`${output}\nFailed: ${[command, ...args].join(' ')}`);
  process.exit(status || 1);
}
