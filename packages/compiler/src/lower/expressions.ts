import type { Binary, Expression } from '../check/tree.js';
import { elementOf, isAggregate, type Numeric, VOID } from '../check/types.js';
import { constant, type Operator, type Value } from '../ir/index.js';
import { FALSE, TRUE } from './builder.js';
import { lowerCall } from './calls.js';
import type { Frame } from './frame.js';
import { lowerIntrinsic } from './intrinsics.js';
import { type Address, copy, scale } from './memory.js';
import { addressOf, evaluateInto, placeOf, read, write } from './places.js';
import { lowerPrint } from './print.js';
import {
  convertValues,
  flushSubnormal,
  fromTruth,
  narrow,
  packPointer,
  reinterpretValues,
  valueType,
  valueTypes,
} from './values.js';

type Node<Kind> = Expression & { readonly kind: Kind };

/** These keep a narrow integer within its range. */
const NEVER_WIDEN = new Set<Operator>(['and', 'or', 'xor', 'shiftRightSigned', 'shiftRightUnsigned']);

export function lowerValues(frame: Frame, expression: Expression): readonly Value[] {
  const { builder } = frame;
  const { type } = expression;
  switch (expression.kind) {
    case 'constant':
      return [constant(valueType(type), expression.value)];
    case 'variable':
    case 'literal':
    case 'dereference':
    case 'member':
    case 'element':
    case 'swizzle':
      return read(frame, placeOf(frame, expression), type);
    case 'held':
      return frame.held.get(expression)!;
    case 'address': {
      const { root, offset } = addressOf(frame, expression.operand);
      return [root, offset];
    }
    case 'advance': {
      const [root, offset] = lowerValues(frame, expression.pointer) as [Value, Value];
      return [root, builder.combine('add', offset, scale(builder, frame.scalar(expression.index), expression.stride))];
    }
    case 'byteOffset':
      return lowerValues(frame, expression.operand).slice(1);
    case 'convert':
      if (type !== VOID)
        return convertValues(builder, lowerValues(frame, expression.operand), expression.operand.type, type);
      discard(frame, expression.operand);
      return [];
    case 'reinterpret':
      return reinterpretValues(
        builder,
        lowerValues(frame, expression.operand),
        expression.operand.type as Numeric,
        type as Numeric,
      );
    case 'vector':
      return expression.operands.flatMap((part) => lowerValues(frame, part));
    case 'unary':
      return lowerValues(frame, expression.operand).map((value) =>
        narrow(builder, builder.apply(expression.operator, value.type, value), elementOf(type as Numeric)),
      );
    case 'binary':
      return lowerBinary(frame, expression);
    case 'compare':
      return lowerComparison(frame, expression).map((truth) =>
        fromTruth(builder, truth, valueType(type), type.kind === 'vector' ? -1 : 1),
      );
    case 'not':
    case 'and':
    case 'or':
      return [fromTruth(builder, lowerCondition(frame, expression), 'i32')];
    case 'conditional':
      return lowerConditional(frame, expression);
    case 'assign': {
      const values = lowerValues(frame, expression.value);
      write(frame, placeOf(frame, expression.target), type, values, frame.position(expression.at));
      return values;
    }
    case 'update':
      return lowerUpdate(frame, expression);
    case 'comma':
    case 'statements': {
      const last = lowerLeading(frame, expression);
      return last ? lowerValues(frame, last) : [];
    }
    case 'call':
      return lowerCall(frame, expression);
    case 'print':
      return lowerPrint(frame, expression);
    default:
      return lowerIntrinsic(frame, expression);
  }
}

export function lowerAggregate(frame: Frame, expression: Expression): Address {
  if (expression.kind === 'comma' || expression.kind === 'statements')
    return addressOf(frame, lowerLeading(frame, expression)!);
  if (expression.kind === 'assign') {
    const source = addressOf(frame, expression.value);
    const target = addressOf(frame, expression.target);
    copy(frame.builder, target, source, expression.type);
    return target;
  }
  const result = frame.allocate('a temporary', expression.type, expression.at);
  if (expression.kind === 'call') lowerCall(frame, expression, result);
  else {
    const { condition, whenTrue, whenFalse } = expression as Node<'conditional'>;
    const arm = (value: Expression) => () => evaluateInto(frame, result, value);
    frame.builder.branch(lowerCondition(frame, condition), arm(whenTrue), arm(whenFalse), result.at);
  }
  return result;
}

/** Evaluates an expression for its effects. */
export function discard(frame: Frame, expression: Expression): void {
  if (isAggregate(expression.type)) addressOf(frame, expression);
  else lowerValues(frame, expression);
}

/** Gives a `bool`. */
export function lowerCondition(frame: Frame, expression: Expression): Value {
  const { builder } = frame;
  if (expression.kind === 'compare') return lowerComparison(frame, expression)[0]!;
  if (expression.kind === 'not') return builder.apply('not', 'bool', lowerCondition(frame, expression.operand));
  if (expression.kind === 'and' || expression.kind === 'or') {
    const [first, ...rest] = expression.operands;
    return rest.reduce(
      (truth, operand) => {
        const next = () => [lowerCondition(frame, operand)];
        const [whenTrue, whenFalse] = expression.kind === 'and' ? [next, () => [FALSE]] : [() => [TRUE], next];
        return builder.choose(truth, ['bool'], whenTrue, whenFalse, frame.position(operand.at))[0]!;
      },
      lowerCondition(frame, first!),
    );
  }
  const values = lowerValues(frame, expression);
  if (expression.type.kind !== 'pointer') return builder.compare('notEqual', values[0]!, 0);
  return builder.compare('notEqual', packPointer(builder, values), 0);
}

/** Runs all but the part that gives the value, and returns that part. */
function lowerLeading(
  frame: Frame,
  expression: Node<'comma' | 'statements' | 'vector' | 'and' | 'or'>,
): Expression | undefined {
  if (expression.kind === 'statements') {
    frame.rules.block(expression.body);
    return expression.result;
  }
  for (const operand of expression.operands.slice(0, -1)) discard(frame, operand);
  return expression.operands.at(-1);
}

/** Walks the left operands in a loop, since a long sum nests to the left. */
function lowerBinary(frame: Frame, outermost: Binary): readonly Value[] {
  const chain = [outermost];
  for (let inner = outermost.left; inner.kind === 'binary'; inner = inner.left) chain.push(inner);
  return chain.reduceRight(
    (lefts, { operator, right, type, flushes }) => {
      const rights = lowerValues(frame, right);
      return lefts.map((left, index) => {
        const result = frame.builder.combine(operator, left, rights[index]!);
        if (flushes) return flushSubnormal(frame.builder, result);
        const element = elementOf(type as Numeric);
        return NEVER_WIDEN.has(operator) ? result : narrow(frame.builder, result, element);
      });
    },
    lowerValues(frame, chain.at(-1)!.left),
  );
}

function lowerComparison(frame: Frame, { operator, swapped, left, right }: Node<'compare'>): Value[] {
  const sides = [lowerValues(frame, left), lowerValues(frame, right)];
  if (swapped) sides.reverse();
  return sides[0]!.map((value, index) => frame.builder.compare(operator, value, sides[1]![index]!));
}

function lowerConditional(
  frame: Frame,
  { condition, whenTrue, whenFalse, type, at }: Node<'conditional'>,
): readonly Value[] {
  const { builder } = frame;
  const arm = (value: Expression) => () => lowerValues(frame, value);
  if (condition.type.kind !== 'vector')
    return builder.choose(
      lowerCondition(frame, condition),
      valueTypes(type),
      arm(whenTrue),
      arm(whenFalse),
      frame.position(at),
    );
  const { element } = condition.type;
  const topBitSet = (value: Value) =>
    builder.compare('lessSigned', narrow(builder, value, { ...element, family: 'signed' }), 0);
  const truths =
    condition.kind === 'compare' ? lowerComparison(frame, condition) : lowerValues(frame, condition).map(topBitSet);
  const [trues, falses] = [lowerValues(frame, whenTrue), lowerValues(frame, whenFalse)];
  return truths.map((truth, index) => builder.select(truth, trues[index]!, falses[index]!));
}

/** The operand comes first, as in clang, which matters when it changes the target. */
function lowerUpdate(
  frame: Frame,
  { target, operand, current, held, value, givesOld, type, at }: Node<'update'>,
): readonly Value[] {
  frame.held.set(held, lowerValues(frame, operand));
  const place = placeOf(frame, target);
  const old = read(frame, place, type);
  frame.held.set(current, old);
  const updated = lowerValues(frame, value);
  write(frame, place, type, updated, frame.position(at));
  return givesOld ? old : updated;
}
