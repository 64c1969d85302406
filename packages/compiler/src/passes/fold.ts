// Algebraic identities. Each is exact: none changes a float's rounding or the sign of a zero.
import type { Operation, Operator, Value, ValueType } from '../ir/index.js';
import { numberOf } from '../ir/index.js';
import type { Builder } from './builder.js';
import { isNonNegative, rangeOf } from './ranges.js';

/** The operands of `value`, if it is an operation with this operator. */
export function match(value: Value, operator: Operator): Operation['operands'] | undefined {
  return value.kind === 'operation' && value.operator === operator ? value.operands : undefined;
}

/** The exponent of an integer constant that is a positive power of two. */
export function exponentOf(value: Value): number | undefined {
  if (value.kind !== 'constant') return undefined;
  const bits = BigInt.asUintN(value.type === 'i32' ? 32 : 64, BigInt(value.bits));
  return bits > 0n && (bits & (bits - 1n)) === 0n ? bits.toString(2).length - 1 : undefined;
}

const is = (value: Value, number: number) => value.kind === 'constant' && Object.is(numberOf(value), number);

/** The condition, if the value is 1 where it holds and 0 elsewhere. */
function truthOf(value: Value): Value | undefined {
  const [condition, a, b] = match(value, 'select') ?? [];
  return condition && is(a!, 1) && is(b!, 0) ? condition : undefined;
}

const ASSOCIATIVE: ReadonlySet<Operator> = new Set(['add', 'multiply', 'and', 'or', 'xor']);

/** Each integer comparison's negation, which takes the operands the other way round. */
const NEGATIONS: Partial<Record<Operator, Operator>> = {
  equal: 'notEqual',
  notEqual: 'equal',
  lessSigned: 'lessEqualSigned',
  lessEqualSigned: 'lessSigned',
  lessUnsigned: 'lessEqualUnsigned',
  lessEqualUnsigned: 'lessUnsigned',
};

/** What `a < b ? a : b` and `a < b ? b : a` are. */
const EXTREMES: Partial<Record<Operator, readonly [Operator, Operator]>> = {
  lessSigned: ['minSigned', 'maxSigned'],
  lessEqualSigned: ['minSigned', 'maxSigned'],
  lessUnsigned: ['minUnsigned', 'maxUnsigned'],
  lessEqualUnsigned: ['minUnsigned', 'maxUnsigned'],
  less: ['min', 'max'],
};

/** A simpler value equal to the operation, if there is one. A commutative operator has any constant second. */
export function fold(builder: Builder, operator: Operator, type: ValueType, operands: Value[]): Value | undefined {
  const [a, b = a] = operands as [Value, Value?];
  switch (operator) {
    case 'select':
      return foldSelect(builder, type, a, b, operands[2]!);
    case 'not': {
      const negation = a.kind === 'operation' && NEGATIONS[a.operator];
      return negation ? builder.operation(negation, type, a.operands[1]!, a.operands[0]!) : match(a, 'not')?.[0];
    }
    case 'bitcast':
    case 'negate':
      return match(a, operator)?.[0];
    case 'pointerRoot':
      return match(a, 'packPointer')?.[0];
    case 'pointerOffset':
      return match(a, 'packPointer')?.[1];
    case 'unsignedToFloat':
      return isNonNegative(a) ? builder.operation('signedToFloat', type, a) : undefined;
  }
  if (a.type === 'f32' || a.type === 'f64') return foldFloat(builder, operator, type, a, b);
  if (operator in NEGATIONS) return foldComparison(builder, operator, a, b);
  return operands.length === 2 ? foldInteger(builder, operator, type, a, b) : undefined;
}

function foldSelect(builder: Builder, type: ValueType, condition: Value, a: Value, b: Value): Value | undefined {
  if (condition.kind === 'constant') return condition.bits ? a : b;
  if (a === b) return a;
  const negated = match(condition, 'not')?.[0];
  if (negated) return builder.operation('select', type, negated, b, a);
  if (type === 'bool' && (a.kind === 'constant' || b.kind === 'constant')) {
    const [known, other] = a.kind === 'constant' ? [a, b] : [b, a];
    const isTrue = is(known, 1);
    const test = (known === a) === isTrue ? condition : builder.operation('not', type, condition);
    return builder.operation(isTrue ? 'or' : 'and', type, test, other);
  }
  // `fmin` and `fmax` with a constant. Only a zero has an equal that differs from it.
  const [x, same] = match(condition, 'notEqual') ?? [];
  const extreme = b.kind === 'operation' && (b.operator === 'min' || b.operator === 'max') && b;
  if (extreme && x === same && x === extreme.operands[0] && a === extreme.operands[1] && a.kind === 'constant') {
    const [lesser, greater] = extreme.operator === 'max' ? [a, x!] : [x!, a];
    if (Math.abs(numberOf(a)) > 0) return builder.operation(extreme.operator, type, a, x!);
    if (numberOf(a) === 0)
      return builder.operation('select', type, builder.operation('lessEqual', 'bool', lesser, greater), x!, a);
  }
  const extremes = condition.kind === 'operation' && EXTREMES[condition.operator];
  if (!extremes) return undefined;
  const [left, right] = condition.operands;
  if (left === a && right === b) return builder.operation(extremes[0], type, b, a);
  return left === b && right === a ? builder.operation(extremes[1], type, b, a) : undefined;
}

function foldFloat(builder: Builder, operator: Operator, type: ValueType, a: Value, b: Value): Value | undefined {
  if (operator === 'multiply' && is(b, 1)) return a;
  if (operator !== 'divide' || b.kind !== 'constant') return undefined;
  const divisor = numberOf(b);
  const exponent = Math.round(Math.log2(Math.abs(divisor)));
  const exact = Math.abs(exponent) < 100 && 2 ** exponent === Math.abs(divisor);
  return exact ? builder.operation('multiply', type, a, builder.constant(type, 1 / divisor)) : undefined;
}

function foldComparison(builder: Builder, operator: Operator, a: Value, b: Value): Value | undefined {
  const [aLow, aHigh] = rangeOf(a);
  const [bLow, bHigh] = rangeOf(b);
  const holdsWhenEqual = operator === 'equal' || operator.startsWith('lessEqual');
  if (a === b) return builder.constant('bool', holdsWhenEqual);
  if (!operator.endsWith('Unsigned') || (aLow >= 0 && bLow >= 0)) {
    if (aHigh < bLow) return builder.constant('bool', operator !== 'equal');
    if (aLow > bHigh) return builder.constant('bool', operator === 'notEqual');
    if (operator.startsWith('lessEqual') && aHigh <= bLow) return builder.constant('bool', true);
    if (operator.startsWith('less') && !holdsWhenEqual && aLow >= bHigh) return builder.constant('bool', false);
  }
  // C turns each condition into a number and back, so a comparison of constant choices goes inside the choice.
  const inside = (choice: Value, compare: (arm: Value) => Value) => {
    const [condition, x, y] = match(choice, 'select') ?? [];
    if (x?.kind !== 'constant' || y?.kind !== 'constant') return undefined;
    return builder.operation('select', 'bool', condition!, compare(x), compare(y));
  };
  const [c, d] = [truthOf(a), truthOf(b)];
  if (c && d && (operator === 'equal' || operator === 'notEqual')) {
    const differ = builder.operation('xor', 'bool', c, d);
    return operator === 'equal' ? builder.operation('not', 'bool', differ) : differ;
  }
  if (b.kind === 'constant') return inside(a, (arm) => builder.operation(operator, 'bool', arm, b));
  if (a.kind === 'constant') return inside(b, (arm) => builder.operation(operator, 'bool', a, arm));
  const [left, right] = [match(a, 'packPointer'), match(b, 'packPointer')];
  if (!left || !right || left[0] !== right[0]) return undefined;
  return builder.operation(operator.replace('Unsigned', 'Signed') as Operator, 'bool', left[1]!, right[1]!);
}

function foldInteger(builder: Builder, operator: Operator, type: ValueType, a: Value, b: Value): Value | undefined {
  const make = (other: Operator, left: Value, right: Value | number | bigint) =>
    builder.operation(other, type, left, typeof right === 'object' ? right : builder.constant(type, right));
  const [aLow, aHigh] = rangeOf(a);
  const [bLow, bHigh] = rangeOf(b);
  const natural = aLow >= 0 && bLow >= 0;
  const ones = type === 'bool' ? 1 : -1;
  const exponent = exponentOf(b);
  const width = type === 'i64' ? 64 : 32;

  const inner = b.kind === 'constant' && ASSOCIATIVE.has(operator) && match(a, operator);
  if (inner && inner[1]!.kind === 'constant') return make(operator, inner[0]!, make(operator, inner[1]!, b));

  const [count, mask] = (operator.startsWith('shift') && match(b, 'and')) || [];
  if (mask && is(mask, width - 1)) return make(operator, a, count!);

  switch (operator) {
    case 'add':
      return is(b, 0) ? a : undefined;
    case 'subtract': {
      if (b.kind === 'constant') return make('add', a, -b.bits);
      if (a === b) return builder.constant(type, 0);
      const sum = match(a, 'add');
      if (sum?.includes(b)) return sum[sum[0] === b ? 1 : 0];
      const [left, right] = [match(a, 'packPointer'), match(b, 'packPointer')];
      return left && right && left[0] === right[0] ? make('subtract', left[1]!, right[1]!) : undefined;
    }
    case 'multiply':
      return is(b, 0) ? b : is(b, 1) ? a : undefined;
    case 'and': {
      const keepsAll =
        type !== 'bool' && natural && bLow === bHigh && aHigh <= bLow && exponentOf(builder.constant('i64', bLow + 1));
      return is(b, 0) ? b : a === b || is(b, ones) || keepsAll ? a : undefined;
    }
    case 'or':
      return is(b, ones) ? b : a === b || is(b, 0) ? a : undefined;
    case 'xor':
      return is(b, 0) ? a : is(b, ones) ? builder.operation('not', type, a) : undefined;
    case 'shiftLeft':
      // One form for scaling keeps the analyses of addresses small. Emitters turn it back.
      return b.kind === 'constant' ? make('multiply', a, 1n << (BigInt(b.bits) & BigInt(width - 1))) : undefined;
    case 'shiftRightSigned':
    case 'shiftRightUnsigned': {
      if (is(b, 0)) return a;
      const scaled = b.kind === 'constant' && match(a, 'multiply');
      const undone = scaled && isNonNegative(scaled[1]!) && exponentOf(scaled[1]!) === bLow && 'range' in a && a.range;
      return undone && (operator === 'shiftRightSigned' || aLow >= 0) ? scaled[0] : undefined;
    }
    case 'divideSigned':
    case 'remainderSigned': {
      if (natural) return make(operator === 'divideSigned' ? 'divideUnsigned' : 'remainderUnsigned', a, b);
      if (exponent === undefined || exponent === width - 1) return undefined;
      const bias = make('and', make('shiftRightSigned', a, width - 1), (1n << BigInt(exponent)) - 1n);
      const quotient = make('shiftRightSigned', make('add', a, bias), exponent);
      return operator === 'divideSigned' ? quotient : make('subtract', a, make('multiply', quotient, b));
    }
    case 'divideUnsigned':
    case 'remainderUnsigned': {
      const divides = operator === 'divideUnsigned';
      if (exponent !== undefined)
        return divides ? make('shiftRightUnsigned', a, exponent) : make('and', a, (1n << BigInt(exponent)) - 1n);
      const [factor, shift] = (divides && natural && bLow === bHigh && reciprocalOf(bLow, aHigh)) || [];
      return factor ? make('shiftRightUnsigned', make('multiply', a, factor), shift!) : undefined;
    }
    case 'minSigned':
    case 'maxSigned':
    case 'minUnsigned':
    case 'maxUnsigned': {
      if (!natural && operator.endsWith('Unsigned')) return undefined;
      const [least, most] = aHigh <= bLow ? [a, b] : bHigh <= aLow ? [b, a] : [];
      return operator.startsWith('min') ? least : most;
    }
    default:
      return undefined;
  }
}

/** `x * factor >> shift` is `x / divisor` for every `x` up to `most`, and the product fits 31 bits. */
function reciprocalOf(divisor: number, most: number): [factor: number, shift: number] | undefined {
  for (let shift = 0; shift < 31 && divisor > 0; shift++) {
    const factor = Math.ceil(2 ** shift / divisor);
    if (most * factor >= 2 ** 31) break;
    if (most * (factor * divisor - 2 ** shift) < 2 ** shift) return [factor, shift];
  }
  return undefined;
}
