import type { Operation, Value } from '@sdk/compiler/ir';
import { absoluteOf, exponentOf, match, rangeOf } from '@sdk/compiler/passes';
import { type Expression, i32, immediate, op, shuffle } from '../wasm/expression.js';
import { type Gang, isWide, registerCount, shapeName, times, type Vector, words } from './gang.js';
import { INSTRUCTIONS, scalarOperation, signOf } from './scalar-operations.js';

/** How an operation gets its operands. `scalar` is for uniform ones. */
export interface Operands {
  scalar(value: Value): Expression;
  vector(value: Value): Vector;
}

const LOW_WORDS = [0, 2, 4, 6];

/** Joins pairs of registers of 64-bit lanes, keeping each lane's low word. */
export function narrowLanes(wide: readonly Expression[], picks = LOW_WORDS): Expression[] {
  return times(wide.length / 2, (index) => shuffle(wide[2 * index]!, wide[2 * index + 1]!, picks));
}

/** Multiplies 32-bit lanes by a positive constant. */
export function scaleLanes(gang: Gang, vector: Vector, factor: number): readonly Expression[] {
  if (factor === 1) return vector;
  const exponent = Math.log2(factor);
  const scale = (register: Expression) =>
    Number.isInteger(exponent)
      ? op('i32x4.shl', register, exponent)
      : op(
          'i32x4.mul',
          register,
          words(gang, () => factor),
        );
  return vector.map(scale);
}

/** Applies an instruction that widens the low two lanes to both halves of each register. */
function widenLow(name: string, vector: Vector): Expression[] {
  return vector.flatMap((register) => [op(name, register), op(name, shuffle(register, register, [1, 1]))]);
}

function widenHalves(name: (half: string) => string, ...vectors: Vector[]): Expression[] {
  return vectors[0]!.flatMap((_, index) =>
    ['low', 'high'].map((half) => op(name(half), ...vectors.map((vector) => vector[index]!))),
  );
}

/** A `select`. With zero on one side it takes one instruction instead of three. */
export function choose({ operands }: Operation, masks: readonly Expression[], source: Operands): Expression[] {
  const [, a, b] = operands as [Value, Value, Value];
  const isZero = (value: Value) => value.kind === 'constant' && !value.bits;
  return masks.map((mask, index) => {
    const of = (value: Value) => source.vector(value)[index]!;
    if (isZero(b)) return op('v128.and', of(a), mask);
    return isZero(a) ? op('v128.andnot', of(b), mask) : op('v128.bitselect', of(a), of(b), mask);
  });
}

export function vectorOperation(gang: Gang, operation: Operation, operands: Operands): Vector {
  const registers = withInstructions(gang, operation, operands) ?? laneByLane(gang, operation, operands);
  return registers.map((register) => gang.code.let(register));
}

function withInstructions(gang: Gang, operation: Operation, source: Operands): readonly Expression[] | undefined {
  const { operator, type } = operation;
  const [left, right = left] = operation.operands as [Value, Value?];
  const shape = shapeName(left.type);
  const sign = signOf(operator);
  const each = (make: (...registers: Expression[]) => Expression, values = operation.operands) => {
    const vectors = values.map(source.vector);
    return vectors[0]!.map((_, index) => make(...vectors.map((vector) => vector[index]!)));
  };
  const apply = (name: string) => each((...registers) => op(name, ...registers));

  switch (operator) {
    case 'and':
    case 'or':
    case 'xor':
    case 'not':
      return apply(`v128.${operator}`);
    case 'select': {
      const narrow = source.vector(left);
      const masks = isWide(type) ? widenHalves((half) => `i64x2.extend_${half}_i32x4_s`, narrow) : narrow;
      return choose(operation, masks, source);
    }
    case 'shiftLeft':
    case 'shiftRightSigned':
    case 'shiftRightUnsigned': {
      if (gang.shapes.varying.has(right)) return undefined;
      const count = type === 'i64' ? op('i32.wrap_i64', source.scalar(right)) : source.scalar(right);
      return each((register) => op(`${shape}.${INSTRUCTIONS[operator]}`, register!, count), [left]);
    }
    case 'multiply': {
      if (type === 'f32' || type === 'f64') return apply(`${shape}.mul`);
      const exponent = exponentOf(right);
      if (exponent !== undefined) return each((register) => op(`${shape}.shl`, register!, exponent), [left]);
      return (type === 'i64' && multiplyHalves(gang, operation, source)) || apply(`${shape}.mul`);
    }
    case 'divideSigned':
    case 'divideUnsigned':
    case 'remainderSigned':
    case 'remainderUnsigned':
      return type === 'i32' ? divide(gang, operation, source) : undefined;
    case 'minSigned':
    case 'minUnsigned':
    case 'maxSigned':
    case 'maxUnsigned':
      if (type === 'i32' && absoluteOf(operation)) return each((a) => op('i32x4.abs', a!), [absoluteOf(operation)!]);
      if (type === 'i32') return apply(`i32x4.${operator.slice(0, 3)}_${sign}`);
      return each((a, b) =>
        op('v128.bitselect', a!, b!, compareWide(gang, `${operator.startsWith('min') ? 'lt' : 'gt'}_${sign}`, a!, b!)),
      );
    case 'multiplyAdd':
      return apply(`${shape}.relaxed_madd`);
    case 'min':
    case 'max':
      return apply(`${shape}.p${operator}`);
    case 'countOnes':
      if (type === 'i64') return undefined;
      return each((a) =>
        op('i32x4.extadd_pairwise_i16x8_u', op('i16x8.extadd_pairwise_i8x16_u', op('i8x16.popcnt', a!))),
      );
    case 'bitcast':
      return source.vector(left);
    case 'extendSigned':
    case 'extendUnsigned':
      return widenHalves((half) => `i64x2.extend_${half}_i32x4_${sign}`, source.vector(left));
    case 'wrap':
      return narrowLanes(source.vector(left));
    case 'signedToFloat':
    case 'unsignedToFloat':
      if (left.type === 'i64') return undefined;
      if (type === 'f32') return apply(`f32x4.convert_i32x4_${sign}`);
      return widenLow(`f64x2.convert_low_i32x4_${sign}`, source.vector(left));
    case 'floatToSigned':
    case 'floatToUnsigned':
      if (type === 'i64') return undefined;
      if (left.type === 'f32') return apply(`i32x4.trunc_sat_f32x4_${sign}`);
      return narrowLanes(apply(`i32x4.trunc_sat_f64x2_${sign}_zero`), [0, 2]);
    case 'floatToFloat':
      if (type === left.type) return source.vector(left);
      if (type === 'f64') return widenLow('f64x2.promote_low_f32x4', source.vector(left));
      return narrowLanes(apply('f32x4.demote_f64x2_zero'), [0, 2]);
  }
  const name = INSTRUCTIONS[operator];
  if (!name) return undefined;
  if (type !== 'bool' || !isWide(left.type)) return apply(`${shape}.${name}`);
  return narrowLanes(left.type === 'f64' ? apply(`f64x2.${name}`) : each((a, b) => compareWide(gang, name, a!, b!)));
}

/** WebAssembly compares 64-bit lanes only as signed. */
function compareWide(gang: Gang, name: string, a: Expression, b: Expression): Expression {
  if (!name.endsWith('_u')) return op(`i64x2.${name}`, a, b);
  const signs = words(gang, (word) => (word % 2) << 31);
  return op(`i64x2.${name.slice(0, -1)}s`, op('v128.xor', a, signs), op('v128.xor', b, signs));
}

/** A product of two 32-bit numbers is one instruction, where a full 64-bit product is many. */
function multiplyHalves(gang: Gang, { operands }: Operation, source: Operands): Expression[] | undefined {
  const within = (low: number, high: number) =>
    operands.every((operand) => rangeOf(operand)[0] >= low && rangeOf(operand)[1] < high);
  const sign = within(0, 2 ** 32) ? 'u' : within(-(2 ** 31), 2 ** 31) ? 's' : undefined;
  if (!sign) return undefined;
  const halves = operands.map((operand) => {
    const narrow =
      gang.shapes.lazy.has(operand) && (match(operand, 'extendSigned') ?? match(operand, 'extendUnsigned'));
    return narrow ? source.vector(narrow[0]!) : narrowLanes(source.vector(operand)).map((each) => gang.code.let(each));
  });
  return widenHalves((half) => `i64x2.extmul_${half}_i32x4_${sign}`, ...halves);
}

/** A double holds the quotient of two 32-bit integers closely enough for its whole part to be exact. */
function divide(gang: Gang, { operator, operands }: Operation, source: Operands): Expression[] {
  const [dividends, divisors] = operands.map(source.vector) as [Vector, Vector];
  const [low, high] = rangeOf(operands[1]!);
  const zero = words(gang, () => 0);
  const safe = divisors.map((divisor) =>
    low > 0 || high < 0 ? divisor : gang.code.let(op('i32x4.sub', divisor, op('i32x4.eq', divisor, zero))),
  );
  const toDouble = (vector: Vector) => widenLow(`f64x2.convert_low_i32x4_${signOf(operator)}`, vector);
  // Adding 1.5 * 2^52 leaves a whole number in the low word.
  const magic = words(gang, (word) => (word % 2) * 0x43380000);
  const inverse = gang.shapes.varying.has(operands[1]!) ? undefined : inverseOf(gang, toDouble(safe)[0]!);
  const below = toDouble(safe);
  const exact = (above: Expression, index: number) =>
    inverse ? op('f64x2.mul', above, inverse) : op('f64x2.div', above, below[index]!);
  const quotients = narrowLanes(
    toDouble(dividends).map((above, index) => op('f64x2.add', op('f64x2.trunc', exact(above, index)), magic)),
  );
  if (operator.startsWith('divide')) return quotients;
  return quotients.map((quotient, index) =>
    op('i32x4.sub', dividends[index]!, op('i32x4.mul', quotient, safe[index]!)),
  );
}

/** (1 + 2^-40) / divisor: a whole quotient is not rounded below itself, and no other reaches the next one. */
function inverseOf(gang: Gang, divisor: Expression): Expression {
  return gang.code.let(
    op(
      'f64x2.div',
      words(gang, (word) => (word % 2 ? 0x3ff00000 : 2 ** 12)),
      divisor,
    ),
  );
}

function laneByLane(gang: Gang, operation: Operation, source: Operands): Expression[] {
  const { code, shapes } = gang;
  const laneOf = (value: Value, lane: number): Expression => {
    if (!shapes.varying.has(value)) return source.scalar(value);
    const perRegister = isWide(value.type) ? 2 : 4;
    const register = source.vector(value)[Math.floor(lane / perRegister)]!;
    return code.let(immediate(`${shapeName(value.type)}.extract_lane`, [lane % perRegister], register));
  };
  const shape = shapeName(operation.type);
  const perRegister = isWide(operation.type) ? 2 : 4;
  return times(registerCount(gang, operation.type), (register) => {
    let vector: Expression = op('i32x4.splat', i32(0));
    for (let lane = 0; lane < perRegister; lane++) {
      const operands = operation.operands.map((value) => laneOf(value, register * perRegister + lane));
      const result = scalarOperation(operation, operands);
      vector = lane === 0 ? op(`${shape}.splat`, result) : immediate(`${shape}.replace_lane`, [lane], vector, result);
    }
    return code.let(vector);
  });
}
