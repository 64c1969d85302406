// In a process of its own, since printf writes to the standard output.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

function printed(body, global = 1) {
  const script = `
    import { createContext, selectDevice } from '@sdk/core';
    import { cpu } from '@sdk/cpu';
    const context = await createContext(await selectDevice([cpu()]));
    const program = await context.buildProgram(process.argv[1]);
    await context.createQueue().launch(program.kernel('k'), [], { global: ${global} });
    await context.dispose();`;
  const source = `kernel void k() { const int i = get_global_id(0); ${body} }`;
  return execFileSync(process.execPath, ['--input-type=module', '-e', script, source], {
    encoding: 'utf8',
    maxBuffer: 2 ** 24,
  });
}

test('each work-item prints its own values and strings', () => {
  const body = 'printf("%d %s %v2hhd %.1f %.1v2lf\\n", i, i ? "eight ch" : "", (char2)(i, -1), i + 0.5f, (double2)i);';
  expect(printed(body, 2).split('\n').sort()).toEqual(['', '0  0,-1 0.5 0.0,0.0', '1 eight ch 1,-1 1.5 1.0,1.0']);
});

test('output past the buffer is dropped in whole lines, and that is said', () => {
  const lines = printed('printf("%d\\n", i);', 100_000).trimEnd().split('\n');
  expect(lines.pop()).toMatch(/past 1 MiB.*dropped/);
  expect(new Set(lines).size).toBe(Math.floor((2 ** 20 - 8) / 16));
});
