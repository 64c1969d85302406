import { check } from '@sdk/tools';
import { expect, test } from 'vitest';
import { PLANTED } from './planted.js';

test.each(PLANTED)('$name', async ({ kind, variable, lines, faulty, correct }) => {
  expect((await check(correct)).findings).toEqual([]);
  const { findings, error } = await check(faulty);
  expect(error?.code).toBe('KERNEL_FAULT');
  expect([...new Set(findings.map((finding) => finding.kind))], error.message).toEqual([kind]);
  expect(findings[0].variable).toBe(variable);
  expect(
    [...new Set(error.diagnostics.map(({ line }) => line))].sort((a, b) => a - b),
    error.message,
  ).toEqual(lines);
});
