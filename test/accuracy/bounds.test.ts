import { describe, expect, test } from 'vitest';
import { openCpuContexts } from './contexts.js';
import { FUNCTIONS } from './functions.js';
import { measure } from './measure.js';
import { evaluate, mpfr, ulpError } from './mpfr.js';
import { PRECISIONS } from './precisions.js';

const contexts = await openCpuContexts();
/** Where the specification sets no bound, docs/accuracy.md does. */
const OWN_BOUNDS = { lgamma: 16 };

describe.each(Object.values(PRECISIONS))('$name', (precision) => {
  test.each(FUNCTIONS.filter(({ bounds }) => precision.name in bounds))(
    '$name is within its bound',
    async (definition) => {
      const worst = await measure(
        contexts.map(([, context]) => context),
        definition,
        precision,
        { samples: 700, seed: 7 },
      );
      const bound = OWN_BOUNDS[definition.name] ?? definition.bounds[precision.name];
      worst.forEach(({ error, where }, index) => {
        expect(error, `${contexts[index][0]}: ${where}`).toBeLessThanOrEqual(bound);
      });
    },
  );
});

test.each([
  ['three steps up', 1 + 3 * 2 ** -23, 1, 3],
  ['a subnormal', 5 * 2 ** -149, 2 ** -149, 4],
  ['the even side of a tie', 1, 1 + 2 ** -24, 0.5],
  ['the odd side of a tie', 1 + 2 ** -23, 1 + 2 ** -24, Infinity],
  ['the wrong zero', 0, -0, Infinity],
  ['a NaN for a number', NaN, 1, Infinity],
  ['a number for a NaN', 1, NaN, Infinity],
  ['a due overflow', Infinity, 2 ** 128, 0],
  ['an early overflow', Infinity, 2 ** 127, 2 ** 23],
])('the measure of error sees %s', (_, actual, value, error) => {
  expect(
    ulpError(
      actual,
      evaluate(() => mpfr('set', value), [], true),
      PRECISIONS.float,
      true,
    ),
  ).toBe(error);
});
