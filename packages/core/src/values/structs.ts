import type { Layout, Parameter } from '../backend/index.js';
import { type HostData, SCALAR_ARRAYS, viewOf } from '../memory/arrays.js';
import { checkArray, invalid, mismatch } from '../validation.js';
import { createEncoder, refusalError, type Value } from './encoding.js';
import { SCALAR_CODECS } from './scalars.js';

/** Lays values out as an array of what a parameter points to or takes, padding included. */
export function packStructs(type: Parameter | Layout, values: readonly Value[]): ArrayBuffer {
  const layout = layoutOf(type);
  const bytes = new ArrayBuffer(checkArray(values, 'The values', 'structs').length * layout.size);
  const encode = createEncoder({ kind: 'array', size: bytes.byteLength, element: layout, length: values.length });
  const refusal = encode(new DataView(bytes), 0, values);
  if (refusal) throw refusalError('The array of values', refusal);
  return bytes;
}

/** The reverse of `packStructs`. 64-bit integers come back as bigints, and a union with every member's reading. */
export function unpackStructs<T = Record<string, Value>>(type: Parameter | Layout, data: HostData): T[] {
  const layout = layoutOf(type);
  const { buffer, byteOffset, byteLength } = viewOf(data, 'The data');
  if (byteLength % layout.size !== 0) {
    throw invalid(`The data has ${byteLength} bytes, which is no whole number of ${layout.size}-byte elements.`);
  }
  const array: Layout = { kind: 'array', size: byteLength, element: layout, length: byteLength / layout.size };
  return decode(new DataView(buffer, byteOffset, byteLength), 0, array) as T[];
}

function layoutOf(type: Parameter | Layout): Layout {
  const layout = type?.kind === 'pointer' ? type.pointee : type?.kind === 'value' ? type.layout : (type as Layout);
  if (layout?.size > 0) return layout;
  throw mismatch('The type', 'one of kernel.params, or a layout, whose size is known', type);
}

function decode(view: DataView, at: number, layout: Layout): Value {
  switch (layout.kind) {
    case 'scalar':
      return SCALAR_CODECS[layout.scalar].read(view, at);
    case 'vector': {
      const { read } = SCALAR_CODECS[layout.scalar];
      const stride = SCALAR_ARRAYS[layout.scalar].BYTES_PER_ELEMENT;
      return Array.from({ length: layout.length }, (_, index) => read(view, at + index * stride));
    }
    case 'array': {
      const { element, length } = layout;
      return Array.from({ length }, (_, index) => decode(view, at + index * element.size, element));
    }
    case 'struct':
    case 'union':
      return Object.fromEntries(
        layout.fields.map((field) => [field.name, decode(view, at + field.offset, field.layout)]),
      );
    case 'opaque':
      return new Uint8Array(view.buffer, view.byteOffset + at, layout.size).slice().buffer;
  }
}
