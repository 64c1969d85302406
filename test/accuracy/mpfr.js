// The independent reference: MPFR, compiled to WebAssembly.
import gmp from 'gmp-wasm';

const { binding } = await gmp.init();
const NEAREST = 0;
const TOWARDS_ZERO = 1;
const AWAY_FROM_ZERO = 4;
/** Enough for the exact result of any sum or product of doubles. */
const EXACT_BITS = 4400;
const WORKING_BITS = 128;

const registers = [];
let used = 0;
let bits = WORKING_BITS;

function allocate(precision) {
  if (used === registers.length) {
    registers.push({ pointer: binding.mpfr_t() });
    binding.mpfr_init(registers[used].pointer);
  }
  binding.mpfr_set_prec(registers[used].pointer, precision);
  return registers[used++];
}

function pointerTo(value) {
  if (typeof value !== 'number') return value.pointer;
  const { pointer } = allocate(53);
  binding.mpfr_set_d(pointer, value, NEAREST);
  return pointer;
}

/** Applies `mpfr_<name>` to numbers or earlier results. A result lasts until the next `evaluate`. */
export function mpfr(name, ...operands) {
  const result = allocate(bits);
  binding[`mpfr_${name}`](result.pointer, ...operands.map(pointerTo), NEAREST);
  return result;
}

export const toNumber = (value) => binding.mpfr_get_d(pointerTo(value), NEAREST);

/** Runs a reference that is written with `mpfr`, without any rounding of sums and products if `exact`. */
export function evaluate(reference, operands, exact) {
  used = 0;
  bits = exact ? EXACT_BITS : WORKING_BITS;
  return reference(...operands);
}

/**
 * The distance from `actual` to the true value, in ulps as section 7.4 defines them, and rounded up. Zeros,
 * infinities and NaN allow no error, so missing one is infinitely wrong. So is an odd result of a tie, if `exact`.
 */
export function ulpError(actual, value, { digits, leastExponent, greatestExponent }, exact) {
  const pointer = pointerTo(value);
  const rounded = toNumber(value);
  if (!binding.mpfr_regular_p(pointer)) return Object.is(actual, rounded) ? 0 : Infinity;
  if (Number.isNaN(actual)) return Infinity;

  const exponent = binding.mpfr_get_exp(pointer) - 1;
  const overflowed = !Number.isFinite(actual);
  if (overflowed && exponent > greatestExponent) return Math.sign(actual) === Math.sign(rounded) ? 0 : Infinity;
  // Infinity counts as the number after the largest.
  const measured = overflowed ? mpfr('mul', Math.sign(actual) * 2 ** greatestExponent, 2) : actual;
  const scale = digits - 1 - Math.max(exponent, leastExponent);
  const inUlps = (number, rounding) => {
    const { pointer: scaled } = allocate(bits);
    binding.mpfr_mul_2si(scaled, pointerTo(number), scale, NEAREST);
    return Math.abs(binding.mpfr_get_d(scaled, rounding));
  };
  const difference = mpfr('sub', measured, value);
  const error = inUlps(difference, AWAY_FROM_ZERO);
  const tie = exact && error === 0.5 && inUlps(difference, TOWARDS_ZERO) === 0.5;
  return tie && inUlps(measured, NEAREST) % 2 === 1 ? Infinity : error;
}
