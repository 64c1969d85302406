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

const LEFT_OUT = {
  webgpu: [
    // Dawn aborts the process if a worker ends while one of its promises is open.
    'a busy worker can be terminated',
    // These take SwiftShader most of a minute. Run them with `node --expose-gc scenarios.js SCENARIO webgpu`.
    'many events leave nothing behind',
    'forgotten buffers are freed',
  ],
};

describe.each(['cpu', 'opencl', 'webgpu'])('%s', (device) => {
  test.for(scenarios.filter((name) => !LEFT_OUT[device]?.includes(name)))('%s', async (scenario) => {
    const printed = scenario.startsWith('printf') ? '42 and 1.50 a,ff\n' : '';
    expect(await run(scenario, device)).toBe(`${printed}done\n`);
  });
});
