import { numberOf } from '../ir/index.js';
import { constantValues } from '../lower/constants.js';
import type * as Syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/token.js';
import type { Context } from './context.js';
import type { Expression, VariableSymbol } from './tree.js';
import {
  BOOL,
  elementOf,
  HALF,
  INT,
  isComplete,
  isInteger,
  isNumeric,
  type Pointer,
  PRIVATE,
  pointerTo,
  type Scalar,
  sameType,
  spellType,
  type Type,
} from './types.js';

export const quote = (type: Type): string => `'${spellType(type)}'`;

export function literal(at: Token, type: Scalar, value: number | bigint): Expression {
  return { kind: 'constant', type, at, value };
}

/** A conversion that is known to be allowed. */
export function convert(operand: Expression, type: Type): Expression {
  return operand.type === type ? operand : { kind: 'convert', type, at: operand.at, operand };
}

/** The variable of which an lvalue is the whole or a part. */
export function variableOf(expression: Expression): VariableSymbol | undefined {
  let part = expression;
  while (part.kind === 'member' || part.kind === 'element' || part.kind === 'swizzle') part = part.base;
  return part.kind === 'variable' || part.kind === 'literal' ? part.symbol : undefined;
}

export function addressOf(operand: Expression, target: Type = operand.type): Expression {
  const symbol = variableOf(operand);
  if (symbol) symbol.escapes = true;
  return { kind: 'address', type: pointerTo(target, operand.place ?? PRIVATE), at: operand.at, operand };
}

export function refuseHalf(context: Context, at: Token, type: Type): void {
  if (isNumeric(type) && elementOf(type) === HALF)
    context.reporter.unsupported(at, "'half' is only a storage format here: use vload_half and vstore_half");
}

/** An expression as an operand, where an array is a pointer to its first element. */
export function asValue(context: Context, expression: Expression): Expression {
  const { type, at } = expression;
  if (type.kind === 'array') return addressOf(expression, type.element);
  if (expression.place && !isComplete(type)) context.fail(at, `a value cannot have the incomplete type ${quote(type)}`);
  refuseHalf(context, at, type);
  return expression;
}

export function checkValue(context: Context, syntax: Syntax.Expression): Expression {
  return asValue(context, context.expression(syntax));
}

export function requireCondition(context: Context, condition: Expression): Expression {
  const { type, at } = condition;
  if (type.kind === 'scalar' || type.kind === 'pointer') return condition;
  const hint = type.kind === 'vector' ? '; use any() or all()' : '';
  return context.fail(at, `a condition must be a scalar, not ${quote(type)}${hint}`);
}

export function promoted(type: Scalar): Scalar {
  return type.family !== 'float' && type.size < 4 ? INT : type;
}

/** C's usual arithmetic conversions. */
export function commonScalar(left: Scalar, right: Scalar): Scalar {
  const weight = ({ family, size }: Scalar) => (family === 'float' ? 100 : family === 'unsigned' ? 1 : 0) + size;
  return weight(promoted(left)) >= weight(promoted(right)) ? promoted(left) : promoted(right);
}

/** The value of an integer constant expression, if it is one. */
export function integerValue(expression: Expression): bigint | undefined {
  const { type } = expression;
  const value = type.kind === 'scalar' && type.family !== 'float' ? constantValues(expression)?.[0] : undefined;
  if (type.kind !== 'scalar' || !value) return undefined;
  return type.family === 'unsigned' ? BigInt.asUintN(type.size * 8, BigInt(value.bits)) : BigInt(value.bits);
}

export function checkInteger(context: Context, syntax: Syntax.Expression, what: string): bigint {
  return integerValue(checkValue(context, syntax)) ?? context.fail(syntax.at, `${what} must be an integer constant`);
}

export function isNullPointer(expression: Expression): boolean {
  const { type } = expression;
  const voidCast = expression.kind === 'convert' && type.kind === 'pointer' && type.target.kind === 'void';
  return integerValue(voidCast ? expression.operand : expression) === 0n;
}

export function dropsQualifiers({ qualifiers: from }: Pointer, { qualifiers: to }: Pointer): boolean {
  return (from.const && !to.const && to.space !== 'constant') || (from.volatile && !to.volatile);
}

/** Converts as assignment does. */
export function coerce(context: Context, value: Expression, to: Type): Expression {
  const { type: from, at } = value;
  if (from === to) return value;
  const { reporter } = context;
  const change = () => `${quote(from)} to ${quote(to)}`;
  if (from.kind === 'pointer' && to.kind === 'pointer' && from.qualifiers.space === to.qualifiers.space) {
    if (!sameType(from.target, to.target) && from.target.kind !== 'void' && to.target.kind !== 'void')
      reporter.warn(at, `incompatible pointer types: converting ${change()}`);
    else if (dropsQualifiers(from, to)) reporter.warn(at, `converting ${change()} discards qualifiers`);
  } else if (from.kind === 'pointer' ? isInteger(to) && to !== BOOL : to.kind === 'pointer' && isInteger(from)) {
    if (!isNullPointer(value)) reporter.warn(at, `converting ${change()} without a cast`);
  } else if (value.kind === 'constant' && to.kind === 'scalar' && to.family !== 'float' && to !== BOOL) {
    const [before, after] = [Number(value.value), numberOf(constantValues(convert(value, to))![0]!)];
    if (!isInteger(from) ? !Number.isInteger(before) : before >= 2 ** (to.size * 8))
      reporter.warn(at, `converting ${change()} changes the value from ${before} to ${after}`);
  }
  return cast(context, at, value, to);
}

export function cast(context: Context, at: Token, value: Expression, to: Type): Expression {
  const from = value.type;
  refuseHalf(context, at, to);
  if (canCast(context, value, to)) return convert(value, to);
  let hint = '';
  if (from.kind === 'vector' && to.kind === 'vector' && from.length === to.length)
    hint = `; use convert_${spellType(to)}`;
  if (from.kind === 'pointer' && to.kind === 'pointer') hint = ': a pointer cannot change its address space';
  return context.fail(at, `cannot convert ${quote(from)} to ${quote(to)}${hint}`);
}

function canCast(context: Context, value: Expression, to: Type): boolean {
  const from = value.type;
  switch (to.kind) {
    case 'void':
      return true;
    case 'scalar':
      if (from.kind === 'sampler') return context.settings.inLibrary;
      return from.kind === 'scalar' || (from.kind === 'pointer' && isInteger(to));
    case 'vector':
      return from.kind === 'scalar' || from === to;
    case 'pointer':
      if (from.kind !== 'pointer') return isInteger(from);
      return from.qualifiers.space === to.qualifiers.space || isNullPointer(value);
    case 'sampler':
      return from === to || isInteger(from);
    case 'event':
      return from === to || isNullPointer(value);
    default:
      return to.kind !== 'array' && sameType(from, to);
  }
}
