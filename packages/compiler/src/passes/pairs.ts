// 64-bit integer operators on pairs of 32-bit words.
import type { Definition, Label, Operator, Value } from '../ir/index.js';
import { numberOf } from '../ir/index.js';
import type { Builder } from './builder.js';
import { appendGuard, appendIf, freshDefinition } from './control.js';
import { exponentOf } from './fold.js';

export type Pair = readonly [low: Value, high: Value];
type Operand = Value | number;

/** The operator's result: a pair if it is an `i64`, and otherwise one value. */
export function applyToPairs(
  builder: Builder,
  operator: Operator,
  operands: readonly (readonly Value[])[],
): readonly Value[] {
  const pairs = new Pairs(builder);
  const { word, test, choose } = pairs;
  const [a, b = a] = operands as [Pair, Pair?];
  const zero = builder.constant('i32', 0);
  const signed = operator.endsWith('Signed');
  switch (operator) {
    case 'add':
    case 'subtract':
    case 'multiply':
      return pairs[operator](a, b);
    case 'and':
    case 'or':
    case 'xor':
      return [word(operator, a[0], b[0]), word(operator, a[1], b[1])];
    case 'not':
      return a.map((half) => word('not', half));
    case 'shiftLeft':
      return pairs.shiftLeft(a, b[0]);
    case 'shiftRightSigned':
    case 'shiftRightUnsigned':
      return pairs.shiftRight(operator, a, b[0]);
    case 'divideSigned':
    case 'divideUnsigned':
    case 'remainderSigned':
    case 'remainderUnsigned':
      return (signed ? pairs.divideSigned(a, b) : pairs.divide(a, b))[operator.startsWith('divide') ? 0 : 1];
    case 'countLeadingZeros':
      return [pairs.leadingZeros(a), zero];
    case 'countOnes':
      return [word('add', word(operator, a[0]), word(operator, a[1])), zero];
    case 'minSigned':
    case 'minUnsigned':
      return pairs.select(pairs.less(a, b, signed), a, b);
    case 'maxSigned':
    case 'maxUnsigned':
      return pairs.select(pairs.less(a, b, signed), b, a);
    case 'equal':
    case 'notEqual':
      return [test(operator, word('or', word('xor', a[0], b[0]), word('xor', a[1], b[1])), 0)];
    case 'lessSigned':
    case 'lessUnsigned':
      return [pairs.less(a, b, signed)];
    case 'lessEqualSigned':
    case 'lessEqualUnsigned':
      return [test('not', pairs.less(b, a, signed))];
    case 'select':
      return b.map((half, index) => choose(a[0], half, operands[2]![index]!));
    case 'extendSigned':
      return [a[0], word('shiftRightSigned', a[0], 31)];
    case 'extendUnsigned':
      return [a[0], zero];
    case 'wrap':
      return [a[0]];
    case 'unsignedToFloat':
      return [pairs.toFloat(a)];
    case 'signedToFloat': {
      const magnitude = pairs.toFloat(pairs.magnitude(a));
      return [choose(pairs.isNegative(a), builder.operation('negate', 'f32', magnitude), magnitude)];
    }
    case 'floatToUnsigned':
      return pairs.fromFloat(a[0]);
    case 'floatToSigned':
      return pairs.fromSignedFloat(a[0]);
    case 'packPointer':
      return [b[0], word('add', b[1], word('shiftLeft', a[0], 16))];
    case 'pointerRoot':
      return [word('shiftRightUnsigned', word('add', a[1], 0x8000), 16)];
    case 'pointerOffset':
      return [a[0], word('shiftRightSigned', word('shiftLeft', a[1], 16), 16)];
    default:
      throw new Error(`${operator} of an i64 needs doubles`);
  }
}

class Pairs {
  readonly #builder: Builder;

  constructor(builder: Builder) {
    this.#builder = builder;
  }

  readonly #value = (operand: Operand, type: 'i32' | 'f32' = 'i32') =>
    typeof operand === 'number' ? this.#builder.constant(type, operand) : operand;

  readonly word = (operator: Operator, ...operands: Operand[]) =>
    this.#builder.operation(operator, 'i32', ...operands.map((operand) => this.#value(operand)));

  readonly test = (operator: Operator, ...operands: Operand[]) =>
    this.#builder.operation(operator, 'bool', ...operands.map((operand) => this.#value(operand)));

  readonly #float = (operator: Operator, ...operands: Operand[]) =>
    this.#builder.operation(operator, 'f32', ...operands.map((operand) => this.#value(operand, 'f32')));

  readonly choose = (condition: Value, a: Operand, b: Operand) =>
    this.#builder.operation('select', this.#value(a).type, condition, this.#value(a), this.#value(b));

  #pair(low: Operand, high: Operand): Pair {
    return [this.#value(low), this.#value(high)];
  }

  select(condition: Value, a: Pair, b: Pair): Pair {
    return [this.choose(condition, a[0], b[0]), this.choose(condition, a[1], b[1])];
  }

  add(a: Pair, b: Pair): Pair {
    const low = this.word('add', a[0], b[0]);
    const carry = this.choose(this.test('lessUnsigned', low, a[0]), 1, 0);
    return [low, this.word('add', this.word('add', a[1], b[1]), carry)];
  }

  subtract(a: Pair, b: Pair): Pair {
    const borrow = this.choose(this.test('lessUnsigned', a[0], b[0]), 1, 0);
    return [this.word('subtract', a[0], b[0]), this.word('subtract', this.word('subtract', a[1], b[1]), borrow)];
  }

  multiply(a: Pair, b: Pair): Pair {
    const { word } = this;
    const exponent = exponentOf(b[0]);
    if (exponent !== undefined && b[1].kind === 'constant' && numberOf(b[1]) === 0) return this.shiftLeft(a, exponent);
    const lower = (value: Value) => word('and', value, 0xffff);
    const upper = (value: Value) => word('shiftRightUnsigned', value, 16);
    const multiplyAdd = (x: Value, y: Value, z: Value) => word('add', word('multiply', x, y), z);
    const first = multiplyAdd(upper(a[0]), lower(b[0]), upper(word('multiply', lower(a[0]), lower(b[0]))));
    const second = multiplyAdd(lower(a[0]), upper(b[0]), lower(first));
    const carry = multiplyAdd(upper(a[0]), upper(b[0]), word('add', upper(first), upper(second)));
    return [word('multiply', a[0], b[0]), multiplyAdd(a[0], b[1], multiplyAdd(a[1], b[0], carry))];
  }

  /** The bits that a shift moves out of one word and into the other. A count of 0 must move none. */
  #spill(operator: Operator, value: Value, count: Operand): Value {
    const { word } = this;
    if (this.#value(count).kind !== 'constant') return word(operator, word(operator, value, 1), word('not', count));
    const bits = word('and', count, 31);
    return this.choose(this.test('equal', bits, 0), 0, word(operator, value, word('subtract', 32, bits)));
  }

  shiftLeft([low, high]: Pair, count: Operand): Pair {
    const { word } = this;
    const moved = word('shiftLeft', low, count);
    const near = word('or', word('shiftLeft', high, count), this.#spill('shiftRightUnsigned', low, count));
    return this.select(this.test('equal', word('and', count, 32), 0), [moved, near], this.#pair(0, moved));
  }

  shiftRight(operator: 'shiftRightSigned' | 'shiftRightUnsigned', [low, high]: Pair, count: Value): Pair {
    const { word } = this;
    const bits = word('and', count, 31);
    const moved = word(operator, high, bits);
    const near = word('or', word('shiftRightUnsigned', low, bits), this.#spill('shiftLeft', high, count));
    const fill = operator === 'shiftRightSigned' ? word(operator, high, 31) : 0;
    return this.select(this.test('equal', word('and', count, 32), 0), [near, moved], this.#pair(moved, fill));
  }

  less(a: Pair, b: Pair, signed = false): Value {
    const { test } = this;
    const byLow = test('and', test('equal', a[1], b[1]), test('lessUnsigned', a[0], b[0]));
    return test('or', test(signed ? 'lessSigned' : 'lessUnsigned', a[1], b[1]), byLow);
  }

  isNegative(a: Pair): Value {
    return this.test('lessSigned', a[1], 0);
  }

  #negateIf(condition: Value, a: Pair): Pair {
    return this.select(condition, this.subtract(this.#pair(0, 0), a), a);
  }

  magnitude(a: Pair): Pair {
    return this.#negateIf(this.isNegative(a), a);
  }

  leadingZeros([low, high]: Pair): Value {
    const inLow = this.word('add', this.word('countLeadingZeros', low), 32);
    return this.choose(this.test('equal', high, 0), inLow, this.word('countLeadingZeros', high));
  }

  /** The quotient and remainder. Most operands fit one word, and skip the long division. */
  divide(a: Pair, given: Pair): [Pair, Pair] {
    const builder = this.#builder;
    const { word, test } = this;
    const b: Pair = [this.choose(test('equal', word('or', ...given), 0), 1, given[0]), given[1]];
    const zero = this.#value(0);
    const short = builder.body('arm', [], () => [
      ...[word('divideUnsigned', a[0], b[0]), zero],
      ...[word('remainderUnsigned', a[0], b[0]), zero],
    ]);
    const long = builder.body('arm', [], () => this.#longDivision(a, b));
    const results = appendIf(builder, test('equal', word('or', a[1], b[1]), 0), short, long, undefined)!;
    return [this.#pair(results[0]!, results[1]!), this.#pair(results[2]!, results[3]!)];
  }

  /** One round for each bit that the quotient can have. */
  #longDivision(a: Pair, b: Pair): readonly Value[] {
    const builder = this.#builder;
    const label: Label = { name: 'division' };
    const initial = [this.word('subtract', this.leadingZeros(b), this.leadingZeros(a)), ...this.#pair(0, 0), ...a];
    const parameters = initial.map(freshDefinition);
    const [bit, ...state] = parameters as [Definition, Definition, Definition, Definition, Definition];
    const body = builder.body('loop', parameters, () => {
      const exit = { statements: [{ kind: 'break', label, values: state } as const], yields: [] };
      appendGuard(builder, this.test('lessSigned', bit, 0), exit, undefined);
      const left: Pair = [state[2], state[3]];
      const step = this.shiftLeft(b, bit);
      const skips = this.less(left, step);
      const [low, high] = this.shiftLeft([state[0], state[1]], 1);
      const quotient = [this.word('or', low, this.choose(skips, 0, 1)), high];
      return [this.word('add', bit, -1), ...quotient, ...this.select(skips, left, this.subtract(left, step))];
    });
    const results = state.map(freshDefinition);
    builder.append({ kind: 'loop', label, parameters, initial, body, results });
    return results;
  }

  divideSigned(a: Pair, b: Pair): [Pair, Pair] {
    const [quotient, remainder] = this.divide(this.magnitude(a), this.magnitude(b));
    const differ = this.test('lessSigned', this.word('xor', a[1], b[1]), 0);
    return [this.#negateIf(differ, quotient), this.#negateIf(this.isNegative(a), remainder)];
  }

  /** The top 31 bits and one sticky bit for the rest are rounded just once. */
  toFloat(a: Pair): Value {
    const { word } = this;
    const zeros = this.leadingZeros(a);
    const [low, high] = this.shiftLeft(a, zeros);
    const sticky = this.choose(this.test('equal', word('or', low, word('and', high, 1)), 0), 0, 1);
    const top = this.#float('signedToFloat', word('or', word('shiftRightUnsigned', high, 1), sticky));
    const scale = this.#float('bitcast', word('shiftLeft', word('subtract', 127 + 33, zeros), 23));
    return this.#float('multiply', top, scale);
  }

  fromFloat(value: Value): Pair {
    const high = this.#float('trunc', this.#float('multiply', value, 2 ** -32));
    const low = this.#float('subtract', value, this.#float('multiply', high, 2 ** 32));
    const saturates = this.test('lessEqual', this.#value(2 ** 64, 'f32'), value);
    return [this.choose(saturates, -1, this.word('floatToUnsigned', low)), this.word('floatToUnsigned', high)];
  }

  fromSignedFloat(value: Value): Pair {
    const magnitude = this.fromFloat(this.#float('abs', value));
    const negative = this.test('lessSigned', this.word('bitcast', value), 0);
    const limit = this.select(negative, this.#pair(0, -(2 ** 31)), this.#pair(-1, 2 ** 31 - 1));
    return this.select(this.isNegative(magnitude), limit, this.#negateIf(negative, magnitude));
  }
}
