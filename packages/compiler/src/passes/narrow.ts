// `size_t` is 64 bits wide, but its values rarely are. These rules do such arithmetic in 32 bits where that is exact.
import type { Operator, Value, ValueType } from '../ir/index.js';
import type { Builder } from './builder.js';
import { match } from './fold.js';
import { fitsInt32 } from './intervals.js';
import { isNonNegative, rangeOf, rangeOfResult } from './ranges.js';

/** The low bits of the result depend only on the low bits of the operands. */
const MODULAR: ReadonlySet<Operator> = new Set(['add', 'subtract', 'multiply', 'and', 'or', 'xor', 'not']);
/** Sign extension keeps both the signed and the unsigned order. */
const ORDERED: ReadonlySet<Operator> = new Set([
  'equal',
  'notEqual',
  'lessSigned',
  'lessEqualSigned',
  'lessUnsigned',
  'lessEqualUnsigned',
  'minSigned',
  'maxSigned',
  'minUnsigned',
  'maxUnsigned',
]);
const WRAP_DEPTH = 4;

const isExtension = (value: Value) => Boolean(match(value, 'extendSigned') ?? match(value, 'extendUnsigned'));
const isSigned32 = (value: Value) => fitsInt32(rangeOf(value));
const isUnsigned32 = (value: Value) => isNonNegative(value) && rangeOf(value)[1] < 2 ** 32;

/** Whether wrapping the operands removes 64-bit work instead of doubling it. */
function wrapsCheaply(value: Value, depth: number): boolean {
  if (value.kind !== 'operation' || isExtension(value)) return true;
  return depth > 0 && MODULAR.has(value.operator) && value.operands.every((each) => wrapsCheaply(each, depth - 1));
}

export function narrow(builder: Builder, operator: Operator, type: ValueType, operands: Value[]): Value | undefined {
  const a = operands[0]!;
  const wrap = (value: Value) => (value.type === 'i64' ? builder.operation('wrap', 'i32', value) : value);
  const inInt32 = (narrowed: Operator, extension: Operator) =>
    type === 'i64'
      ? builder.operation(extension, type, builder.operation(narrowed, 'i32', ...operands.map(wrap)))
      : builder.operation(narrowed, type, ...operands.map(wrap));

  if (operator === 'extendUnsigned') return isNonNegative(a) ? builder.operation('extendSigned', type, a) : undefined;
  if (operands.at(-1)!.type !== 'i64') return undefined;
  if (operator === 'wrap') {
    if (a.kind !== 'operation') return undefined;
    if (isExtension(a)) return a.operands[0];
    return wrapsCheaply(a, WRAP_DEPTH) ? builder.operation(a.operator, type, ...a.operands.map(wrap)) : undefined;
  }

  const numbers = operator === 'select' ? operands.slice(1) : operands;
  const signed = numbers.every(isSigned32);
  const unsigned = numbers.every(isUnsigned32);
  if (ORDERED.has(operator) || operator === 'select' || operator === 'signedToFloat') {
    if (signed) return inInt32(operator, 'extendSigned');
    const twin = operator.replace('Signed', 'Unsigned').replace(/^signed/, 'unsigned') as Operator;
    return unsigned ? inInt32(twin, 'extendUnsigned') : undefined;
  }
  if (operator === 'divideUnsigned' || operator === 'remainderUnsigned')
    // A negative divisor is greater than such a dividend in either width.
    return unsigned || (signed && isNonNegative(a)) ? inInt32(operator, 'extendUnsigned') : undefined;
  if (operator === 'shiftRightUnsigned' || operator === 'shiftRightSigned')
    return unsigned && rangeOf(operands[1]!)[1] < 32 ? inInt32('shiftRightUnsigned', 'extendUnsigned') : undefined;
  const range = MODULAR.has(operator) && rangeOfResult(operator, type, operands);
  return range && fitsInt32(range) ? inInt32(operator, 'extendSigned') : undefined;
}
