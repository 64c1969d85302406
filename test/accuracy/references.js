// True values of the functions that MPFR lacks, with the special cases of section 7.5.
import { mpfr, toNumber } from './mpfr.js';

const isNegative = (x) => x < 0 || Object.is(x, -0);
const withSignOf = (x, magnitude) => (isNegative(x) ? -magnitude : magnitude);
const timesPi = (x) => mpfr('mul', x, mpfr('const_pi'));

export const inHalfTurns =
  (name) =>
  (...operands) =>
    mpfr('div', mpfr(name, ...operands), mpfr('const_pi'));

export const sinpi = (x) => (Number.isInteger(x) ? withSignOf(x, 0) : mpfr('sin', timesPi(x % 2)));
export const cospi = (x) => (Math.abs(x % 1) === 0.5 ? 0 : mpfr('cos', timesPi(x % 2)));
export const tanpi = (x) => mpfr('div', sinpi(x), cospi(x));

/** MPFR's gives +infinity for -0, where 1 / sqrt(-0) is -infinity. */
export const rsqrt = (x) => mpfr('div', 1, mpfr('sqrt', x));

export function powr(x, y) {
  if (!(x >= 0) || (y === 0 && (x === 0 || x === Infinity)) || (x === 1 && !Number.isFinite(y))) return NaN;
  return mpfr('pow', Math.abs(x), y);
}

export function rootn(x, n) {
  if (n === 0 || (x < 0 && n % 2 === 0)) return NaN;
  const magnitude = mpfr('pow', Math.abs(x), mpfr('div', 1, n));
  return n % 2 !== 0 && isNegative(x) ? mpfr('neg', magnitude) : magnitude;
}

/** Past 5000 every result has overflowed or underflowed, but MPFR's own range is still far off. */
export const ldexp = (x, n) => mpfr('mul', x, mpfr('exp2', Math.max(-5000, Math.min(n, 5000))));

const isOrdinary = (x) => Number.isFinite(x) && x !== 0;

export function ilogb(x) {
  const guess = Math.min(Math.floor(Math.log2(Math.abs(x))), 1023);
  return 2 ** guess > Math.abs(x) ? guess - 1 : guess;
}

export const logb = (x) => (isOrdinary(x) ? ilogb(x) : Math.log2(Math.abs(x)));
export const frexpExponent = (x) => (isOrdinary(x) ? ilogb(x) + 1 : 0);
export const frexp = (x) => ldexp(x, -frexpExponent(x));

export const modf = (x) => (Math.abs(x) === Infinity ? withSignOf(x, 0) : x % 1);

export function fract(x, { digits }) {
  if (!isOrdinary(x)) return modf(x);
  return mpfr('min', mpfr('sub', x, Math.floor(x)), 1 - 2 ** -digits);
}

export function remquoQuotient(x, y) {
  const quotient = mpfr('div', mpfr('sub', x, mpfr('remainder', x, y)), y);
  return toNumber(mpfr('fmod', quotient, 128)) || 0;
}

export const fmax = (x, y) => (Number.isNaN(x) || x < y ? y : x);
export const fmin = (x, y) => (Number.isNaN(x) || y < x ? y : x);
export const maxmag = (x, y) => (Math.abs(x) > Math.abs(y) ? x : Math.abs(y) > Math.abs(x) ? y : fmax(x, y));
export const minmag = (x, y) => (Math.abs(x) < Math.abs(y) ? x : Math.abs(y) < Math.abs(x) ? y : fmin(x, y));

export function nextafter(x, y, { array, digits }) {
  if (Number.isNaN(x) || Number.isNaN(y)) return NaN;
  if (x === y) return y;
  const cell = array.of(x === 0 ? withSignOf(y, 0) : x);
  const outwards = x === 0 || x < y === x > 0;
  if (digits === 24) new Int32Array(cell.buffer)[0] += outwards ? 1 : -1;
  else new BigInt64Array(cell.buffer)[0] += outwards ? 1n : -1n;
  return cell[0];
}
