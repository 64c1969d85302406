// What is known of an integer's size. Ranges hold on every path, so they stay true when code moves.
import type { Element, MemoryAccess, Operator, Range, Value, ValueType } from '../ir/index.js';
import { ELEMENTS } from '../ir/index.js';

const INT32: Range = [-(2 ** 31), 2 ** 31 - 1];
const EXACT = 2 ** 52;

export const ELEMENT_RANGES: Partial<Record<Element, Range>> = {
  i8: [-128, 127],
  u8: [0, 255],
  i16: [-32768, 32767],
  u16: [0, 65535],
};

/** An `i64` of which nothing is known spans both infinities. */
export function rangeOf(value: Value): Range {
  if (value.kind === 'constant') {
    const number = Number(value.bits);
    if (Math.abs(number) <= EXACT) return [number, number];
  } else if ('range' in value && value.range) return value.range;
  return value.type === 'i32' ? INT32 : [-Infinity, Infinity];
}

export function fitsInt32([low, high]: Range): boolean {
  return low >= INT32[0] && high <= INT32[1];
}

export function isNonNegative(value: Value): boolean {
  return rangeOf(value)[0] >= 0;
}

/** The bytes that one work-item's access covers. */
export function spanOf(access: MemoryAccess): number {
  const count = access.kind === 'store' ? access.values.length : access.results.length;
  return count * ELEMENTS[access.element].size;
}

/** Whether the access lies inside its object whatever the launch. */
export function isInBounds(access: MemoryAccess): boolean {
  const { root } = access;
  if (root.kind !== 'root' || root.object.kind === 'parameter') return false;
  const [low, high] = rangeOf(access.offset);
  return low >= 0 && high + spanOf(access) <= root.object.size;
}

/** The range of an operation's result, unless it may wrap or nothing is known. */
export function rangeOfResult(operator: Operator, type: ValueType, operands: readonly Value[]): Range | undefined {
  if (type !== 'i32' && type !== 'i64') return undefined;
  const a = rangeOf(operands.at(operands.length === 1 ? -1 : -2)!);
  const range = unwrapped(operator, type === 'i32' ? 32 : 64, a, rangeOf(operands.at(-1)!));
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
      return natural ? [0, 2 ** Math.max(aHigh, bHigh).toString(2).length - 1] : undefined;
    case 'shiftRightUnsigned':
    case 'shiftRightSigned':
      if (operator === 'shiftRightUnsigned' && aLow < 0) return shift ? [0, 2 ** width / shift - 1] : undefined;
      return shift ? [Math.floor(aLow / shift), Math.floor(aHigh / shift)] : [Math.min(aLow, 0), Math.max(aHigh, 0)];
    case 'divideSigned':
    case 'divideUnsigned':
      return natural ? [0, Math.floor(aHigh / Math.max(bLow, 1))] : undefined;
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
