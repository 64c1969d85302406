import { LIMITS } from '../limits.js';
import type * as Syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/token.js';
import type { Context } from './context.js';
import { asValue, checkInteger, checkValue, coerce, convert, literal, quote } from './conversions.js';
import type { Expression, Initializer } from './tree.js';
import {
  type ArrayType,
  INT,
  isAggregate,
  lengthOf,
  type RecordType,
  sizeOf,
  type Type,
  type Vector,
} from './types.js';

interface Slot {
  readonly type: Type;
  readonly offset: number;
  readonly unaligned: boolean;
}

/** An aggregate that a list is filling, and the member or element that is due next. */
interface Level extends Slot {
  readonly type: ArrayType | RecordType;
  index: number;
}

/** Gives the type too, since an initialiser completes an array of unknown length. */
export function checkInitializer(
  context: Context,
  syntax: Syntax.Initializer,
  type: Type,
): { type: Type; initializer: Initializer } {
  const entries: Initializer['entries'][number][] = [];
  let designated = false;

  /** Each of these gives the number of elements that it found, where the slot is an array. */
  function fill(slot: Slot, value: Syntax.Initializer): number {
    if (value.kind !== 'list') return store(slot, context.expression(value));
    const first = value.items[0];
    const wrapped = first?.value.kind === 'string' && first.designators.length === 0 && isCharacterArray(slot.type);
    if (isAggregate(slot.type) && !wrapped) return fillAggregate({ ...slot, type: slot.type, index: 0 }, value);
    if (value.items.some(({ designators }) => designators.length > 0))
      context.fail(value.at, `${quote(slot.type)} has no members to designate`);
    if (!first) return store(slot, literal(value.at, INT, 0));
    if (slot.type.kind === 'vector') return store(slot, listedVector(context, value, slot.type));
    if (value.items[1]) context.reporter.warn(value.items[1].value.at, `too many values for ${quote(slot.type)}`);
    return fill(slot, first.value);
  }

  function store({ type: due, offset, unaligned }: Slot, value: Expression): number {
    if (due.kind !== 'array') {
      entries.push({ offset, unaligned, value: coerce(context, asValue(context, value), due) });
      return 1;
    }
    const characters = charactersOf(value);
    if (!characters || !isCharacterArray(due)) context.fail(value.at, `${quote(due)} must be initialised with { ... }`);
    if (due.length !== undefined && characters.length - 1 > due.length)
      context.reporter.warn(value.at, `this string is too long for ${quote(due)}`);
    for (const character of characters.slice(0, due.length))
      entries.push({ offset: offset + character.offset, unaligned, value: convert(character.value, due.element) });
    return characters.length;
  }

  function fillAggregate(outermost: Level, list: Syntax.InitializerList): number {
    const levels = [outermost];
    const due = () => slotOf(levels.at(-1)!);
    const enter = (at: Token) => {
      const slot = due();
      if (!slot || !isAggregate(slot.type)) context.fail(at, 'there is no member or element here to initialise');
      levels.push({ ...slot, type: slot.type, index: 0 });
    };
    let count = 0;
    for (const { designators, value } of list.items) {
      if (designators.length > 0) levels.length = 1;
      designators.forEach((designator, depth) => {
        designated = true;
        if (depth > 0) enter(designator.at);
        while (!designate(context, levels.at(-1)!, designator)) enter(designator.at);
      });
      while (!due() && levels.length > 1) {
        levels.pop();
        step(levels.at(-1)!);
      }
      if (!due()) {
        context.reporter.warn(value.at, `too many values for ${quote(outermost.type)}`);
        continue;
      }
      if (value.kind === 'list') fill(due()!, value);
      else {
        const checked = context.expression(value);
        // Without braces, a value goes to the first member that can take it whole.
        while (!due() || !takesWhole(due()!.type, checked)) enter(value.at);
        store(due()!, checked);
      }
      count = Math.max(count, outermost.index + 1);
      step(levels.at(-1)!);
    }
    return count;
  }

  const length = fill({ type, offset: 0, unaligned: false }, syntax);
  const complete = type.kind === 'array' && type.length === undefined ? { ...type, length } : type;
  const covered = entries.reduce((sum, { value }) => sum + sizeOf(value.type), 0);
  return { type: complete, initializer: { entries, partial: designated || covered < sizeOf(complete) } };
}

const isCharacterArray = (type: Type) =>
  type.kind === 'array' && type.element.kind === 'scalar' && type.element.size === 1;

function charactersOf(value: Expression): Initializer['entries'] | undefined {
  return value.kind === 'variable' && value.at.kind === 'string' ? value.symbol.initializer?.entries : undefined;
}

function takesWhole(type: Type, value: Expression): boolean {
  return (
    !isAggregate(type) ||
    (type.kind === 'record' ? type === value.type : isCharacterArray(type) && !!charactersOf(value))
  );
}

function slotOf({ type, offset, unaligned, index }: Level): Slot | undefined {
  if (type.kind === 'array') {
    const inside = index < (type.length ?? Number.POSITIVE_INFINITY);
    return inside ? { type: type.element, offset: offset + index * sizeOf(type.element), unaligned } : undefined;
  }
  const member = type.members?.[index];
  if (!member || (member.type.kind === 'array' && member.type.length === undefined)) return undefined;
  return { type: member.type, offset: offset + member.offset, unaligned: unaligned || member.unaligned };
}

function step(level: Level): void {
  level.index += level.type.kind === 'record' && level.type.keyword === 'union' ? Number.POSITIVE_INFINITY : 1;
}

/** Returns false if it stopped at an anonymous member, within which the field lies. */
function designate(context: Context, level: Level, designator: Syntax.Designator): boolean {
  const { type } = level;
  const { at } = designator;
  if (designator.kind === 'index') {
    level.index = Number(checkInteger(context, designator.index, 'a designator'));
    if (type.kind !== 'array' || level.index < 0 || level.index >= (type.length ?? LIMITS.typeSize))
      context.fail(at, `${quote(type)} has no element ${level.index}`);
    return true;
  }
  const members = (type.kind === 'record' && type.members) || [];
  level.index = members.findIndex(({ name, type: inner }) =>
    name ? name === at.text : inner.kind === 'record' && inner.reachable.has(at.text),
  );
  return (members[level.index] ?? context.fail(at, `${quote(type)} has no member '${at.text}'`)).name !== '';
}

function listedVector(context: Context, { at, items }: Syntax.InitializerList, type: Vector): Expression {
  const parts = items.map(({ value }) =>
    value.kind === 'list' ? context.fail(value.at, "a vector's components take no braces") : checkValue(context, value),
  );
  const zero = parts.length === 1 && parts[0]!.kind === 'constant' && !parts[0]!.value;
  return zero ? parts[0]! : checkVectorLiteral(context, at, type, parts);
}

export function checkVectorLiteral(
  context: Context,
  at: Token,
  type: Vector,
  parts: readonly Expression[],
): Expression {
  const count = parts.reduce((sum, part) => sum + lengthOf(part.type), 0);
  if (count !== type.length) context.fail(at, `${quote(type)} needs ${type.length} components, but was given ${count}`);
  const operands = parts.map((part) => {
    if (part.type.kind !== 'vector') return coerce(context, part, type.element);
    return part.type.element === type.element
      ? part
      : context.fail(part.at, `${quote(part.type)} cannot be part of ${quote(type)}`);
  });
  return { kind: 'vector', type, at, operands };
}
