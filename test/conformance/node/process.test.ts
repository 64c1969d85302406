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

// Dawn aborts the process if a worker ends while one of its promises is open. The scenarios about memory take
// SwiftShader minutes: run them with `node --expose-gc scenarios.js SCENARIO webgpu`.
const NOT_ON_WEBGPU = /can be terminated|are freed|leave nothing behind/;

describe.each(['cpu', 'opencl', 'webgpu'])('%s', (device) => {
  test.for(scenarios.filter((name) => device !== 'webgpu' || !NOT_ON_WEBGPU.test(name)))('%s', async (scenario) => {
    const printed = scenario.startsWith('printf') ? '42 and 1.50 a,ff\n' : '';
    expect(await run(scenario, device)).toBe(`${printed}done\n`);
  });
});
