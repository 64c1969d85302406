// The cheap forms of lazy values: a progression as its first lane and stride, and a condition as a bit for each lane.
import type { Operation, Value } from '@sdk/compiler/ir';
import { rangeOf } from '@sdk/compiler/passes';
import { type Expression, i32, i64, type Local, op, select, typed } from '../wasm/expression.js';
import type { Gang, Linear } from './gang.js';
import { packBits, packShortBits } from './masks.js';
import { scalarOperation, signOf } from './scalar-operations.js';
import { queryOf, scalarOf, shortsOf, vectorOf } from './values.js';

/** `value` is uniform or a progression. */
export function linearOf(gang: Gang, value: Value): Linear {
  if (!gang.shapes.varying.has(value)) return { first: scalarOf(gang, value), stride: 0, doubts: [] };
  if (value.kind === 'query') return { first: queryOf(gang, value), stride: 1, doubts: [] };
  return gang.code.memo(gang.forms.linear, value, () => makeLinear(gang, value as Operation));
}

/** The last lane's distance from the first. */
export function reachOf({ lanes }: Gang, { first, stride }: Linear): Expression {
  if (typeof stride !== 'number') return typed('mul', stride, lanes - 1);
  return (first.type === 'i64' ? i64 : i32)(stride * (lanes - 1));
}

const lastOf = (gang: Gang, linear: Linear) =>
  linear.stride === 0 ? linear.first : typed('add', linear.first, reachOf(gang, linear));

function makeLinear(gang: Gang, operation: Operation): Linear {
  const { code } = gang;
  const { operator, type } = operation;
  const stride = gang.shapes.progressions.get(operation)!.stride;
  if (operator === 'select') return selectLinear(gang, operation, stride!);
  const operands = operation.operands.map((operand) => linearOf(gang, operand));
  const firsts = operands.map(({ first }) => first);
  const doubts = new Set(operands.flatMap((operand) => operand.doubts));
  if (operands.some((operand) => operand.stride !== 0))
    for (const doubt of doubtsOf(gang, operation, operands, stride)) doubts.add(doubt);
  const first = code.let(scalarOperation(operation, firsts));
  if (stride !== undefined) return { first, stride, doubts: [...doubts] };

  // Only additive operators and changes of width have a stride that is not a constant. It follows the same rule.
  const from = operation.operands[0]!.type === 'i64' ? i64 : i32;
  const strides = operands.map((operand) => {
    if (operator === 'multiply' && operand.stride === 0) return operand.first;
    return typeof operand.stride === 'number' ? from(operand.stride) : operand.stride;
  });
  const rule = operator === 'extendUnsigned' ? { ...operation, type, operator: 'extendSigned' as const } : operation;
  return { first, stride: code.let(scalarOperation(rule, strides)), doubts: [...doubts] };
}

/** What would make the operation break its operands' progression. */
function doubtsOf(gang: Gang, operation: Operation, operands: Linear[], stride: number | undefined): Expression[] {
  const { operator } = operation;
  const index = operands[0]!.stride === 0 ? 1 : 0;
  const moving = operands[index]!;
  const fixed = operands[1 - index]?.first as Expression;
  const sign = signOf(operator);
  const wraps = () => wrapping(gang, operation.operands[index]!, moving, sign);
  const ends = () => [moving.first, lastOf(gang, moving)] as const;
  switch (operator) {
    case 'extendSigned':
    case 'extendUnsigned':
      return wraps();
    case 'minSigned':
    case 'minUnsigned':
    case 'maxSigned':
    case 'maxUnsigned': {
      const isMin = operator.startsWith('min');
      const nearest = ends()[Number(isMin === stride! > 0)]!;
      return [...wraps(), typed(`${isMin ? 'gt' : 'lt'}_${sign}`, nearest, fixed)];
    }
    case 'and':
    case 'or':
    case 'xor': {
      // The bits that differ among lanes must all lie in the low run that the operator passes, or that it overrides.
      const passed = operator === 'and' ? fixed : op('i32.xor', fixed, -1);
      const run = gang.code.let(stride === 0 ? op('i32.xor', passed, -1) : passed);
      const low = op('i32.and', run, op('i32.sub', -2, run));
      return [op('i32.gt_u', op('i32.xor', ...ends()), low)];
    }
    case 'shiftRightSigned':
    case 'shiftRightUnsigned':
      return [op('i32.shr_u', op('i32.xor', ...ends()), fixed)];
    case 'divideSigned':
    case 'divideUnsigned':
    case 'remainderSigned':
    case 'remainderUnsigned': {
      const remainder = scalarOperation({ ...operation, operator: 'remainderUnsigned' }, [moving.first, fixed]);
      const negative = op('i32.lt_s', op('i32.or', op('i32.or', ...ends()), fixed), 0);
      return [negative, op('i32.ge_u', op('i32.add', remainder, reachOf(gang, moving)), fixed)];
    }
    default:
      return [];
  }
}

function selectLinear(gang: Gang, { operands }: Operation, stride: number): Linear {
  const bits = bitsOf(gang, operands[0]!);
  const [a, b] = [linearOf(gang, operands[1]!), linearOf(gang, operands[2]!)];
  const notAll = op('i32.ne', bits, gang.full);
  const notNone = op('i32.ne', bits, 0);
  if (a.stride !== stride) return { ...b, doubts: [...b.doubts, notNone] };
  if (b.stride !== stride) return { ...a, doubts: [...a.doubts, notAll] };
  const doubts = [...new Set([...a.doubts, ...b.doubts]), op('i32.and', notAll, notNone)];
  return { first: gang.code.let(select(bits, a.first, b.first)), stride, doubts };
}

/** Whether the lanes pass from the greatest number to the least, read with this sign. */
function wrapping(gang: Gang, value: Value, linear: Linear, sign: string): Expression[] {
  const { first, stride } = linear;
  if (stride === 0) return [];
  if (typeof stride !== 'number') {
    const wide = (narrow: Expression) => op(`i64.extend_i32_${sign}`, narrow);
    const reach = op('i64.mul', op('i64.extend_i32_s', stride), gang.lanes - 1);
    return [op('i64.ne', op('i64.add', wide(first), reach), wide(lastOf(gang, linear)))];
  }
  const [low, high] = rangeOf(value);
  const reach = stride * (gang.lanes - 1);
  if (high - low + Math.abs(reach) < 2 ** 32 && (sign === 's' || low >= 0)) return [];
  const wide = first.type === 'i64';
  const least = sign === 's' ? -(1n << (wide ? 63n : 31n)) : 0n;
  const bound = least - BigInt(reach) - (stride > 0 ? 1n : 0n);
  const limit = wide ? i64(bound) : i32(Number(BigInt.asIntN(32, bound)));
  return [typed(`${stride > 0 ? 'gt' : 'lt'}_${sign}`, first, limit)];
}

/** A bit for each lane where the condition holds, active or not. */
export function bitsOf(gang: Gang, condition: Value): Local {
  const { code, forms, shapes } = gang;
  return code.memo(forms.bits, condition, () => {
    if (!shapes.varying.has(condition)) return code.let(select(scalarOf(gang, condition), gang.full, 0));
    if (shapes.shorts.has(condition)) return code.let(packShortBits(shortsOf(gang, condition)));
    const lazy = condition.kind === 'operation' && shapes.lazy.has(condition);
    return code.let((lazy && lazyBits(gang, condition)) || packBits(vectorOf(gang, condition)));
  });
}

function lazyBits(gang: Gang, condition: Operation): Expression | undefined {
  const { operator, operands } = condition;
  if (operator === 'not') return op('i32.xor', bitsOf(gang, operands[0]!), gang.full);
  if (operator === 'and' || operator === 'or' || operator === 'xor')
    return op(`i32.${operator}`, ...operands.map((operand) => bitsOf(gang, operand)));
  const spaced = (value: Value) => !gang.shapes.varying.has(value) || gang.shapes.progressions.get(value)?.likely;
  if (!operator.startsWith('less') || !operands.every(spaced)) return undefined;
  const sides = operands.map((operand) => linearOf(gang, operand));
  if (sides.some(({ stride }) => typeof stride !== 'number')) return undefined;

  // The order of two progressions changes at most once, so if both ends agree then all lanes do.
  const { code } = gang;
  const bits = code.local('i32');
  const atFirst = code.let(
    scalarOperation(
      condition,
      sides.map(({ first }) => first),
    ),
  );
  const atLast = scalarOperation(
    condition,
    sides.map((side) => lastOf(gang, side)),
  );
  const doubts = sides.flatMap((side, index) => [
    ...side.doubts,
    ...wrapping(gang, operands[index]!, side, signOf(operator)),
  ]);
  attempt(
    gang,
    [...doubts, op('i32.ne', atFirst, atLast)],
    () => code.set(bits, op('i32.and', op('i32.sub', 0, atFirst), gang.full)),
    () => code.set(bits, packBits(vectorOf(gang, condition))),
  );
  return bits;
}

/** Runs `fast` if none of `doubts` is true, and `general` otherwise. */
export function attempt({ code }: Gang, doubts: readonly Expression[], fast: () => void, general: () => void): void {
  if (doubts.length === 0) {
    fast();
    return;
  }
  code.block((done) => {
    code.block((failed) => {
      for (const doubt of doubts) code.branch(failed, doubt);
      fast();
      code.branch(done);
    });
    general();
  });
}
