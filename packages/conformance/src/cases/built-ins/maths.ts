// A few points of each function, edge cases included, against the bounds of the specification's ulp table.
import { exponentOf, isNegative, roundToFormat, roundToInteger } from '../../reference/floats.js';
import { type Operation, operationCases } from './operations.js';

type Real = 'float' | 'double';
type Table = Record<string, Operation<number>>;

const SAMPLES = [
  0,
  -0,
  1,
  -1,
  0.5,
  -0.3,
  0.9,
  2.5,
  -3.5,
  7,
  1e-5,
  31.4,
  -60.25,
  12345.678,
  1e20,
  Infinity,
  -Infinity,
  NaN,
];

const ordinary = (value: number) => Number.isFinite(value) && value !== 0;
const copySign = (value: number, sign: number) => (isNegative(sign) ? -Math.abs(value) : Math.abs(value));
/** C's `pow` has 1 where JavaScript's has NaN. */
const power = (a: number, b: number) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b);

/** The bound in ulps, and the function in the host's doubles. Its length says how many arguments it takes. */
const APPROXIMATE: Record<string, [ulps: number, host: (a: number, b: number) => number]> = {
  acos: [4, Math.acos],
  acosh: [4, Math.acosh],
  asin: [4, Math.asin],
  asinh: [4, Math.asinh],
  atan: [5, Math.atan],
  atan2: [6, Math.atan2],
  atanh: [5, Math.atanh],
  atanpi: [5, (a) => Math.atan(a) / Math.PI],
  cbrt: [2, Math.cbrt],
  cos: [4, Math.cos],
  cosh: [4, Math.cosh],
  exp: [3, Math.exp],
  exp2: [3, (a) => 2 ** a],
  exp10: [3, (a) => 10 ** a],
  expm1: [3, Math.expm1],
  hypot: [4, Math.hypot],
  log: [3, Math.log],
  log2: [3, Math.log2],
  log10: [3, Math.log10],
  log1p: [2, Math.log1p],
  pow: [16, power],
  rsqrt: [2, (a) => 1 / Math.sqrt(a)],
  sin: [4, Math.sin],
  sinh: [4, Math.sinh],
  sqrt: [3, Math.sqrt],
  tan: [5, Math.tan],
  tanh: [5, Math.tanh],
};

/** Where two zeros meet, either may be chosen. */
const choosing = (choose: (a: number, b: number) => number) => (a: number, b: number) =>
  a === 0 && b === 0 ? undefined : Number.isNaN(a) ? b : Number.isNaN(b) ? a : choose(a, b);

const EXACT: Record<string, [code: string, host: Operation<number>['expected']]> = {
  add: ['a + b', (a, b) => a + b],
  multiply: ['a * b', (a, b) => a * b],
  ceil: ['ceil(a)', Math.ceil],
  floor: ['floor(a)', Math.floor],
  trunc: ['trunc(a)', Math.trunc],
  rint: ['rint(a)', (a) => roundToInteger(a, 'rte')],
  round: ['round(a)', (a) => copySign(Math.round(Math.abs(a)), a)],
  fabs: ['fabs(a)', Math.abs],
  copysign: ['copysign(a, b)', (a, b) => (Number.isNaN(b) ? undefined : copySign(a, b))],
  fmin: ['fmin(a, b)', choosing(Math.min)],
  fmax: ['fmax(a, b)', choosing(Math.max)],
  fdim: ['fdim(a, b)', (a, b) => (a <= b ? 0 : a - b)],
  fmod: ['fmod(a, b)', (a, b) => a % b],
  ldexp: ['ldexp(a, (int#)(-7))', (a) => a / 128],
  frexp: ['frexp(a, &whole)', (a) => (ordinary(a) ? a / 2 ** (exponentOf(a) + 1) : a)],
  logb: ['logb(a)', (a) => (ordinary(a) ? exponentOf(a) : Math.log(Math.abs(a)))],
  modf: ['(modf(a, &spare), spare)', Math.trunc],
};

function mathsOperations(type: Real): Table {
  // The host's doubles are themselves up to an ulp from the true value.
  const hostError = type === 'double' ? 1 : 0;
  const approximate = Object.entries(APPROXIMATE).map(([name, [ulps, host]]) => [
    name,
    {
      code: `${name}(${host.length > 1 ? 'a, b' : 'a'})`,
      ulps: ulps + hostError,
      expected: (a: number, b: number) => host(a, b),
    },
  ]);
  return {
    ...Object.fromEntries(approximate),
    ...Object.fromEntries(Object.entries(EXACT).map(([name, [code, expected]]) => [name, { code, expected }])),
    divide: { code: 'a / b', ulps: type === 'float' ? 2.5 : 0, expected: (a, b) => a / b },
    sincos: { code: '(sincos(a, &spare), spare)', ulps: 4 + hostError, expected: Math.cos },
    ilogb: { code: 'ilogb(a)', result: 'int', expected: (a) => (ordinary(a) ? exponentOf(a) : undefined) },
    // A product of two floats is exact in a double, so this is the rounding error that only a fused operation sees.
    ...(type === 'float' && {
      fma: {
        code: 'fma(a, b, -(a * b))',
        expected: (a, b) => (ordinary(Math.fround(a * b)) ? a * b - Math.fround(a * b) : undefined),
      },
    }),
  };
}

const finite = (host: (a: number, b: number, c: number) => number | undefined) => (a: number, b: number, c: number) =>
  [a, b, c].every(ordinary) ? host(a, b, c) : undefined;

const COMMON: Table = {
  clamp: {
    code: 'clamp(a, fmin(b, c), fmax(b, c))',
    expected: finite((a, b, c) => [a, b, c].sort((x, y) => x - y)[1]),
  },
  min: { code: 'min(a, b)', expected: finite((a, b) => Math.min(a, b)) },
  max: { code: 'max(a, b)', expected: finite((a, b) => Math.max(a, b)) },
  step: { code: 'step(a, b)', expected: finite((a, b) => Number(b >= a)) },
  sign: { code: 'sign(a)', expected: (a) => (Number.isNaN(a) ? 0 : Math.sign(a)) },
  degrees: { code: 'degrees(a)', ulps: 2, expected: finite((a) => (a * 180) / Math.PI) },
  radians: { code: 'radians(a)', ulps: 2, expected: finite((a) => (a * Math.PI) / 180) },
};

const RELATIONS: Record<string, (a: number, b: number) => boolean> = {
  'isequal(a, b)': (a, b) => a === b,
  'isnotequal(a, b)': (a, b) => a !== b,
  'isgreater(a, b)': (a, b) => a > b,
  'isgreaterequal(a, b)': (a, b) => a >= b,
  'isless(a, b)': (a, b) => a < b,
  'islessequal(a, b)': (a, b) => a <= b,
  'islessgreater(a, b)': (a, b) => a < b || a > b,
  'isordered(a, b)': (a, b) => a <= b || a > b,
  'isunordered(a, b)': (a, b) => Number.isNaN(a) || Number.isNaN(b),
  'isfinite(a)': Number.isFinite,
  'isinf(a)': (a) => Math.abs(a) === Infinity,
  'isnan(a)': Number.isNaN,
  'isnormal(a)': ordinary,
  'signbit(a) & isordered(a, a)': isNegative,
};

const RELATIONAL: Table = Object.fromEntries(
  Object.entries(RELATIONS).map(([code, holds]) => [
    code.split('(')[0],
    {
      code: `convert_int#(${code})`,
      result: 'int',
      expected: (a, b, _, lanes) => (holds(a, b) ? (lanes > 1 ? -1 : 1) : 0),
    },
  ]),
);

export const maths = (['float', 'double'] as const).flatMap((type) => {
  const samples = SAMPLES.map((value) => roundToFormat(value, type));
  const tables = { maths: mathsOperations(type), common: COMMON, relational: RELATIONAL };
  const shared = {
    type,
    samples,
    lanes: type === 'float' ? 3 : 2,
    needs: type === 'double' ? 'fp64' : undefined,
  } as const;
  return Object.entries(tables).flatMap(([family, operations]) =>
    operationCases(`${family}/${type}`, { ...shared, operations }),
  );
});
