import type { BackendBuffer } from '../backend/index.js';
import type { Context } from '../context/context.js';
import { Handle } from '../context/handle.js';
import { checkUsable, Resource, resourceCheck } from '../context/resource.js';
import { checkCount, checkOptions, invalid, mismatch } from '../validation.js';
import {
  type ArrayOf,
  type ArrayType,
  BYTE,
  bytesOf,
  type Element,
  elementOfArray,
  elementOfType,
  isArrayBuffer,
  type TypedArray,
  viewOf,
} from './arrays.js';

/** A run of elements. By default it starts at 0 and goes to the end. */
export interface Span {
  readonly offset?: number;
  readonly length?: number;
}

/** Device memory that holds the elements of a `T`. */
export class DeviceBuffer<T extends TypedArray = TypedArray> extends Resource {
  readonly arrayType: ArrayType<T>;
  readonly length: number;
  readonly byteLength: number;
  /** Made from bytes, so that any pointer parameter takes it. */
  readonly raw: boolean;
  /** @internal */
  readonly element: Element;
  /** @internal */
  readonly storage: Storage;

  /** @internal */
  constructor(context: Context, storage: Storage, element: Element | undefined, base?: DeviceBuffer) {
    super(context, storage.handle, base);
    this.storage = storage;
    this.raw = !element;
    this.element = element ?? BYTE;
    this.arrayType = this.element.type as ArrayType<T>;
    this.byteLength = storage.size;
    this.length = storage.size / this.element.size;
  }

  /** Where it starts in the whole allocation, which is 0 but for a sub-buffer. */
  get byteOffset(): number {
    return this.storage.offset;
  }

  /** The same memory as elements of another type. Disposing of either disposes of both. */
  as<U extends TypedArray>(type: ArrayType<U>): DeviceBuffer<ArrayOf<U>> {
    checkUsable(this, this, 'The buffer');
    const element = elementOfType(type, 'The new type');
    if (this.byteLength % element.size !== 0) {
      throw invalid(`A buffer of ${this.byteLength} bytes holds no whole number of ${type.name} elements.`);
    }
    return new DeviceBuffer(this.context, this.storage, element, this);
  }

  /** Whether the two share any bytes, as a buffer does with itself, its sub-buffers and its other types. */
  overlaps(other: DeviceBuffer): boolean {
    if (!(other instanceof DeviceBuffer)) throw mismatch('The other buffer', 'a buffer', other);
    const [a, b] = [this.storage, other.storage];
    return a.root === b.root && Math.max(a.offset, b.offset) < Math.min(a.offset + a.size, b.offset + b.size);
  }

  /** A part of the same memory. It starts at a multiple of the device's `subBufferAlignment` bytes. */
  subBuffer(span: Span): DeviceBuffer<T> {
    checkOptions(span, ['offset', 'length'], 'subBuffer');
    checkUsable(this, this, 'The buffer');
    const { context, element } = this;
    const { start, size } = locate(this, span.offset, span.length, 'The sub-buffer');
    const alignment = Math.max(...context.devices.map((device) => device.limits.subBufferAlignment));
    if (size > 0 && start % alignment !== 0) {
      throw invalid(
        `A sub-buffer's offset must be a multiple of ${alignment / element.size} elements ` +
          `(the device's subBufferAlignment is ${alignment} bytes), but got ${span.offset}.`,
      );
    }
    const { root } = this.storage;
    const offset = this.storage.offset + start;
    const object = size > 0 ? context.state.backend.createSubBuffer(root!, offset, size) : undefined;
    const storage = { object, root, offset, size, handle: new Handle(this.handle, object) };
    return new DeviceBuffer(context, storage, this.raw ? undefined : element, this);
  }
}

interface Storage {
  /** Absent for an empty buffer, which no backend sees. */
  readonly object: BackendBuffer | undefined;
  /** The whole allocation, in which this one starts at byte `offset`. */
  readonly root: BackendBuffer | undefined;
  readonly offset: number;
  readonly size: number;
  readonly handle: Handle;
}

export const checkBuffer = resourceCheck(
  (value): value is DeviceBuffer => value instanceof DeviceBuffer,
  'a buffer from context.createBuffer',
);

/** Checks a span of elements against a buffer, and gives it in bytes. */
export function locate(buffer: DeviceBuffer, offset = 0, length: number | undefined, what: string) {
  checkCount(offset, 'offset');
  const count = length === undefined ? Math.max(buffer.length - offset, 0) : checkCount(length, 'length');
  if (offset + count > buffer.length) {
    throw invalid(`${what} covers ${count} elements from offset ${offset}, but the buffer has ${buffer.length}.`);
  }
  return { start: offset * buffer.element.size, size: count * buffer.element.size };
}

export function createBuffer(context: Context, source: unknown, length: number | undefined): DeviceBuffer {
  const { state } = context;
  state.checkOpen();
  const { element, size, initial } = readContents(source, length);
  state.checkAllocation(size, 'A buffer');
  const object = size > 0 ? state.backend.createBuffer(size, initial && bytesOf(initial)) : undefined;
  const handle = new Handle(state.handle, object, size);
  return new DeviceBuffer(context, { object, root: object, offset: 0, size, handle }, element);
}

function readContents(
  source: unknown,
  length: unknown,
): { element?: Element; size: number; initial?: ArrayBufferView } {
  if (typeof source === 'function') {
    const element = elementOfType(source, 'The type of a buffer');
    return { element, size: checkCount(length, 'The length of a buffer') * element.size };
  }
  if (length !== undefined) throw invalid('createBuffer takes a length only after a type, as in (Float32Array, 3).');
  if (typeof source === 'number') return { size: checkCount(source, 'The byte length of a buffer') };
  const what = 'The contents of a buffer';
  if (!ArrayBuffer.isView(source) && !isArrayBuffer(source)) {
    throw mismatch(what, 'a typed array such as Float32Array.of(1, 2), an ArrayBuffer or a byte length', source);
  }
  return { element: elementOfArray(source), size: source.byteLength, initial: viewOf(source, what) };
}
