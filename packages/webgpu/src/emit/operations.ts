// Each operator as a WGSL expression. Every integer is a `u32`.
//
// WGSL lets a driver reassociate floats and assume that none is NaN, infinite or -0, which OpenCL C does not. So a sum
// is `fma(a, one, b)` and a product `fma(a, b, negative_zero)`, with constants that only the launch knows. Each is one
// instruction with the exact result, and no algebra applies to it.
import type { Constant, Operation, Operator, Value } from '@sdk/compiler/ir';
import { numberOf } from '@sdk/compiler/ir';
import { exponentOf } from '@sdk/compiler/passes';

export const TYPES = { bool: 'bool', i32: 'u32', f32: 'f32' } as Record<Value['type'], string>;

export function spellConstant(value: Constant): string {
  if (value.type === 'bool') return String(value.bits !== 0);
  const bits = Number(value.bits) >>> 0;
  const word = bits > 0xffff ? `0x${bits.toString(16)}u` : `${bits}u`;
  if (value.type === 'i32') return word;
  const number = numberOf(value);
  const isPlain = bits === 0 || (Number.isFinite(number) && Math.abs(number) >= 2 ** -126);
  if (!isPlain) return `bitcast<f32>(${word} | zero)`;
  // Nine digits name a float, but would round the largest one up and out of range.
  const digits = Math.abs(number) > 3.4e38 ? number : Number(number.toPrecision(9));
  return number < 0 ? `(${digits}f)` : `${digits}f`;
}

type Rule = (a: string, b: string, c: string) => string;

const infix =
  (symbol: string): Rule =>
  (a, b) =>
    `${a} ${symbol} ${b}`;
const call =
  (name: string): Rule =>
  (a, b) =>
    `${name}(${b ? `${a}, ${b}` : a})`;
const onSigned =
  (rule: Rule): Rule =>
  (a, b, c) =>
    rule(`i32(${a})`, b && `i32(${b})`, c);
const signed =
  (rule: Rule): Rule =>
  (a, b, c) =>
    `u32(${onSigned(rule)(a, b, c)})`;
const isNan = (a: string) => `(bitcast<u32>(${a}) & 0x7fffffffu) > 0x7f800000u`;

const disguise = (a: string) => `bitcast<f32>(bitcast<u32>(${a}) | zero)`;

/** A GPU multiplies by the reciprocal, which is flushed to zero for the largest divisors. */
export function spellDivision(a: string, b: string): string {
  const scale = `select(1f, 0.25f, abs(${b}) > 0x1p126f)`;
  return `fma(${a} / fma(${b}, ${scale}, negative_zero), ${scale}, negative_zero)`;
}

const INTEGER: Partial<Record<Operator, Rule>> = {
  add: infix('+'),
  subtract: infix('-'),
  multiply: infix('*'),
  divideSigned: signed(infix('/')),
  divideUnsigned: infix('/'),
  remainderSigned: signed(infix('%')),
  remainderUnsigned: infix('%'),
  and: infix('&'),
  or: infix('|'),
  xor: infix('^'),
  not: (a) => `~${a}`,
  shiftLeft: infix('<<'),
  shiftRightSigned: (a, b) => `u32(i32(${a}) >> ${b})`,
  shiftRightUnsigned: infix('>>'),
  countLeadingZeros: call('countLeadingZeros'),
  countOnes: call('countOneBits'),
  minSigned: signed(call('min')),
  minUnsigned: call('min'),
  maxSigned: signed(call('max')),
  maxUnsigned: call('max'),
  equal: infix('=='),
  notEqual: infix('!='),
  lessSigned: onSigned(infix('<')),
  lessUnsigned: infix('<'),
  lessEqualSigned: onSigned(infix('<=')),
  lessEqualUnsigned: infix('<='),
  signedToFloat: onSigned(call('f32')),
  // Some devices round a large unsigned number twice. Halving it with a sticky bit makes it a signed one.
  unsignedToFloat: (a) => `f32(i32((${a} >> (${a} >> 31u)) | (${a} & (${a} >> 31u)))) * select(1f, 2f, i32(${a}) < 0)`,
  bitcast: call('bitcast<f32>'),
};

const BOOLEAN: Partial<Record<Operator, Rule>> = {
  and: infix('&'),
  or: infix('|'),
  xor: infix('!='),
  not: (a) => `!${a}`,
  select: (condition, a, b) => `select(${b}, ${a}, ${condition})`,
};

const FLOAT: Partial<Record<Operator, Rule>> = {
  add: (a, b) => `fma(${a}, one, ${b})`,
  subtract: (a, b) => `fma(-${b}, one, ${a})`,
  multiply: (a, b) => `fma(${a}, ${b}, negative_zero)`,
  divide: spellDivision,
  negate: (a) => `-${a}`,
  abs: call('abs'),
  sqrt: call('sqrt'),
  floor: call('floor'),
  ceil: call('ceil'),
  trunc: call('trunc'),
  nearest: call('round'),
  equal: (a, b) => (a === b ? `!(${isNan(a)})` : `${a} == ${b}`),
  // WGSL's own `!=` is false for NaN on some drivers.
  notEqual: (a, b) => (a === b ? isNan(a) : `!(${a} == ${b})`),
  less: infix('<'),
  lessEqual: infix('<='),
  // WGSL saturates at the greatest integer that is also a float, and leaves NaN open.
  floatToSigned: (a) => `select(select(u32(i32(${a})), 0x7fffffffu, ${a} >= 0x1p31f), 0u, ${isNan(a)})`,
  floatToUnsigned: (a) => `select(select(0u, u32(${a}), ${a} > 0f), 0xffffffffu, ${a} >= 0x1p32f)`,
  bitcast: call('bitcast<u32>'),
};

const RULES = { bool: BOOLEAN, i32: INTEGER, f32: FLOAT } as Record<Value['type'], typeof INTEGER>;

/** A driver that sees a zero drops the sum or product, and with it a NaN or the sign of a zero. */
export function spellOperand(value: Value, spell: (value: Value) => string): string {
  return value.kind === 'constant' && value.type === 'f32' && value.bits === 0 ? 'bitcast<f32>(zero)' : spell(value);
}

function comparesArms(condition: Value, arms: readonly Value[]): boolean {
  return (
    arms[0]!.type === 'f32' && condition.kind === 'operation' && arms.every((arm) => condition.operands.includes(arm))
  );
}

/** A driver that sees a minimum or maximum uses its own, which drops a NaN. Disguising a constant costs least. */
function spellChoice(condition: string, whenTrue: Value, whenFalse: Value, spell: (value: Value) => string): string {
  const [a, b] = [spell(whenTrue), spell(whenFalse)];
  return whenFalse.kind === 'constant'
    ? `select(${disguise(b)}, ${a}, ${condition})`
    : `select(${b}, ${disguise(a)}, ${condition})`;
}

/** Whether a divisor's reciprocal is sure to be a normal number. */
function isModest(divisor: Value): boolean {
  if (divisor.kind === 'constant') return Math.abs(numberOf(divisor)) <= 2 ** 126;
  return divisor.kind === 'operation' && ['signedToFloat', 'unsignedToFloat', 'sqrt'].includes(divisor.operator);
}

export function spellOperation({ operator, operands }: Operation, spell: (value: Value) => string): string {
  const [first, second] = operands as [Value, Value?];
  const isArithmetic = ['add', 'subtract', 'multiply'].includes(operator);
  const [a, b, c] = operands.map((each) => (isArithmetic ? spellOperand(each, spell) : spell(each))) as [
    string,
    string,
    string,
  ];
  if (operator === 'min' || operator === 'max')
    return spellChoice(`${b} ${operator === 'min' ? '<' : '>'} ${a}`, second!, first, spell);
  if (operator === 'select' && comparesArms(first, operands.slice(1)))
    return spellChoice(a, second!, operands[2]!, spell);
  if (operator === 'divide' && isModest(second!)) return `${a} / ${b}`;
  const rule = RULES[first.type][operator]!;
  if (first.type !== 'i32' || second?.kind !== 'constant') return rule(a, b, c);
  // WGSL refuses a constant count past the width and a constant divisor of 0, though it defines both at run time.
  if (operator.startsWith('shift')) return rule(a, `${Number(second.bits) & 31}u`, c);
  if (/^(divide|remainder)/.test(operator) && second.bits === 0) return rule(a, '1u', c);
  const exponent = operator === 'multiply' ? exponentOf(second) : undefined;
  return exponent === undefined ? rule(a, b, c) : `${a} << ${exponent}u`;
}

/** The operand of a sum or difference that is a product, and so could be rounded together with it. */
export function productsOf({ operator, type, operands }: Operation): Operation[] {
  if (type !== 'f32' || (operator !== 'add' && operator !== 'subtract')) return [];
  return operands.filter((each): each is Operation => each.kind === 'operation' && each.operator === 'multiply');
}

export function spellFused({ operator, operands }: Operation, product: Operation, spell: (value: Value) => string) {
  const [a, b] = product.operands.map((each) => spellOperand(each, spell));
  const sign = operator === 'subtract' ? '-' : '';
  if (operands[0] === product) return `fma(${a}, ${b}, ${sign}${spellOperand(operands[1]!, spell)})`;
  return `fma(${sign}${a}, ${b}, ${spellOperand(operands[0]!, spell)})`;
}
