import type { ScalarName } from '../backend/index.js';
import { fromHalf, toHalf } from './half.js';

export interface ScalarCodec {
  /** What `write` takes, to finish the sentence "It must be". */
  readonly expected: string;
  /** False if the type cannot hold the value. */
  write(view: DataView, at: number, value: unknown): boolean;
  read(view: DataView, at: number): number | bigint;
}

type Store<T> = (view: DataView, at: number, value: T) => void;

function integer(lowest: number, highest: number, store: Store<number>, read: ScalarCodec['read']): ScalarCodec {
  return {
    expected: `a whole number from ${lowest} to ${highest}`,
    read,
    write(view, at, value) {
      const number = typeof value === 'bigint' ? Number(value) : (value as number);
      if (!Number.isInteger(number) || number < lowest || number > highest) return false;
      store(view, at, number);
      return true;
    },
  };
}

/** A number past 2^53 may have lost digits already, so only a bigint can say such a value. */
function wideInteger(lowest: bigint, highest: bigint, read: ScalarCodec['read']): ScalarCodec {
  return {
    expected: `a bigint from ${lowest} to ${highest}, or a whole number in that range and below 2^53`,
    read,
    write(view, at, value) {
      const wide = Number.isSafeInteger(value) ? BigInt(value as number) : value;
      if (typeof wide !== 'bigint' || wide < lowest || wide > highest) return false;
      view.setBigUint64(at, wide, true);
      return true;
    },
  };
}

/** `overflow` is the least magnitude that rounds to infinity. */
function floating(largest: string, overflow: number, store: Store<number>, read: ScalarCodec['read']): ScalarCodec {
  return {
    expected: `a number${largest && ` of magnitude up to ${largest}, an infinity or NaN`}`,
    read,
    write(view, at, value) {
      if (typeof value !== 'number' || (Math.abs(value) >= overflow && Number.isFinite(value))) return false;
      store(view, at, value);
      return true;
    },
  };
}

const store8: Store<number> = (view, at, value) => view.setUint8(at, value);
const store16: Store<number> = (view, at, value) => view.setUint16(at, value, true);
const store32: Store<number> = (view, at, value) => view.setUint32(at, value, true);
const storeHalf: Store<number> = (view, at, value) => view.setUint16(at, toHalf(value), true);
const storeFloat: Store<number> = (view, at, value) => view.setFloat32(at, value, true);
const storeDouble: Store<number> = (view, at, value) => view.setFloat64(at, value, true);

export const SCALAR_CODECS: Readonly<Record<ScalarName, ScalarCodec>> = {
  char: integer(-128, 127, store8, (view, at) => view.getInt8(at)),
  uchar: integer(0, 255, store8, (view, at) => view.getUint8(at)),
  short: integer(-32768, 32767, store16, (view, at) => view.getInt16(at, true)),
  ushort: integer(0, 65535, store16, (view, at) => view.getUint16(at, true)),
  int: integer(-(2 ** 31), 2 ** 31 - 1, store32, (view, at) => view.getInt32(at, true)),
  uint: integer(0, 2 ** 32 - 1, store32, (view, at) => view.getUint32(at, true)),
  long: wideInteger(-(2n ** 63n), 2n ** 63n - 1n, (view, at) => view.getBigInt64(at, true)),
  ulong: wideInteger(0n, 2n ** 64n - 1n, (view, at) => view.getBigUint64(at, true)),
  half: floating('65504', 65520, storeHalf, (view, at) => fromHalf(view.getUint16(at, true))),
  float: floating('3.4e38', 2 ** 128 - 2 ** 103, storeFloat, (view, at) => view.getFloat32(at, true)),
  double: floating('', Number.POSITIVE_INFINITY, storeDouble, (view, at) => view.getFloat64(at, true)),
};
