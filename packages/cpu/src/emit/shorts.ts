// Arithmetic on bytes rarely needs 32 bits. Where ranges show that 16 do, a register holds eight lanes instead of four.
import type { Body, Load, Operation, Operator, Value } from '@sdk/compiler/ir';
import { ELEMENTS, forEachStatement } from '@sdk/compiler/ir';
import { absoluteOf, exponentOf, rangeOf } from '@sdk/compiler/passes';
import { type Expression, op } from '../wasm/expression.js';
import { type Gang, times, type Vector, words } from './gang.js';
import type { Progression } from './progressions.js';
import { INSTRUCTIONS } from './scalar-operations.js';
import { choose, type Operands } from './vector-operations.js';

/** The low bits of the result depend only on the low bits of the operands. */
const MODULAR: readonly Operator[] = ['add', 'subtract', 'multiply', 'and', 'or', 'xor', 'not', 'select'];
const ORDERED = /^(min.|max.|less.*igned$|equal|notEqual|shiftRight)/;

/** How to extend the values' low 16 bits, if one way restores them all. */
function signOfAll(values: readonly Value[]): 's' | 'u' | undefined {
  const within = (least: number, most: number) =>
    values.every((value) => value.type === 'bool' || (rangeOf(value)[0] >= least && rangeOf(value)[1] <= most));
  return within(-32768, 32767) ? 's' : within(0, 65535) ? 'u' : undefined;
}

/** Contiguous loads of narrow elements, and what is computed from them alone. */
export function findShorts(
  body: Body,
  varying: ReadonlySet<Value>,
  progressions: ReadonlyMap<Value, Progression>,
): Set<Value> {
  const shorts = new Set<Value>();
  const isShortLoad = ({ element, results, offset, space }: Load) =>
    ELEMENTS[element].size < 4 &&
    results.length === 1 &&
    space !== 'private' &&
    progressions.get(offset)?.stride === ELEMENTS[element].size;
  const isShort = (operation: Operation) => {
    const { operator, operands } = operation;
    if (
      !operands.every(
        (each) => (each.type === 'i32' || each.type === 'bool') && (shorts.has(each) || !varying.has(each)),
      )
    )
      return false;
    if (!varying.has(operation) || !signOfAll([operation])) return false;
    if (MODULAR.includes(operator)) return true;
    if (!ORDERED.test(operator) || !signOfAll(operands)) return false;
    if (!operator.startsWith('shift')) return true;
    const [least, most] = rangeOf(operands[1]!);
    return !varying.has(operands[1]!) && least >= 0 && most < 16;
  };
  forEachStatement(body, (statement) => {
    if (statement.kind === 'load' && isShortLoad(statement)) shorts.add(statement.results[0]!);
    else if (statement.kind === 'operation' && isShort(statement)) shorts.add(statement);
  });
  return shorts;
}

/** `source.vector` gives 16-bit lanes. */
export function shortOperation(operation: Operation, source: Operands): Expression[] {
  const { operator, operands } = operation;
  const each = (name: string, values = operands, ...extra: (Expression | number)[]) => {
    const vectors = values.map(source.vector);
    return vectors[0]!.map((_, index) => op(name, ...vectors.map((vector) => vector[index]!), ...extra));
  };
  // Extension keeps the unsigned order, and numbers that are not negative have only one.
  const sign = operator.endsWith('Unsigned') ? 'u' : signOfAll(operands);
  const [left, right] = operands as [Value, Value];
  const absolute = absoluteOf(operation);
  if (absolute && sign === 's') return each('i16x8.abs', [absolute]);
  if (operator === 'select') return choose(operation, source.vector(left), source);
  if (operator === 'multiply' && (exponentOf(right) ?? 16) < 16) return each('i16x8.shl', [left], exponentOf(right)!);
  if (operator.startsWith('shift')) return each(`i16x8.shr_${signOfAll([left])}`, [left], source.scalar(right));
  if (/^m(in|ax)/.test(operator)) return each(`i16x8.${operator.slice(0, 3)}_${sign}`);
  if (/^(and|or|xor|not)$/.test(operator)) return each(`v128.${operator}`);
  return each(`i16x8.${INSTRUCTIONS[operator]!.replace(/_.$/, `_${sign}`)}`);
}

export function widenShorts(value: Value, shorts: Vector): Expression[] {
  const sign = rangeOf(value)[0] >= 0 ? 'u' : 's';
  return shorts.flatMap((register) =>
    ['low', 'high'].map((half) => op(`i32x4.extend_${half}_i16x8_${sign}`, register)),
  );
}

/** The low 16 bits of each lane. Four lanes fill the low half of one register. */
export function narrowToShorts(gang: Gang, value: Value, vector: readonly Expression[]): Expression[] {
  const sign = signOfAll([value]);
  const low = (register: Expression) =>
    sign
      ? register
      : op(
          'v128.and',
          register,
          words(gang, () => 0xffff),
        );
  return inPairs(`i16x8.narrow_i32x4_${sign ?? 'u'}`, vector.map(low));
}

/** The low 8 bits of each 16-bit lane. */
export function narrowToBytes(gang: Gang, value: Value, shorts: readonly Expression[]): Expression[] {
  const [least, most] = rangeOf(value);
  const fits = least >= 0 && most <= 255;
  const low = (register: Expression) =>
    fits
      ? register
      : op(
          'v128.and',
          register,
          words(gang, () => 0x00ff00ff),
        );
  return inPairs('i8x16.narrow_i16x8_u', shorts.map(low));
}

const inPairs = (name: string, registers: readonly Expression[]) =>
  times(Math.ceil(registers.length / 2), (at) => op(name, registers[2 * at]!, registers[2 * at + 1] ?? registers[0]!));
