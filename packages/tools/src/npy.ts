import { readFile, writeFile } from 'node:fs/promises';
import { ComputeError, SCALAR_ARRAYS, type ScalarName, type TypedArray } from '@sdk/core';
import { dump, parse } from 'npyjs';

/** An array in row-major order. */
export interface NpyArray {
  readonly scalar: ScalarName;
  readonly shape: readonly number[];
  readonly data: TypedArray;
}

/** NumPy's name for each scalar, and its code in a file's header. */
export const DTYPES = {
  char: { name: 'int8', code: 'i1' },
  uchar: { name: 'uint8', code: 'u1' },
  short: { name: 'int16', code: 'i2' },
  ushort: { name: 'uint16', code: 'u2' },
  int: { name: 'int32', code: 'i4' },
  uint: { name: 'uint32', code: 'u4' },
  long: { name: 'int64', code: 'i8' },
  ulong: { name: 'uint64', code: 'u8' },
  half: { name: 'float16', code: 'f2' },
  float: { name: 'float32', code: 'f4' },
  double: { name: 'float64', code: 'f8' },
} as const;

/** Reads a NumPy file. Booleans become `uchar`, and complex numbers gain a last axis of 2, as `float2` holds them. */
export async function readNpy(file: string | URL): Promise<NpyArray> {
  try {
    return decode(new Uint8Array(await readFile(file)).buffer);
  } catch (cause) {
    const { message } = cause as Error;
    const problem = message.startsWith('Unsupported dtype: >')
      ? "it is big-endian. Save a.astype(a.dtype.newbyteorder('<')) instead"
      : cause instanceof RangeError
        ? 'it is cut short, or is no .npy file'
        : message;
    throw new ComputeError('INVALID_ARGUMENT', `Cannot read ${file}: ${problem}.`, { cause });
  }
}

export async function writeNpy(file: string | URL, { scalar, shape, data }: NpyArray): Promise<void> {
  try {
    if (sizeOf(shape) !== data.length) throw new Error(`the shape (${shape}) does not hold ${data.length} elements`);
    await writeFile(file, new Uint8Array(dump(data, [...shape], { dtype: DTYPES[scalar].code })));
  } catch (cause) {
    throw new ComputeError('INVALID_ARGUMENT', `Cannot write ${file}: ${(cause as Error).message}.`, { cause });
  }
}

const STAND_INS: Readonly<Record<string, ScalarName>> = { b1: 'uchar', c8: 'float', c16: 'double' };

function decode(bytes: ArrayBuffer): NpyArray {
  const file = parse(bytes, { convertFloat16: false });
  const scalars = Object.keys(DTYPES) as ScalarName[];
  const scalar = STAND_INS[file.dtype] ?? scalars.find((name) => DTYPES[name].code === file.dtype);
  if (!scalar) throw new Error(`its dtype, ${file.dtype}, is not numeric`);
  const stored = (Array.isArray(file.data) ? Uint8Array.from(file.data, Number) : file.data) as TypedArray;
  const parts = file.dtype.startsWith('c') ? 2 : 1;
  const shape = parts === 2 ? [...file.shape, 2] : file.shape;
  if (stored.length !== sizeOf(shape)) {
    throw new Error(`its shape (${file.shape}) does not match the ${stored.length / parts} elements that it holds`);
  }
  return { scalar, shape, data: file.fortranOrder ? toRowMajor(stored, scalar, file.shape, parts) : stored };
}

function toRowMajor(stored: TypedArray, scalar: ScalarName, shape: readonly number[], parts: number): TypedArray {
  const result = new SCALAR_ARRAYS[scalar](stored.length);
  const strides = shape.map((_, axis) => sizeOf(shape.slice(0, axis)) * parts);
  let next = 0;
  const visit = (axis: number, start: number): void => {
    if (axis === shape.length) for (let part = 0; part < parts; part++) result[next++] = stored[start + part]!;
    else for (let index = 0; index < shape[axis]!; index++) visit(axis + 1, start + index * strides[axis]!);
  };
  if (stored.length > 0) visit(0, 0);
  return result;
}

function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, extent) => size * extent, 1);
}
