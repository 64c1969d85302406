import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';

async function run(...args) {
  const script = fileURLToPath(new URL('scenarios.js', import.meta.url));
  const options = { timeout: 50_000, killSignal: 'SIGKILL' };
  return (await promisify(execFile)(process.execPath, ['--expose-gc', script, ...args], options)).stdout;
}

const scenarios = JSON.parse(await run());

describe.each(['cpu', 'opencl'])('%s', (device) => {
  test.for(scenarios)('%s', async (scenario) => {
    const printed = scenario.startsWith('printf') ? '42 and 1.50 a,ff\n' : '';
    expect(await run(scenario, device)).toBe(`${printed}done\n`);
  });
});
