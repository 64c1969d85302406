// What is known of an integer's size. Ranges hold on every path, so they stay true when code moves.
import type { Element, MemoryAccess, Operation, Operator, Range, Value, ValueType } from '../ir/index.js';
import { ELEMENTS } from '../ir/index.js';
import { applyToRanges, EXACT, rangeOfType } from './intervals.js';

export const ELEMENT_RANGES: Partial<Record<Element, Range>> = {
  i8: [-128, 127],
  u8: [0, 255],
  i16: [-32768, 32767],
  u16: [0, 65535],
};

export function rangeOf(value: Value): Range {
  if (value.kind === 'constant') {
    const number = Number(value.bits);
    if (Math.abs(number) <= EXACT) return [number, number];
  } else if ('range' in value && value.range) return value.range;
  return rangeOfType(value.type);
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

/** `x`, if the operation is the greater of `-x` and `x`. */
export function absoluteOf({ operator, operands }: Pick<Operation, 'operator' | 'operands'>): Value | undefined {
  const [negated, x] = operands;
  if (operator !== 'maxSigned' || negated?.kind !== 'operation' || negated.operator !== 'subtract') return undefined;
  const [zero, same] = negated.operands;
  return zero?.kind === 'constant' && !zero.bits && same === x ? x : undefined;
}

/** The range of an operation's result, unless it may wrap or nothing is known. */
export function rangeOfResult(operator: Operator, type: ValueType, operands: readonly Value[]): Range | undefined {
  const a = rangeOf(operands.at(operands.length === 1 ? -1 : -2)!);
  const absolute = absoluteOf({ operator, operands });
  const [low, high] = absolute ? rangeOf(absolute) : a;
  if (absolute && low > -(2 ** 31) && high < 2 ** 31) return [0, Math.max(-low, high)];
  return applyToRanges(operator, type, a, rangeOf(operands.at(-1)!));
}
