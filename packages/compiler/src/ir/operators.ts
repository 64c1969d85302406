/** Every value is one scalar. Integers carry no sign: operators do. */
export type ValueType = 'bool' | 'i32' | 'i64' | 'f32' | 'f64';

export interface OperatorRule {
  readonly arity: 1 | 2 | 3;
  /** The types that its operands may have. They all share one, except as noted. */
  readonly operands: readonly ValueType[];
  /** `same` is the operands' type. A list means that the instruction names one of them. */
  readonly result: 'same' | readonly ValueType[];
  readonly commutative?: true;
}

const INTEGER = ['i32', 'i64'] as const;
const FLOAT = ['f32', 'f64'] as const;
const NUMBER = [...INTEGER, ...FLOAT] as const;
const BITS = ['bool', ...INTEGER] as const;

const unary = (operands: readonly ValueType[]): OperatorRule => ({ arity: 1, operands, result: 'same' });
const binary = (operands: readonly ValueType[]): OperatorRule => ({ arity: 2, operands, result: 'same' });
const symmetric = (operands: readonly ValueType[]): OperatorRule => ({ ...binary(operands), commutative: true });
const comparison = (operands: readonly ValueType[]): OperatorRule => ({ arity: 2, operands, result: ['bool'] });
const conversion = (from: readonly ValueType[], to: readonly ValueType[]): OperatorRule => ({
  arity: 1,
  operands: from,
  result: to,
});

/**
 * Operators are pure and total, so passes may move or drop them freely. Integers wrap. Floats follow IEEE 754 with
 * round-to-nearest-even and are never contracted.
 */
export const OPERATORS = {
  add: symmetric(NUMBER),
  subtract: binary(NUMBER),
  multiply: symmetric(NUMBER),
  divide: binary(FLOAT),
  /** `a * b + c`, rounded once. Only a target that `fuses` meets it, and it is never evaluated at compile time. */
  multiplyAdd: { arity: 3, operands: FLOAT, result: 'same' },
  /** A divisor of 0, or of -1 under the most negative dividend, is taken as 1. */
  divideSigned: binary(INTEGER),
  divideUnsigned: binary(INTEGER),
  remainderSigned: binary(INTEGER),
  remainderUnsigned: binary(INTEGER),

  and: symmetric(BITS),
  or: symmetric(BITS),
  xor: symmetric(BITS),
  not: unary(BITS),
  /** The count is taken modulo the width. */
  shiftLeft: binary(INTEGER),
  shiftRightSigned: binary(INTEGER),
  shiftRightUnsigned: binary(INTEGER),
  countLeadingZeros: unary(INTEGER),
  countOnes: unary(INTEGER),

  minSigned: symmetric(INTEGER),
  minUnsigned: symmetric(INTEGER),
  maxSigned: symmetric(INTEGER),
  maxUnsigned: symmetric(INTEGER),
  /** `b < a ? b : a`, so a NaN on either side gives `a`. */
  min: binary(FLOAT),
  /** `a < b ? b : a`, so a NaN on either side gives `a`. */
  max: binary(FLOAT),

  negate: unary(FLOAT),
  abs: unary(FLOAT),
  sqrt: unary(FLOAT),
  floor: unary(FLOAT),
  ceil: unary(FLOAT),
  trunc: unary(FLOAT),
  /** Ties go to even. */
  nearest: unary(FLOAT),

  equal: { ...comparison(NUMBER), commutative: true },
  notEqual: { ...comparison(NUMBER), commutative: true },
  less: comparison(FLOAT),
  lessEqual: comparison(FLOAT),
  lessSigned: comparison(INTEGER),
  lessUnsigned: comparison(INTEGER),
  lessEqualSigned: comparison(INTEGER),
  lessEqualUnsigned: comparison(INTEGER),

  /** `condition ? a : b`. The first operand is a `bool`. */
  select: { arity: 3, operands: ['bool', ...NUMBER], result: 'same' },

  extendSigned: conversion(['i32'], ['i64']),
  extendUnsigned: conversion(['i32'], ['i64']),
  wrap: conversion(['i64'], ['i32']),
  signedToFloat: conversion(INTEGER, FLOAT),
  unsignedToFloat: conversion(INTEGER, FLOAT),
  /** Rounds towards zero and saturates. NaN gives 0. */
  floatToSigned: conversion(FLOAT, INTEGER),
  floatToUnsigned: conversion(FLOAT, INTEGER),
  floatToFloat: conversion(FLOAT, FLOAT),
  /** Between the integer and the float of one width. */
  bitcast: conversion(NUMBER, NUMBER),

  /**
   * An `i32` root and an `i64` offset as the 64 bits that are stored, compared and cast: `(root << 48) + offset`.
   * The null pointer is root 0 and offset 0.
   */
  packPointer: { arity: 2, operands: INTEGER, result: ['i64'] },
  /** The inverses of `packPointer`, for offsets within ±2^47. */
  pointerRoot: conversion(['i64'], ['i32']),
  pointerOffset: conversion(['i64'], ['i64']),
} as const satisfies Record<string, OperatorRule>;

export type Operator = keyof typeof OPERATORS;
