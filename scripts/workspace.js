import { readFileSync } from 'node:fs';
import { attempt, run } from './shell.js';

const { packageManager } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));

// npx fetches the pinned pnpm and puts it on the PATH of what it runs, which is where turbo looks for it.
const PNPM = ['--yes', '--prefer-offline', packageManager];
const env = { TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1', npm_config_update_notifier: 'false' };

export function pnpm(args, options) {
  run('npx', [...PNPM, ...args], { env, ...options });
}

export function installAndBuild() {
  console.log('Installing dependencies...');
  pnpm(['install', '--frozen-lockfile', '--config.confirm-modules-purge=false'], { quiet: true });
  console.log('Building...');
  pnpm(['run', 'build'], { quiet: true });
}

export function buildAddon() {
  console.log('Building the OpenCL addon...');
  return attempt('npx', [...PNPM, '--filter', '@sdk/opencl', 'build:addon'], { env, quiet: true });
}
