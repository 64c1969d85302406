import { type ArrayType, ComputeError, type DeviceBuffer, type Queue, SCALAR_ARRAYS } from '@sdk/core';
import { checkBuffer, checkCount, type Defines, invalid, mismatch } from '@sdk/library';

/** A number, or a `bigint` for 64-bit integers. */
export type Scalar = number | bigint;

export interface Element {
  readonly name: string;
  readonly type: ArrayType;
  readonly size: number;
  readonly floating: boolean;
  readonly signed: boolean;
}

const ELEMENTS = new Map<unknown, Element>();
for (const [name, type] of [...Object.entries(SCALAR_ARRAYS), ['uchar', Uint8ClampedArray] as const]) {
  const floating = name === 'float' || name === 'double';
  if (name !== 'half')
    ELEMENTS.set(type, { name, type, size: type.BYTES_PER_ELEMENT, floating, signed: name[0] !== 'u' });
}
const TYPES = Array.from(ELEMENTS.values(), (element) => element.type);
const UNSIGNED = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array };

/** Kernels index with `uint`, and a last tile may reach past the end. */
const MOST_LENGTH = 2 ** 31;

export const elementOf = (type: ArrayType) => ELEMENTS.get(type)!;

export const unsignedOf = (size: number) => elementOf(UNSIGNED[size as keyof typeof UNSIGNED]);

export const asBits = (buffer: DeviceBuffer): DeviceBuffer =>
  buffer.as(unsignedOf(buffer.arrayType.BYTES_PER_ELEMENT).type);

export function checkType(queue: Queue, type: unknown, what: string): Element {
  const element = ELEMENTS.get(type);
  if (!element) throw mismatch(what, 'a type of array, such as Float32Array', type);
  if (element.name !== 'double' || queue.device.features.has('fp64')) return element;
  throw new ComputeError('UNSUPPORTED', `${what} is double, which ${queue.device.name} does not support.`);
}

export const checkElements = (queue: Queue, value: unknown, what: string, length = 0) =>
  checkBuffer(queue, value, what, TYPES, length);

export function checkLength(length: unknown, call: string): number {
  if (checkCount(length, `${call}: length`) <= MOST_LENGTH) return length as number;
  throw new ComputeError('UNSUPPORTED', `${call}: length is ${length}, over the limit of ${MOST_LENGTH}.`);
}

/** A buffer, and how many of its elements a call covers. */
export function readInput(queue: Queue, value: unknown, given: number | undefined, call: string, name = 'input') {
  const buffer = checkElements(queue, value, `${call}: ${name}`);
  const length = checkLength(given ?? buffer.length, call);
  checkElements(queue, buffer, `${call}: ${name}`, length);
  return { buffer, length, element: elementOf(buffer.arrayType) };
}

export function rangeOf({ size, signed }: Element): [least: bigint, most: bigint] {
  const count = 1n << BigInt(8 * size);
  return signed ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

/** Refuses what the type cannot hold, which an array would wrap or truncate. */
export function checkScalar(value: unknown, element: Element, what: string): Scalar {
  if (element.floating) {
    if (typeof value !== 'number') throw mismatch(what, 'a number', value);
    if (element.size === 8 || Number.isFinite(Math.fround(value)) || !Number.isFinite(value)) return value;
    throw invalid(`${what} is ${value}, which is too large for a float.`);
  }
  const [least, most] = rangeOf(element);
  const isWhole = typeof value === 'bigint' || Number.isSafeInteger(value);
  if (isWhole && (value as Scalar) >= least && (value as Scalar) <= most) return value as Scalar;
  throw mismatch(what, `a whole number in the range of ${element.name}`, value);
}

/** What keys.h needs. */
export function keyDefines({ size, floating, signed }: Element): Defines {
  return { BITS: 8 * size, Bits: unsignedOf(size).name, FLOATING: floating, SIGNED: signed };
}
