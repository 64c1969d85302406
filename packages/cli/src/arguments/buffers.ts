import { type Layout, packStructs, SCALAR_ARRAYS, type ScalarName, type TypedArray, type Value } from '@sdk/core';
import { type BufferArgument, DTYPES, type NpyArray, readNpy, valuesOf } from '@sdk/tools';
import { usage } from '../usage.js';
import { parseJson, parseList } from './values.js';

export interface ShapedBuffer extends BufferArgument {
  /** Row-major, as NumPy has it. */
  readonly shape: readonly number[];
}

/** What a pointer points to, as scalars: a `float4` is four floats, and a struct is its bytes. */
export function scalarsOf(pointee: Layout): { scalar: ScalarName; width: number } {
  const scalar =
    pointee.kind === 'array' ? scalarsOf(pointee.element).scalar : 'scalar' in pointee ? pointee.scalar : 'uchar';
  return { scalar, width: pointee.size / SCALAR_ARRAYS[scalar].BYTES_PER_ELEMENT || 1 };
}

export async function parseBuffer(text: string, pointee: Layout, cast: boolean): Promise<ShapedBuffer> {
  const { scalar, width } = scalarsOf(pointee);
  const lastAxis = width > 1 ? [width] : [];
  const made = /^(zeros|random):(\d+(?:[x,]\d+)*)$/.exec(text);
  if (made) {
    const shape = [...made[2]!.split(/[x,]/).map(Number), ...lastAxis];
    const length = shape.reduce((size, extent) => size * extent);
    return { buffer: scalar, length, shape, fill: made[1] === 'zeros' ? 'zero' : 'random' };
  }
  const isRecord = pointee.kind === 'struct' || pointee.kind === 'union';
  if (/\.npy$/i.test(text)) {
    const file = await readNpy(text);
    if (pointee.kind === 'vector' && pointee.length === 3 && file.shape.at(-1) === 3) {
      throw usage(`${text} has rows of 3, but a ${scalar}3 takes the room of 4. Pad its last axis to 4.`);
    }
    if (isRecord || pointee.kind === 'opaque' || file.scalar === scalar) return holding(file);
    return holding({ scalar, shape: file.shape, data: convert(file, scalar, cast, text) });
  }
  if (isRecord) {
    const values = [parseJson(text)].flat() as Value[];
    return holding({ scalar, shape: [values.length, ...lastAxis], data: new Uint8Array(packStructs(pointee, values)) });
  }
  if (!/^([-+.\d[]|nan|inf)/i.test(text)) {
    throw usage(`'${text}' is not a .npy file, numbers such as 1,2,3, zeros:SHAPE, random:SHAPE or null.`);
  }
  const values = parseList(text);
  const lanes = pointee.kind === 'vector' ? pointee.length : width;
  if (values.length % lanes !== 0) throw usage(`${values.length} numbers do not fill whole elements of ${lanes}.`);
  const padded = values.flatMap((value, index) => (lanes < width && index % lanes === lanes - 1 ? [value, 0] : value));
  return holding({ scalar, shape: [values.length / lanes, ...lastAxis], data: pack(scalar, padded) });
}

function holding({ scalar, shape, data }: NpyArray): ShapedBuffer {
  return { buffer: scalar, length: data.length, shape, fill: data };
}

function isFloating(scalar: ScalarName): boolean {
  return DTYPES[scalar].code.startsWith('f');
}

function pack(scalar: ScalarName, values: ArrayLike<number | bigint>): TypedArray {
  const type = SCALAR_ARRAYS[scalar];
  const list = Array.from(values, (value) => (isFloating(scalar) ? Number(value) : value));
  return new type(packStructs({ kind: 'scalar', scalar, size: type.BYTES_PER_ELEMENT }, list));
}

/** Changes the type of a file's data, if that changes no value or the user has allowed rounding. */
function convert(file: NpyArray, scalar: ScalarName, cast: boolean, path: string): TypedArray {
  const problem = `${path} holds ${DTYPES[file.scalar].name}, not ${DTYPES[scalar].name}`;
  const before = valuesOf(file);
  let data: TypedArray;
  try {
    data = pack(scalar, before);
  } catch (cause) {
    throw usage(`${problem}, and cannot be converted. ${(cause as Error).message}`, cause);
  }
  const after = valuesOf({ scalar, data });
  for (let index = 0; index < before.length && !cast; index++) {
    if (before[index]! < after[index]! || before[index]! > after[index]!) {
      throw usage(`${problem}, and ${before[index]} would be rounded. Add --cast to allow that.`);
    }
  }
  return data;
}
