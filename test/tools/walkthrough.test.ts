// Follows docs/walkthrough.md as a reader would: runs each command, holds it to the output shown, and makes each edit.
import { exec } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { TOOL_DEVICES } from '../devices.js';

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const blocks = [...readFileSync(inRoot('docs/walkthrough.md'), 'utf8').matchAll(/```(\w+)\n(.*?)```/gs)];

/** `...` stands for anything. */
const toPattern = (shown) =>
  new RegExp(
    shown
      .trimEnd()
      .split(/\s*\.\.\.\s*/)
      .map((part) => part.replace(/[^\w\s]/g, '\\$&'))
      .join('.*'),
    's',
  );

test.each(TOOL_DEVICES)('on %s', { timeout: 240_000 }, async (device) => {
  const cwd = mkdtempSync(join(tmpdir(), 'walkthrough '));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const file = join(cwd, 'matmul.cl');
  copyFileSync(inRoot('examples/matmul.cl'), file);
  const env = {
    ...process.env,
    CLSDK_DEVICE: device,
    CLSDK_TUNING_DIR: cwd,
    CLSDK: inRoot('packages/cli/bin/clsdk.js'),
  };

  for (const [index, [, kind, text]] of blocks.entries()) {
    if (kind === 'diff') {
      const side = (dropped) =>
        text
          .split('\n')
          .filter((line) => line && line[0] !== dropped)
          .map((line) => line.slice(1))
          .join('\n');
      expect(readFileSync(file, 'utf8')).toContain(side('+'));
      writeFileSync(file, readFileSync(file, 'utf8').replace(side('+'), side('-')));
    }
    // The other commands do the same whatever the device.
    if (kind !== 'sh' || (device !== 'cpu' && !/^clsdk (tune|profile)/.test(text))) continue;
    const shown = blocks[index + 1][2];
    const {
      stdout,
      stderr,
      code = 0,
    } = await promisify(exec)(text.replace(/^clsdk/, 'node "$CLSDK"'), { cwd, env }).catch((error) => error);
    expect(stdout, stderr).toMatch(toPattern(shown));
    expect(code).toBe(shown.includes('KERNEL_FAULT') ? 1 : 0);
  }
  const { traceEvents } = JSON.parse(readFileSync(join(cwd, 'trace.json'), 'utf8'));
  expect(traceEvents.filter(({ name }) => name === 'matmul')).toHaveLength(10);
  expect(traceEvents.some(({ args }) => args.name?.startsWith(`${device}:`))).toBe(true);
});
