import { constant, numberOf } from './constants.js';
import type { Constant } from './nodes.js';
import type { Operator, ValueType } from './operators.js';

/** What an operator gives for constant operands. This is the definition that every backend must match. */
export function evaluate(operator: Operator, type: ValueType, operands: readonly Constant[]): Constant {
  const a = operands[0]!;
  const b = operands[1] ?? a;
  if (operator === 'select') return a.bits ? b : operands[2]!;
  if (operator === 'bitcast') return { kind: 'constant', type, bits: a.bits };
  if (a.type === 'f32' || a.type === 'f64') return evaluateFloat(operator, type, a, b);
  if (a.type === 'bool' && operator === 'not') return constant('bool', !a.bits);
  return constant(type, evaluateInteger(operator, type, a.type === 'i64' ? 64 : 32, BigInt(a.bits), BigInt(b.bits)));
}

function evaluateFloat(operator: Operator, type: ValueType, left: Constant, right: Constant): Constant {
  const a = numberOf(left);
  const b = numberOf(right);
  switch (operator) {
    case 'negate':
    case 'abs': {
      const single = type === 'f32';
      const sign = 1n << (single ? 31n : 63n);
      const bits = operator === 'abs' ? BigInt(left.bits) & (sign - 1n) : BigInt(left.bits) ^ sign;
      return { ...constant(single ? 'i32' : 'i64', bits), type };
    }
    case 'min':
      return b < a ? right : left;
    case 'max':
      return a < b ? right : left;
    case 'floatToSigned':
    case 'floatToUnsigned':
      return constant(type, saturate(a, type === 'i64' ? 64 : 32, operator === 'floatToSigned'));
    default:
      // A double holds a float's sum, product, quotient or root closely enough that rounding twice is exact.
      return constant(type, FLOAT_FUNCTIONS[operator]!(a, b));
  }
}

const FLOAT_FUNCTIONS: Partial<Record<Operator, (a: number, b: number) => number | boolean>> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  sqrt: Math.sqrt,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  nearest: (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
  floatToFloat: (a) => a,
  equal: (a, b) => a === b,
  notEqual: (a, b) => a !== b,
  less: (a, b) => a < b,
  lessEqual: (a, b) => a <= b,
};

function saturate(value: number, width: number, signed: boolean): bigint {
  const limit = 2 ** (signed ? width - 1 : width);
  if (Number.isNaN(value)) return 0n;
  if (value >= limit) return BigInt(limit) - 1n;
  return BigInt(Math.trunc(Math.max(value, signed ? -limit : 0)));
}

function evaluateInteger(
  operator: Operator,
  type: ValueType,
  width: number,
  a: bigint,
  b: bigint,
): bigint | number | boolean {
  const unsignedA = BigInt.asUintN(width, a);
  const unsignedB = BigInt.asUintN(width, b);
  const count = b & BigInt(width - 1);
  switch (operator) {
    case 'add':
      return a + b;
    case 'subtract':
      return a - b;
    case 'multiply':
      return a * b;
    case 'divideSigned':
      return a / (b || 1n);
    case 'divideUnsigned':
      return unsignedA / (unsignedB || 1n);
    case 'remainderSigned':
      return a % (b || 1n);
    case 'remainderUnsigned':
      return unsignedA % (unsignedB || 1n);
    case 'and':
      return a & b;
    case 'or':
      return a | b;
    case 'xor':
      return a ^ b;
    case 'not':
      return ~a;
    case 'shiftLeft':
      return a << count;
    case 'shiftRightSigned':
      return a >> count;
    case 'shiftRightUnsigned':
      return unsignedA >> count;
    case 'countLeadingZeros':
      return a === 0n ? width : width - unsignedA.toString(2).length;
    case 'countOnes':
      return unsignedA.toString(2).replaceAll('0', '').length;
    case 'minSigned':
      return a < b ? a : b;
    case 'maxSigned':
      return a < b ? b : a;
    case 'minUnsigned':
      return unsignedA < unsignedB ? a : b;
    case 'maxUnsigned':
      return unsignedA < unsignedB ? b : a;
    case 'equal':
      return a === b;
    case 'notEqual':
      return a !== b;
    case 'lessSigned':
      return a < b;
    case 'lessEqualSigned':
      return a <= b;
    case 'lessUnsigned':
      return unsignedA < unsignedB;
    case 'lessEqualUnsigned':
      return unsignedA <= unsignedB;
    case 'extendSigned':
    case 'wrap':
      return a;
    case 'extendUnsigned':
      return unsignedA;
    case 'signedToFloat':
      return toFloat(a, type);
    case 'unsignedToFloat':
      return toFloat(unsignedA, type);
    case 'packPointer':
      return (a << 48n) + b;
    case 'pointerRoot':
      return BigInt.asUintN(16, (a + (1n << 47n)) >> 48n);
    case 'pointerOffset':
      return BigInt.asIntN(48, a);
    default:
      throw new Error(`${operator} does not take integers`);
  }
}

/** Bits that a double would round away are folded into one sticky bit, so that a float is rounded only once. */
function toFloat(value: bigint, type: ValueType): number {
  if (value < 0n) return -toFloat(-value, type);
  if (type === 'f64' || value < 1n << 53n || (value & 0x7ffn) === 0n) return Number(value);
  return Number((value & ~0x7ffn) | 0x800n);
}
