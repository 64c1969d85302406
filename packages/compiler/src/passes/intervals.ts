// Arithmetic on ranges. It imports no code, so that a runtime can use it without loading the compiler.
import type { Operator, Range, ValueType } from '../ir/index.js';

const INT32: Range = [-(2 ** 31), 2 ** 31 - 1];
const INT64: Range = [-Infinity, Infinity];
/** Bounds up to here are exact as numbers. */
export const EXACT = 2 ** 52;

/** An `i64` of which nothing is known spans both infinities. */
export const rangeOfType = (type: ValueType): Range => (type === 'i32' ? INT32 : INT64);

export function fitsInt32([low, high]: Range): boolean {
  return low >= INT32[0] && high <= INT32[1];
}

/** From the ranges of an operation's last two operands, or of its only one twice. Absent if the result may wrap. */
export function applyToRanges(operator: Operator, type: ValueType, a: Range, b: Range): Range | undefined {
  if (type !== 'i32' && type !== 'i64') return undefined;
  const range = unwrapped(operator, type === 'i32' ? 32 : 64, a, b);
  if (!range) return undefined;
  return (type === 'i32' ? fitsInt32(range) : range[0] >= -EXACT && range[1] <= EXACT) ? range : undefined;
}

function unwrapped(operator: Operator, width: number, a: Range, b: Range): Range | undefined {
  const [aLow, aHigh] = a;
  const [bLow, bHigh] = b;
  const natural = aLow >= 0 && bLow >= 0;
  const shift = bLow === bHigh && bLow >= 0 && bLow < width ? 2 ** bLow : undefined;
  switch (operator) {
    case 'add':
      return [aLow + bLow, aHigh + bHigh];
    case 'subtract':
      return [aLow - bHigh, aHigh - bLow];
    case 'multiply': {
      const corners = [aLow * bLow, aLow * bHigh, aHigh * bLow, aHigh * bHigh];
      return [Math.min(...corners), Math.max(...corners)];
    }
    case 'and':
    case 'minUnsigned':
      return [0, Math.min(aLow >= 0 ? aHigh : Infinity, bLow >= 0 ? bHigh : Infinity)];
    case 'or':
    case 'xor':
      return natural && aHigh + bHigh < Infinity ? [0, 2 ** Math.max(aHigh, bHigh).toString(2).length - 1] : undefined;
    case 'shiftLeft':
      return natural && bHigh < width ? [aLow * 2 ** bLow, aHigh * 2 ** bHigh] : undefined;
    case 'shiftRightUnsigned':
    case 'shiftRightSigned':
      if (operator === 'shiftRightUnsigned' && aLow < 0) return shift ? [0, 2 ** width / shift - 1] : undefined;
      return shift ? [Math.floor(aLow / shift), Math.floor(aHigh / shift)] : [Math.min(aLow, 0), Math.max(aHigh, 0)];
    case 'divideSigned':
    case 'divideUnsigned':
      if (!natural) return operator === 'divideUnsigned' && aLow >= 0 ? [0, aHigh] : undefined;
      return [Math.floor(aLow / Math.max(bHigh, 1)), Math.floor(aHigh / Math.max(bLow, 1))];
    case 'remainderUnsigned':
      return [0, Math.min(aLow >= 0 ? aHigh : Infinity, bLow >= 0 ? Math.max(bHigh - 1, 0) : Infinity)];
    case 'remainderSigned': {
      const most = Math.max(-bLow, bHigh, 1) - 1;
      return [aLow >= 0 ? 0 : -most, Math.min(most, Math.max(aHigh, 0))];
    }
    case 'minSigned':
      return [Math.min(aLow, bLow), Math.min(aHigh, bHigh)];
    case 'maxUnsigned':
    case 'maxSigned':
      return natural || operator === 'maxSigned' ? [Math.max(aLow, bLow), Math.max(aHigh, bHigh)] : undefined;
    case 'select':
      return [Math.min(aLow, bLow), Math.max(aHigh, bHigh)];
    case 'countLeadingZeros':
    case 'countOnes':
      return [0, width];
    case 'extendUnsigned':
      return aLow >= 0 ? a : [0, 2 ** 32 - 1];
    case 'extendSigned':
    case 'wrap':
      return a;
    default:
      return undefined;
  }
}
