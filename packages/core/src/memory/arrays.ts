import type { ScalarName } from '../backend/index.js';
import { ComputeError } from '../errors.js';
import { invalid, mismatch } from '../validation.js';

interface ArraysByName<B extends ArrayBufferLike> {
  Int8Array: Int8Array<B>;
  Uint8Array: Uint8Array<B>;
  Uint8ClampedArray: Uint8ClampedArray<B>;
  Int16Array: Int16Array<B>;
  Uint16Array: Uint16Array<B>;
  Int32Array: Int32Array<B>;
  Uint32Array: Uint32Array<B>;
  BigInt64Array: BigInt64Array<B>;
  BigUint64Array: BigUint64Array<B>;
  Float32Array: Float32Array<B>;
  Float64Array: Float64Array<B>;
}

export type TypedArray = ArraysByName<ArrayBufferLike>[keyof ArraysByName<ArrayBufferLike>];

/** The plain, unshared array with the elements of `T`: what `read` makes. A Node `Buffer` gives a `Uint8Array`. */
export type ArrayOf<T extends TypedArray> = ArraysByName<ArrayBuffer>[T[typeof Symbol.toStringTag]];

/** A constructor such as `Float32Array`. */
export interface ArrayType<T extends TypedArray = TypedArray> {
  readonly prototype: T;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): T;
  new (buffer: ArrayBuffer, byteOffset?: number, length?: number): T;
}

/** Host memory that a transfer reads or fills. */
export type HostData = TypedArray | DataView | ArrayBufferLike;

/** The array that holds each OpenCL C scalar. A `half` is held as its bits. */
export const SCALAR_ARRAYS: Readonly<Record<ScalarName, ArrayType>> = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  long: BigInt64Array,
  ulong: BigUint64Array,
  half: Uint16Array,
  float: Float32Array,
  double: Float64Array,
};

export interface Element {
  readonly type: ArrayType;
  readonly scalar: ScalarName;
  readonly size: number;
  /** Equal for elements that may stand in for each other: the signed and unsigned integers of one width. */
  readonly family: number;
}

function describeElement(type: ArrayType, scalar: ScalarName): [string, Element] {
  const size = type.BYTES_PER_ELEMENT;
  return [type.name, { type, scalar, size, family: type.name.startsWith('Float') ? -size : size }];
}

/** By name, so that arrays from another realm are known too. */
const ELEMENTS = new Map([
  describeElement(Uint8ClampedArray, 'uchar'),
  ...Object.entries(SCALAR_ARRAYS)
    .filter(([scalar]) => scalar !== 'half')
    .map(([scalar, type]) => describeElement(type, scalar as ScalarName)),
]);

export const BYTE = ELEMENTS.get('Uint8Array')!;

/** The longest `Uint8Array` that Node 20 can make. */
export const MAX_HOST_BYTES = 2 ** 32;

export function elementOfType(type: unknown, what: string): Element {
  const element = typeof type === 'function' && ELEMENTS.get(type.name);
  if (!element) throw mismatch(what, 'a typed array constructor such as Float32Array', type);
  return element;
}

export function elementOfArray(value: unknown): Element | undefined {
  return ArrayBuffer.isView(value) ? ELEMENTS.get((value as TypedArray)[Symbol.toStringTag]) : undefined;
}

export function isArrayBuffer(value: unknown): value is ArrayBufferLike {
  const tag = (value as ArrayBuffer | undefined)?.[Symbol.toStringTag];
  return tag === 'ArrayBuffer' || tag === 'SharedArrayBuffer';
}

export function allocate(element: Element, length: number): TypedArray {
  try {
    return new element.type(length);
  } catch (cause) {
    const message = `The host cannot make a ${element.type.name} of ${length} elements. Work on a part at a time.`;
    throw new ComputeError('OUT_OF_MEMORY', message, { cause });
  }
}

export function viewOf(data: unknown, what: string): ArrayBufferView {
  if (ArrayBuffer.isView(data)) return data;
  if (isArrayBuffer(data)) return { buffer: data, byteOffset: 0, byteLength: data.byteLength };
  throw mismatch(what, 'a typed array or an ArrayBuffer', data);
}

export function bytesOf(view: ArrayBufferView, start = 0, size = view.byteLength): Uint8Array {
  if (size > MAX_HOST_BYTES) {
    throw invalid(`This call takes up to 4 GiB of host memory, not ${size} bytes. Use read and write for more.`);
  }
  return size === 0 ? new Uint8Array(0) : new Uint8Array(view.buffer, view.byteOffset + start, size);
}

/** Checks host memory that stands for elements of a buffer or an image. Raw memory takes arrays of any type. */
export function checkHostData(data: unknown, memory: { element: Element; raw: boolean }, what: string) {
  const view = viewOf(data, what);
  const { element, raw } = memory;
  const given = elementOfArray(data);
  if (!raw && given && given.family !== element.family) {
    throw mismatch(what, `a ${element.type.name}, like the memory on the device`, data);
  }
  if (view.byteLength % element.size !== 0) {
    throw invalid(`${what} has ${view.byteLength} bytes, which is no whole number of ${element.size}-byte elements.`);
  }
  if ((view.buffer as ArrayBuffer).resizable) {
    throw invalid(`${what} lies in a resizable ArrayBuffer, which could shrink mid-command. Use one of fixed length.`);
  }
  return view;
}
