import { checkCount, invalid } from '../validation.js';
import { type ArrayType, type Element, elementOfType, type TypedArray } from './arrays.js';

/** The argument for a `__local` pointer. It belongs to no context, and launches may share it. */
export class LocalMemory<T extends TypedArray = TypedArray> {
  /** For the type checker alone. Raw bytes hold `never`, and so suit any pointer. */
  declare readonly holds: T;
  readonly byteLength: number;
  /** @internal Absent for raw bytes. */
  readonly element: Element | undefined;

  /** @internal */
  constructor(byteLength: number, element?: Element) {
    this.byteLength = byteLength;
    this.element = element;
  }
}

/** Local memory for each work-group, as `length` elements of a type. */
export function local<T extends TypedArray>(type: ArrayType<T>, length: number): LocalMemory<T>;
/** Local memory for each work-group, as raw bytes that any `__local` pointer takes. */
export function local(byteLength: number): LocalMemory<never>;
export function local(type: ArrayType | number, length?: number): LocalMemory {
  if (typeof type === 'number') {
    if (length !== undefined) throw invalid('local takes a length only after a type, as in local(Float32Array, 64).');
    return new LocalMemory(checkCount(type, 'The byte length of local memory', 1));
  }
  const element = elementOfType(type, 'The type of local memory');
  return new LocalMemory(checkCount(length, 'The length of local memory', 1) * element.size, element);
}
