import type { Field, Layout, ScalarName } from '../backend/index.js';
import { elementOfArray, isArrayBuffer, SCALAR_ARRAYS, type TypedArray } from '../memory/arrays.js';
import { describe, invalid } from '../validation.js';
import { SCALAR_CODECS } from './scalars.js';

/** A value of an OpenCL C type: arrays for vectors and arrays, objects for structs, or any type's exact bytes. */
export type Value =
  number | bigint | ArrayBufferLike | TypedArray | readonly Value[] | { readonly [field: string]: Value };

/** Writes a value over zeroed memory, or says why it cannot. */
export type Encoder = (view: DataView, at: number, value: unknown) => Refusal | undefined;

/** `path` leads from the whole value to the part at fault, as in `.points[2].x`. */
export interface Refusal {
  readonly path: string;
  readonly problem: string;
}

export function refusalError(what: string, { path, problem }: Refusal) {
  return invalid(`${what}${path && `, at ${path},`} ${problem}.`);
}

export function createEncoder(layout: Layout): Encoder {
  switch (layout.kind) {
    case 'scalar':
      return scalarEncoder(layout.scalar);
    case 'vector':
      return listEncoder(layout, scalarEncoder(layout.scalar), SCALAR_ARRAYS[layout.scalar].BYTES_PER_ELEMENT);
    case 'array':
      return listEncoder(layout, createEncoder(layout.element), layout.element.size);
    case 'struct':
    case 'union':
      return recordEncoder(layout.kind, layout.size, layout.fields);
    case 'opaque':
      return bytesEncoder(layout.size, `an ArrayBuffer of ${layout.size} bytes`);
  }
}

/** The last resort of every encoder. */
function bytesEncoder(size: number, expected: string): Encoder {
  return (view, at, value) => {
    if (!isArrayBuffer(value)) return { path: '', problem: `must be ${expected}, but got ${describe(value)}` };
    if (value.byteLength !== size) {
      return { path: '', problem: `takes ${size} bytes, but got an ArrayBuffer of ${value.byteLength}` };
    }
    new Uint8Array(view.buffer, view.byteOffset + at, size).set(new Uint8Array(value));
    return undefined;
  };
}

function scalarEncoder(scalar: ScalarName): Encoder {
  const { write, expected } = SCALAR_CODECS[scalar];
  const asBytes = bytesEncoder(SCALAR_ARRAYS[scalar].BYTES_PER_ELEMENT, expected);
  return (view, at, value) => (write(view, at, value) ? undefined : asBytes(view, at, value));
}

function listEncoder({ size, length }: { size: number; length: number }, item: Encoder, stride: number): Encoder {
  const asBytes = bytesEncoder(size, `an array of length ${length}`);
  return (view, at, value) => {
    const list = value as ArrayLike<unknown>;
    if (!(Array.isArray(value) || elementOfArray(value)) || list.length !== length) return asBytes(view, at, value);
    for (let index = 0; index < length; index++) {
      const refusal = item(view, at + index * stride, list[index]);
      if (refusal) return { ...refusal, path: `[${index}]${refusal.path}` };
    }
    return undefined;
  };
}

function recordEncoder(kind: 'struct' | 'union', size: number, fields: readonly Field[]): Encoder {
  const names = fields.map((field) => field.name);
  const expected = `an object with ${kind === 'union' ? 'one of ' : ''}the fields ${names.join(', ')}`;
  const asBytes = bytesEncoder(size, expected);
  const members = fields.map(({ name, offset, layout }) => ({ name, offset, encode: createEncoder(layout) }));
  return (view, at, value) => {
    if (typeof value !== 'object' || value === null || Symbol.iterator in value || isArrayBuffer(value)) {
      return asBytes(view, at, value);
    }
    const keys = Object.keys(value);
    const stray = keys.find((key) => !names.includes(key));
    if (stray !== undefined) return { path: '', problem: `has no field '${stray}': it must be ${expected}` };
    if (kind === 'union' && keys.length !== 1) return { path: '', problem: `must be ${expected}` };
    for (const { name, offset, encode } of members) {
      if (kind === 'union' && name !== keys[0]) continue;
      const refusal = encode(view, at + offset, (value as Record<string, unknown>)[name]);
      if (refusal) return { ...refusal, path: `.${name}${refusal.path}` };
    }
    return undefined;
  };
}
