// Results that section 7.5 and C99's Annex F prescribe exactly. Those that are a zero, an infinity or NaN are
// checked with the bounds, since the measure of error allows them none.
import { describe, expect, test } from 'vitest';
import { openCpuContexts } from './contexts.js';
import { PRECISIONS } from './precisions.js';
import { runExpressions } from './run.js';

const ZEROS = [0, -0];
const ANY = [...ZEROS, 1, -1, 0.3, -7, 1e-40, 1e30, Infinity, -Infinity, NaN];
const FINITE = ANY.filter(Number.isFinite);
const { PI } = Math;

/** An expression, the values of x to try, and the result or a function that gives it. */
const PRESCRIBED = [
  ...['exp', 'exp2', 'exp10', 'cos', 'cosh', 'cospi', 'erfc'].map((name) => [`${name}(x)`, ZEROS, 1]),
  ['expm1(x)', [-Infinity], -1],
  ['erfc(x)', [-Infinity], 2],
  ...['erf', 'tanh'].map((name) => [`${name}(x)`, [Infinity, -Infinity], Math.sign]),
  ...[
    ['', PI],
    ['pi', 1],
  ].flatMap(([suffix, straight]) => [
    [`atan${suffix}(x)`, [Infinity, -Infinity], (x) => (Math.sign(x) * straight) / 2],
    [`atan2${suffix}(copysign((T)0, x), -fabs(x))`, [...ZEROS, 3, -3], (x) => Math.sign(1 / x) * straight],
    [`atan2${suffix}(x, (T)0)`, [3, -3], (x) => (Math.sign(x) * straight) / 2],
    [`atan2${suffix}(x, -(T)INFINITY)`, [3, -3], (x) => Math.sign(x) * straight],
    [`atan2${suffix}((T)INFINITY, x)`, FINITE, straight / 2],
    [`atan2${suffix}(x, (T)INFINITY)`, [Infinity, -Infinity], (x) => (Math.sign(x) * straight) / 4],
    [`atan2${suffix}(x, -(T)INFINITY)`, [Infinity, -Infinity], (x) => Math.sign(x) * straight * 0.75],
  ]),
  ['hypot(x, (T)0)', ANY, Math.abs],
  ['pow(x, (T)0)', ANY, 1],
  ['pow((T)1, x)', ANY, 1],
  ['pow((T)-1, x)', [Infinity, -Infinity], 1],
  ['pown(x, 0)', ANY, 1],
  ['powr(x, (T)0)', [0.3, 1e-40, 1e30], 1],
  ['powr((T)1, x)', FINITE, 1],
  ['ilogb(x) == FP_ILOGB0', ZEROS, 1],
  ['ilogb(x) == FP_ILOGBNAN', [NaN], 1],
  ['ilogb(x) == INT_MAX', [Infinity, -Infinity], 1],
  ['lgamma(x)', [-1, -2, -1e30, -Infinity], Infinity],
  ['(lgamma_r(x, &count), count)', [...ZEROS, -1, -2, -1e30], 0],
  ['(lgamma_r(x, &count), count)', [0.5, 30, -1.5, -13.5], 1],
  ['(lgamma_r(x, &count), count)', [-1e-40, -0.5, -2.5, -14.5], -1],
  ['isnan(nan((uint)x)) && isnan(nan((ulong)x))', [0, 1, 2 ** 31], 1],
];

/** Exact results that the bounds do not promise, but that programs lean on. */
const WHOLE = Array.from({ length: 11 }, (_, index) => index);
const EXPECTED = [
  ['4 * atan(x)', [1], PI],
  ['acos(x)', [-1], PI],
  ['log10(x)', WHOLE.map((n) => 10 ** n), Math.log10],
  ['pow((T)10, x)', WHOLE, (x) => 10 ** x],
  ['exp2(x)', WHOLE, (x) => 2 ** x],
  ['log2(exp2(x))', WHOLE, (x) => x],
  ['pow((T)2, x)', WHOLE, (x) => 2 ** x],
  ['pow(x, (T)2)', WHOLE, (x) => x * x],
  ['cbrt(x * x * x)', WHOLE, (x) => x],
  ['mad(x, x, x)', WHOLE, (x) => x * x + x],
  ['tgamma(x + 1)', WHOLE, (x) => WHOLE.slice(1, x + 1).reduce((product, factor) => product * factor, 1)],
];

const between = (low, high) => Array.from({ length: 1001 }, (_, index) => low + ((high - low) * index) / 1000);
const relative = (tolerance) => (value) => tolerance * Math.abs(value);

/** An expression in float, its range, its value, and the error that docs/accuracy.md allows. */
const NATIVE = [
  ['native_sin(x)', between(-PI, PI), Math.sin, () => 5e-7],
  ['native_cos(x)', between(-PI, PI), Math.cos, () => 5e-7],
  ['native_sin(x)', between(-1000, 1000), Math.sin, () => 2e-4],
  ['native_cos(x)', between(-1000, 1000), Math.cos, () => 2e-4],
  ['native_tan(x)', between(-1.4, 1.4), Math.tan, relative(1e-5)],
  ['native_exp(x)', between(-80, 80), Math.exp, relative(1e-5)],
  ['native_exp2(x)', between(-120, 120), (x) => 2 ** x, relative(1e-5)],
  ['native_exp10(x)', between(-35, 35), (x) => 10 ** x, relative(1e-5)],
  ['native_powr(x, 2.5f)', between(0, 1000), (x) => x ** 2.5, relative(1e-5)],
  ...['log', 'log2', 'log10', 'sqrt'].map((name) => [
    `native_${name}(x)`,
    between(0.1, 99),
    Math[name],
    relative(5e-7),
  ]),
  ['native_rsqrt(x)', between(0.1, 99), (x) => x ** -0.5, relative(5e-7)],
  ['native_recip(x)', between(0.1, 99), (x) => 1 / x, relative(5e-7)],
  ['native_divide(3.0f, x)', between(0.1, 99), (x) => 3 / x, relative(5e-7)],
];

describe.each(await openCpuContexts())('%s', (_, context) => {
  /** Pairs of x, as the precision holds it, and the expression's value there. */
  async function tabulate(precision, expression, values) {
    const rows = Array.from(precision.array.from(values), (x) => [x]);
    const [results] = await runExpressions(
      context,
      precision,
      'x',
      [expression.replace(/\bT\b/g, precision.name)],
      rows,
    );
    return rows.map(([x], index) => [x, results[index]]);
  }

  describe.each(Object.values(PRECISIONS))('$name', (precision) => {
    test.each([...PRESCRIBED, ...EXPECTED])('%s is exact at %j', async (expression, values, result) => {
      const table = await tabulate(precision, expression, values);
      const expected = (x) => precision.array.of(typeof result === 'function' ? result(x) : result)[0];
      expect(table).toEqual(table.map(([x]) => [x, expected(x)]));
    });

    test('lgamma of a negative number is the logarithm of |gamma|', async () => {
      // gamma(1/2 - n) is sqrt(pi) over the product of (1/2 - k), for k from 1 to n.
      let expected = Math.log(PI) / 2;
      const halves = Array.from({ length: 40 }, (_, index) => -0.5 - index);
      for (const [x, result] of await tabulate(precision, 'lgamma(x)', halves)) {
        expected -= Math.log(-x);
        expect(Math.abs(result - expected)).toBeLessThan(2 ** (4 - precision.digits) * Math.max(1, Math.abs(expected)));
      }
    });
  });

  test.each(NATIVE)('%s is close', async (expression, values, reference, tolerance) => {
    const table = await tabulate(PRECISIONS.float, expression, values);
    expect(table.filter(([x, result]) => !(Math.abs(result - reference(x)) <= tolerance(reference(x))))).toEqual([]);
  });
});
