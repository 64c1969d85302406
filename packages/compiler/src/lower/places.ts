// Finding, reading, writing and initialising objects.
import type { Expression, VariableSymbol } from '../check/tree.js';
import { isAggregate, lengthOf, type Pointer, sizeOf, type Type } from '../check/types.js';
import { constant, ELEMENTS, type Position, type Value } from '../ir/index.js';
import type { Frame, Place } from './frame.js';
import {
  type Address,
  clear,
  copy,
  displace,
  load,
  loadElements,
  scale,
  startOf,
  store,
  storeElements,
} from './memory.js';
import { noteSubscript, noteUnsetObject, noteValue, unsetValues } from './notes.js';
import { memoryElement, valueType, valueTypes } from './values.js';

export const inMemory = (address: Address): Place => ({ kind: 'memory', address });

export function needsMemory({ type, escapes, qualifiers }: VariableSymbol): boolean {
  return escapes || isAggregate(type) || qualifiers.space !== 'private';
}

/** Made at first use, since a jump may pass over the declaration. */
export function storageOf(frame: Frame, symbol: VariableSymbol): Place {
  let place = frame.places.get(symbol);
  if (place) return place;
  const { name, type, qualifiers } = symbol;
  if (!needsMemory(symbol)) place = { kind: 'registers', cells: valueTypes(type).map((one) => ({ type: one, name })) };
  else if (qualifiers.space === 'private') place = inMemory(frame.allocate(name, type, symbol.at, symbol.align));
  else place = inMemory({ ...startOf(frame.linkage.objectOf(symbol)), volatile: qualifiers.volatile });
  frame.places.set(symbol, place);
  if (frame.linkage.notes && place.kind === 'registers') for (const cell of place.cells) frame.owners.set(cell, symbol);
  return place;
}

/** A variable that never changes is its values. */
export function fix(frame: Frame, symbol: VariableSymbol, values: readonly Value[]): void {
  frame.places.set(symbol, { kind: 'registers', cells: values });
  if (frame.linkage.notes) noteValue(frame, symbol, values, frame.position(symbol.at));
}

export function pointedTo(frame: Frame, pointer: Expression, at = pointer.at): Address {
  const [root, offset] = frame.values(pointer) as [Value, Value];
  const { space, volatile, unaligned } = (pointer.type as Pointer).qualifiers;
  return { space, root, offset, volatile, unaligned, at: frame.position(at) };
}

/** Of an lvalue in memory, or any aggregate. `accessed`: it is about to be read or written. */
export function addressOf(frame: Frame, expression: Expression, accessed = false): Address {
  const { builder } = frame;
  switch (expression.kind) {
    case 'literal':
    case 'variable': {
      const { symbol } = expression;
      if (expression.kind === 'literal' && symbol.qualifiers.space === 'private') initialize(frame, symbol);
      return { ...(storageOf(frame, symbol) as Place & { kind: 'memory' }).address, at: frame.position(expression.at) };
    }
    case 'dereference':
      return pointedTo(frame, expression.pointer, expression.at);
    case 'member': {
      const address = displace(
        builder,
        addressOf(frame, expression.base, accessed),
        expression.offset,
        expression.unaligned,
      );
      return expression.place?.volatile && address.space !== 'private' ? { ...address, volatile: true } : address;
    }
    case 'element':
      return elementAddress(frame, addressOf(frame, expression.base, accessed), expression, accessed);
    default:
      return frame.rules.aggregate(frame, expression);
  }
}

function elementAddress(
  frame: Frame,
  base: Address,
  element: Expression & { kind: 'element' },
  accessed = false,
): Address {
  const index = frame.scalar(element.index);
  if (accessed) noteSubscript(frame, element, index);
  const bytes = scale(frame.builder, index, sizeOf(element.type));
  return { ...displace(frame.builder, base, bytes), at: frame.position(element.at) };
}

export function placeOf(frame: Frame, expression: Expression): Place {
  switch (expression.kind) {
    case 'literal':
    case 'variable': {
      const { symbol } = expression;
      if (symbol.known) return { kind: 'registers', cells: symbol.known };
      if (needsMemory(symbol)) return inMemory(addressOf(frame, expression));
      if (expression.kind === 'literal' && !symbol.assigned)
        return { kind: 'registers', cells: frame.values(symbol.initializer!.entries[0]!.value) };
      if (expression.kind === 'literal') initialize(frame, symbol);
      return storageOf(frame, symbol);
    }
    case 'dereference':
    case 'member':
      return inMemory(addressOf(frame, expression, true));
    case 'element': {
      const { base, index } = expression;
      if (base.type.kind === 'array') return inMemory(addressOf(frame, expression, true));
      const vector = placeOf(frame, base);
      if (vector.kind === 'memory' && !vector.components)
        return inMemory(elementAddress(frame, vector.address, expression));
      return { kind: 'picked', vector, type: base.type, index: frame.scalar(index) };
    }
    case 'swizzle': {
      const { base, indices } = expression;
      const vector = placeOf(frame, base) as Exclude<Place, { kind: 'picked' }>;
      if (vector.kind === 'registers') return { kind: 'registers', cells: indices.map((index) => vector.cells[index]) };
      const all = vector.components ?? Array.from({ length: lengthOf(base.type) }, (_, index) => index);
      return { ...vector, components: indices.map((index) => all[index]) };
    }
    default:
      return { kind: 'registers', cells: frame.values(expression) };
  }
}

/** Groups components into runs of neighbours, so that no access touches one that the source did not name. */
function runsOf(components: readonly (number | undefined)[]): number[][] {
  const runs: number[][] = [];
  for (const component of [...new Set(components.filter((one) => one !== undefined))].sort((a, b) => a - b)) {
    if (runs.at(-1)?.at(-1) === component - 1) runs.at(-1)!.push(component);
    else runs.push([component]);
  }
  return runs;
}

export function read(frame: Frame, place: Place, type: Type): readonly Value[] {
  const { builder } = frame;
  if (place.kind === 'registers')
    return place.cells.map((cell) =>
      !cell ? constant(valueType(type), 0) : 'kind' in cell ? cell : builder.get(cell),
    );
  if (place.kind === 'picked') {
    const picks = (index: number) => builder.compare('equal', place.index, index);
    return [
      read(frame, place.vector, place.type).reduce((rest, value, index) => builder.select(picks(index), value, rest)),
    ];
  }
  if (!place.components) return load(builder, place.address, type);
  const element = memoryElement(type);
  const loaded = new Map<number | undefined, Value>();
  for (const run of runsOf(place.components)) {
    const address = displace(builder, place.address, run[0]! * ELEMENTS[element].size);
    for (const [index, value] of loadElements(builder, address, element, run.length).entries())
      loaded.set(run[index], value);
  }
  return place.components.map((component) => loaded.get(component) ?? constant(valueType(type), 0));
}

export function write(
  frame: Frame,
  place: Place,
  type: Type,
  values: readonly Value[],
  at: Position | undefined,
): void {
  const { builder } = frame;
  if (place.kind === 'registers') {
    place.cells.forEach((cell, index) => {
      if (cell && !('kind' in cell)) builder.set(cell, values[index]!, at);
    });
    const owner = frame.owners.get(place.cells[0]);
    if (owner) noteValue(frame, owner, read(frame, storageOf(frame, owner), owner.type), at);
  } else if (place.kind === 'picked') {
    const merge = (old: Value, index: number) =>
      builder.select(builder.compare('equal', place.index, index), values[0]!, old);
    write(frame, place.vector, place.type, read(frame, place.vector, place.type).map(merge), at);
  } else if (place.components) {
    const { address, components } = place;
    const element = memoryElement(type);
    for (const run of runsOf(components)) {
      const stored = run.map((component) => values[components.indexOf(component)]!);
      storeElements(builder, displace(builder, address, run[0]! * ELEMENTS[element].size), element, stored);
    }
  } else store(builder, place.address, type, values);
}

/** Evaluates an expression of any type into memory. */
export function evaluateInto(frame: Frame, address: Address, value: Expression): void {
  if (isAggregate(value.type)) copy(frame.builder, address, addressOf(frame, value), value.type);
  else store(frame.builder, address, value.type, frame.values(value));
}

export function initialize(frame: Frame, symbol: VariableSymbol): void {
  const { type, initializer } = symbol;
  const place = storageOf(frame, symbol);
  if (place.kind !== 'memory') {
    // Zeros end the old value's life, which would otherwise be carried round any enclosing loop.
    const values = initializer ? frame.values(initializer.entries[0]!.value) : unsetValues(frame, symbol);
    write(frame, place, type, values, frame.position(symbol.at));
    return;
  }
  if (!initializer && place.address.space === 'private') noteUnsetObject(frame, symbol, place.address);
  if (initializer?.partial) clear(frame.builder, place.address, type);
  for (const { offset, unaligned, value } of initializer?.entries ?? [])
    evaluateInto(frame, displace(frame.builder, place.address, offset, unaligned), value);
}
