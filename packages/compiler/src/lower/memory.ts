import type { AddressSpace } from '@sdk/core/backend';
import { alignOf, integerOf, isAggregate, lengthOf, sizeOf, type Type } from '../check/types.js';
import {
  constant,
  ELEMENTS,
  type Element,
  type Load,
  type MemoryObject,
  type Position,
  type Value,
} from '../ir/index.js';
import { type Builder, definitions } from './builder.js';
import { isUnsigned } from './notes.js';
import { memoryElement, packPointer, unpackPointer, zerosOf } from './values.js';

/** All that an access needs to know but its element. */
export interface Address {
  readonly space: AddressSpace;
  readonly root: Value;
  readonly offset: Value;
  readonly volatile: boolean;
  readonly unaligned: boolean;
  readonly declared?: Load['declared'];
  readonly raw?: boolean;
  readonly at: Position | undefined;
}

/** Aggregates up to this many parts are copied without a loop, so that they can be promoted to values. */
const UNROLLED_PARTS = 64;
/** A struct with more parts is copied as plain words. */
const TYPED_PARTS = 256;

export function startOf(object: MemoryObject, at?: Position): Address {
  const root = { kind: 'root', type: 'i32', object } as const;
  return { space: object.space, root, offset: constant('i64', 0), volatile: false, unaligned: false, at };
}

export function displace(builder: Builder, address: Address, bytes: number | Value, unaligned = false): Address {
  return {
    ...address,
    offset: builder.combine('add', address.offset, bytes),
    unaligned: address.unaligned || unaligned,
  };
}

/** The bytes that `index` elements take. The index is an `i64`, or an unsigned `i32`. */
export function scale(builder: Builder, index: Value, size: number): Value {
  return builder.combine(
    'multiply',
    index.type === 'i64' ? index : builder.apply('extendUnsigned', 'i64', index),
    size,
  );
}

export function loadElements(builder: Builder, address: Address, element: Element, count: number): readonly Value[] {
  const results = definitions(Array(count).fill(ELEMENTS[element].type));
  return builder.emit({ kind: 'load', ...address, element, results }).results;
}

export function storeElements(builder: Builder, address: Address, element: Element, values: readonly Value[]): void {
  builder.emit({ kind: 'store', ...address, element, values });
}

export function holding(address: Address, type: Type): Address {
  return { ...address, declared: { align: alignOf(type), unsigned: isUnsigned(type) } };
}

export function load(builder: Builder, address: Address, type: Type): readonly Value[] {
  const values = loadElements(builder, holding(address, type), memoryElement(type), lengthOf(type));
  return type.kind === 'pointer' ? unpackPointer(builder, values[0]!) : values;
}

export function store(builder: Builder, address: Address, type: Type, values: readonly Value[]): void {
  storeElements(
    builder,
    holding(address, type),
    memoryElement(type),
    type.kind === 'pointer' ? [packPointer(builder, values)] : values,
  );
}

export function copy(builder: Builder, to: Address, from: Address, type: Type): void {
  forEachPart(builder, [to, from], type, ([target, source], part) =>
    store(builder, target!, part, load(builder, source!, part)),
  );
}

export function clear(builder: Builder, address: Address, type: Type): void {
  forEachPart(builder, [address], type, ([target], part) => store(builder, target!, part, zerosOf(part)));
}

const partCounts = new WeakMap<Type, number>();

function countParts(type: Type): number {
  if (type.kind === 'array') return (type.length ?? 0) * countParts(type.element);
  if (type.kind !== 'record') return 1;
  if (!partCounts.has(type))
    partCounts.set(
      type,
      type.members!.reduce((sum, member) => sum + countParts(member.type), 0),
    );
  return partCounts.get(type)!;
}

/** Visits each scalar, vector and pointer of an object, at the same place in each of several copies. */
function forEachPart(
  builder: Builder,
  addresses: readonly Address[],
  type: Type,
  visit: (addresses: readonly Address[], part: Type) => void,
): void {
  const descend = (part: Type, bytes: number | Value, unaligned = false) =>
    forEachPart(
      builder,
      addresses.map((address) => displace(builder, address, bytes, unaligned)),
      part,
      visit,
    );
  if (!isAggregate(type)) visit(addresses, type);
  else if (sizeOf(type) === 0) return;
  else if (type.kind === 'array') {
    const { element, length = 0 } = type;
    if (countParts(type) <= UNROLLED_PARTS)
      for (let index = 0; index < length; index++) descend(element, index * sizeOf(element));
    else
      builder.count(
        (index) => builder.compare('lessUnsigned', index, length),
        (index) => descend(element, scale(builder, index, sizeOf(element))),
      );
  } else if (type.keyword === 'struct' && countParts(type) <= TYPED_PARTS)
    for (const member of type.members!) descend(member.type, member.offset, member.unaligned);
  else {
    const element = integerOf(Math.min(4, alignOf(type)), 'unsigned');
    const words = addresses.map((address) => ({ ...address, raw: true }));
    forEachPart(builder, words, { kind: 'array', element, length: type.size / element.size }, visit);
  }
}
