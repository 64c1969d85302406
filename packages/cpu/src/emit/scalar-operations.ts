import type { Constant, Operation, Operator } from '@sdk/compiler/ir';
import { type Expression, i32, i64, immediate, op, select, typed } from '../wasm/expression.js';
import { shapeName } from './gang.js';

/** The operators that are one instruction of the same name on scalars and on vectors. */
export const INSTRUCTIONS: Partial<Record<Operator, string>> = {
  add: 'add',
  subtract: 'sub',
  multiply: 'mul',
  divide: 'div',
  and: 'and',
  or: 'or',
  xor: 'xor',
  shiftLeft: 'shl',
  shiftRightSigned: 'shr_s',
  shiftRightUnsigned: 'shr_u',
  negate: 'neg',
  abs: 'abs',
  sqrt: 'sqrt',
  floor: 'floor',
  ceil: 'ceil',
  trunc: 'trunc',
  nearest: 'nearest',
  equal: 'eq',
  notEqual: 'ne',
  less: 'lt',
  lessEqual: 'le',
  lessSigned: 'lt_s',
  lessUnsigned: 'lt_u',
  lessEqualSigned: 'le_s',
  lessEqualUnsigned: 'le_u',
};

/** `s` or `u`, as instruction names end. */
export const signOf = (operator: string) => (/unsigned/i.test(operator) ? 'u' : 's');

export function scalarConstant({ type, bits }: Constant): Expression {
  const integer = typeof bits === 'bigint' ? i64(bits) : i32(bits);
  return type === 'f32' || type === 'f64' ? op(`${type}.reinterpret_${integer.type}`, integer) : integer;
}

/** Operands are locals or constants, so they may be used more than once. */
export function scalarOperation(operation: Operation, operands: readonly Expression[]): Expression {
  const { operator, type } = operation;
  const [a, b = a] = operands as [Expression, Expression?];
  const sign = signOf(operator);
  const name = INSTRUCTIONS[operator];
  if (name) return typed(name, a, ...operands.slice(1));
  switch (operator) {
    case 'divideSigned':
    case 'divideUnsigned':
    case 'remainderSigned':
    case 'remainderUnsigned':
      return typed(`${operator.slice(0, 3)}_${sign}`, a, safeDivisor(operation, a, b));
    case 'multiplyAdd': {
      const shape = shapeName(type);
      const fused = op(`${shape}.relaxed_madd`, ...operands.map((operand) => op(`${shape}.splat`, operand)));
      return immediate(`${shape}.extract_lane`, [0], fused);
    }
    case 'not':
      return typed('xor', a, type === 'bool' ? 1 : -1);
    case 'countLeadingZeros':
      return typed('clz', a);
    case 'countOnes':
      return typed('popcnt', a);
    case 'minSigned':
    case 'minUnsigned':
    case 'maxSigned':
    case 'maxUnsigned':
      return extreme(operator, a, b);
    case 'min':
      return select(typed('lt', b, a), b, a);
    case 'max':
      return select(typed('lt', a, b), b, a);
    case 'select':
      return select(a, b, operands[2]!);
    case 'extendSigned':
    case 'extendUnsigned':
      return op(`i64.extend_i32_${sign}`, a);
    case 'wrap':
      return op('i32.wrap_i64', a);
    case 'signedToFloat':
    case 'unsignedToFloat':
      return op(`${type}.convert_${a.type}_${sign}`, a);
    case 'floatToSigned':
    case 'floatToUnsigned':
      return op(`${type}.trunc_sat_${a.type}_${sign}`, a);
    case 'floatToFloat':
      return a.type === type ? a : op(type === 'f32' ? 'f32.demote_f64' : 'f64.promote_f32', a);
    case 'bitcast':
      return a.type === type ? a : op(`${type}.reinterpret_${a.type}`, a);
    case 'packPointer':
      return typed('add', typed('shl', op('i64.extend_i32_u', a), 48), b);
    case 'pointerRoot':
      return op('i32.wrap_i64', typed('shr_u', typed('add', a, 2 ** 47), 48));
    case 'pointerOffset':
      return typed('shr_s', typed('shl', a, 16), 16);
    default:
      throw new Error(`${operator} has no scalar form`);
  }
}

/** The lesser or greater of two integers, for the operators of that name. */
export function extreme(operator: string, a: Expression, b: Expression): Expression {
  return select(typed(`${operator.startsWith('min') ? 'lt' : 'gt'}_${signOf(operator)}`, a, b), a, b);
}

/** WebAssembly traps where the IR takes the divisor as 1. */
function safeDivisor({ operator, operands }: Operation, a: Expression, b: Expression): Expression {
  const divisor = operands[1]!;
  if (divisor.kind === 'constant' && (divisor.bits > 0 || divisor.bits < -1)) return b;
  const zero = typed('eqz', b);
  if (operator !== 'divideSigned') return select(zero, 1, b);
  const least = typed('eq', a, a.type === 'i64' ? -(2 ** 63) : -(2 ** 31));
  return select(op('i32.or', zero, op('i32.and', least, typed('eq', b, -1))), 1, b);
}
