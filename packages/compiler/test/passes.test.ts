import { link } from '@sdk/compiler';
import { applyToRanges } from '@sdk/compiler/intervals';
import { constant, evaluate, forEachStatement, OPERATORS, verifyKernel } from '@sdk/compiler/ir';
import { analyzeUniformity, simplify } from '@sdk/compiler/passes';
import { expect, test } from 'vitest';
import { sourceOf } from '../../../test/random-programs/executor.js';
import { generateProgram } from '../../../test/random-programs/generator/program.js';
import { createRandom } from '../../../test/random-programs/generator/random.js';
import { build, compileText, inKernel } from './build.js';

function simplified(body) {
  const kernel = simplify(build(inKernel(body)).lower('k'));
  verifyKernel(kernel);
  const statements = [];
  forEachStatement(kernel.body, (statement) => statements.push(statement));
  const count = (name) => statements.filter((each) => each.kind === name || each.operator === name).length;
  return { kernel, statements, count };
}

const ON_INTEGERS = Object.entries(OPERATORS).filter(
  ([name, rule]) => rule.operands.includes('i32') && rule.result === 'same' && name !== 'select',
);

test.for(['i32', 'i64'])('the range of an operation on %s holds every value that it can give', (type) => {
  const random = createRandom(7);
  const widest = type === 'i32' ? 31 : 52;
  const point = () => (random.chance(0.3) ? -1 : 1) * (2 ** random.between(0, widest) - random.between(1, 2));
  let known = 0;
  for (let trial = 0; trial < 400; trial++)
    for (const [operator, { arity }] of ON_INTEGERS) {
      const points = Array.from({ length: arity }, () => [point(), point(), point()].sort((a, b) => a - b));
      const ranges = points.map(([low, , high]) => [low, type === 'i64' && random.chance(0.2) ? Infinity : high]);
      const range = applyToRanges(operator, type, ranges[0], ranges.at(-1));
      if (!range) continue;
      known++;
      const value = Number(
        evaluate(
          operator,
          type,
          points.map((three) => constant(type, random.pick(three))),
        ).bits,
      );
      expect(value >= range[0] && value <= range[1], `${operator} ${points.join(' and ')}: ${value} in ${range}`).toBe(
        true,
      );
    }
  expect(known).toBeGreaterThan(2000);
});

test('calls, variables, a short loop and its private array all become one constant', () => {
  const { statements } = simplified('int a[4]; for (int i = 0; i < 4; i++) a[i] = min(i, 2); out[0] = a[1] + a[3];');
  expect(statements).toMatchObject([{ kind: 'store', values: [{ bits: 3 }] }]);
});

test('a load that nothing uses stays if it could fault', () => {
  expect(simplified('int unused = out[5];').count('load')).toBe(1);
  expect(simplified('local int a[8]; int unused = a[n & 7];').count('load')).toBe(0);
});

test('a stored value is reused, but not across a barrier or a store that may overlap it', () => {
  const loads = (between) =>
    simplified(`out[1] = 7; ${between} out[2] = out[1];`).statements.filter(
      ({ kind, space }) => kind === 'load' && space === 'global',
    );
  expect(loads('out[3] = 0;')).toHaveLength(0);
  expect(loads('out[n] = 0;')).toHaveLength(1);
  expect(loads('barrier(CLK_GLOBAL_MEM_FENCE);')).toHaveLength(1);
});

test('a value is varying if it depends on an id, or on when a work-item left a loop', () => {
  const { kernel, statements } = simplified(`
    int i = 0, j = 0;
    while (out[i] < n) i++;
    while (out[j] < get_global_id(0)) j++;
    out[0] = i; out[1] = j;`);
  const { varying } = analyzeUniformity(kernel.body, ({ query }) => query === 'globalId');
  expect(statements.filter(({ kind }) => kind === 'store').map(({ values }) => varying.has(values[0]))).toEqual([
    false,
    true,
  ]);
});

test('for a target that fuses, fma and mad are one operation each, and a * b + c stays two', () => {
  const source =
    'kernel void k(global float2 *f, global double *d) { f[0] = fma(f[1], f[2], f[3]); d[0] = mad(d[1], d[2], d[3]) * d[4] + d[5]; }';
  const operators = [];
  forEachStatement(simplify(link([compileText(source)], [], { fuses: true }).lower('k')).body, ({ operator }) => {
    if (operator) operators.push(operator);
  });
  expect(operators).toEqual(['multiplyAdd', 'multiplyAdd', 'multiplyAdd', 'multiply', 'add']);
});

test('simplifying ends where the guesses about a cycle of merges never settle', () => {
  const program = build(sourceOf([generateProgram(931, ['float'])], ['float']));
  expect(() => verifyKernel(simplify(program.lower('seed931')))).not.toThrow();
});
