// Lvalues: their parts, their addresses and writes to them.
import { constantValues } from '../lower/constants.js';
import type { Token } from '../preprocess/token.js';
import type { Context } from './context.js';
import { addressOf, asValue, coerce, convert, integerValue, quote, variableOf } from './conversions.js';
import { checkBinary } from './operators.js';
import type { Expression, Held } from './tree.js';
import { isInteger, LONG, type Vector, vectorOf } from './types.js';

export function checkDereference(context: Context, at: Token, pointer: Expression): Expression {
  if (pointer.type.kind !== 'pointer') context.fail(at, `'${at.text}' needs a pointer, not ${quote(pointer.type)}`);
  return { kind: 'dereference', type: pointer.type.target, at, place: pointer.type.qualifiers, pointer };
}

export function checkAddress(context: Context, at: Token, operand: Expression): Expression {
  if (operand.kind === 'swizzle' || (operand.kind === 'element' && operand.base.type.kind === 'vector'))
    context.fail(at, "a vector's component has no address");
  if (!operand.place || operand.type.kind === 'image' || operand.type.kind === 'sampler')
    context.fail(at, `this ${quote(operand.type)} has no address`);
  return addressOf(operand);
}

export function checkSubscript(context: Context, at: Token, base: Expression, index: Expression): Expression {
  const { type, place } = base;
  if (isInteger(type) && (index.type.kind === 'pointer' || index.type.kind === 'array'))
    return checkSubscript(context, at, index, base);
  if (!isInteger(index.type)) context.fail(index.at, `a subscript must be an integer, not ${quote(index.type)}`);
  if (type.kind === 'scalar' && context.settings.inLibrary) return base;
  if (type.kind === 'pointer') return checkDereference(context, at, checkBinary(context, at, '+', base, index));
  if (type.kind !== 'array' && type.kind !== 'vector') context.fail(at, `${quote(type)} cannot take a subscript`);
  const known = type.kind === 'vector' ? integerValue(index) : undefined;
  if (known !== undefined && known >= 0n && known < type.length!)
    return { kind: 'swizzle', type: type.element, at, place, base, indices: [Number(known)] };
  if (index.kind === 'constant' && type.length && index.value > type.length)
    context.reporter.warn(at, `index ${index.value} is past the end of ${quote(type)}`);
  return { kind: 'element', type: type.element, at, place, base, index: convert(index, LONG) };
}

export function checkMember(context: Context, name: Token, base: Expression): Expression {
  const { type } = base;
  if (type.kind === 'vector') {
    const indices =
      componentsOf(type, name.text) ?? context.fail(name, `${quote(type)} has no component '${name.text}'`);
    return {
      kind: 'swizzle',
      type: vectorOf(type.element, indices.length),
      at: name,
      place: base.place,
      base,
      indices,
    };
  }
  const member = type.kind === 'record' ? type.reachable.get(name.text) : undefined;
  if (!member)
    context.fail(name, `${quote(type)} has no member '${name.text}'${type.kind === 'pointer' ? "; use '->'" : ''}`);
  const place = base.place && {
    space: base.place.space,
    const: base.place.const || member.const,
    volatile: base.place.volatile || member.volatile,
    unaligned: base.place.unaligned || member.unaligned,
  };
  return {
    kind: 'member',
    type: member.type,
    at: name,
    place,
    base,
    offset: member.offset,
    unaligned: member.unaligned,
  };
}

function componentsOf({ length }: Vector, selector: string): number[] | undefined {
  const half = Math.ceil(length / 2);
  const run = (start: number, step: number) => Array.from({ length: half }, (_, index) => start + index * step);
  if (selector === 'lo' || selector === 'hi') return run(selector === 'lo' ? 0 : half, 1);
  if (selector === 'even' || selector === 'odd') return run(selector === 'even' ? 0 : 1, 2);
  const numbered = /^s[\da-f]+$/i.test(selector);
  const alphabet = numbered ? '0123456789abcdef' : 'xyzw'.includes(selector[0]!) ? 'xyzw' : 'rgba';
  const indices = [...(numbered ? selector.slice(1).toLowerCase() : selector)].map((letter) =>
    alphabet.indexOf(letter),
  );
  const valid = [1, 2, 3, 4, 8, 16].includes(indices.length) && indices.every((index) => index >= 0 && index < length);
  return valid ? indices : undefined;
}

function requireWritable(context: Context, at: Token, target: Expression): void {
  const { place, type } = target;
  const symbol = variableOf(target);
  const subject = symbol && target.kind === 'variable' ? `'${symbol.name}'` : `this ${quote(type)}`;
  if (!place) context.fail(at, `'${at.text}' needs a variable or other lvalue to change`);
  if (place.space === 'constant') context.fail(at, `cannot change ${subject}, which is in __constant memory`);
  if (place.const) context.fail(at, `cannot change ${subject}, which is const`);
  if (type.kind === 'array' || type.kind === 'image') context.fail(at, `${quote(type)} cannot be assigned to`);
  for (let part = target; part.kind === 'swizzle'; part = part.base)
    if (new Set(part.indices).size < part.indices.length) context.fail(at, 'cannot assign to one component twice');
  asValue(context, target);
  if (symbol) symbol.assigned = true;
}

export function checkAssignment(context: Context, at: Token, target: Expression, value: Expression): Expression {
  requireWritable(context, at, target);
  return { kind: 'assign', type: target.type, at, target, value: coerce(context, value, target.type) };
}

export function checkUpdate(
  context: Context,
  at: Token,
  symbol: string,
  target: Expression,
  operand: Expression,
  givesOld = false,
): Expression {
  requireWritable(context, at, target);
  const { type } = target;
  const current: Held = { kind: 'held', type, at };
  const held: Held = { kind: 'held', type: operand.type, at: operand.at };
  // A constant stays in sight, since the rules for a scalar beside a vector depend on it.
  const right = type.kind === 'vector' && constantValues(operand) ? operand : held;
  const value = coerce(context, checkBinary(context, at, symbol, current, right), type);
  return { kind: 'update', type, at, target, operand, current, held, value, givesOld };
}
