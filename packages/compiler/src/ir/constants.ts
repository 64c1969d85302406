import type { Constant, Element } from './nodes.js';
import type { ValueType } from './operators.js';

const scratch = new DataView(new ArrayBuffer(8));

/** A constant of `type` with the numeric value `value`, wrapped or rounded to fit. */
export function constant(type: ValueType, value: number | bigint | boolean): Constant {
  switch (type) {
    case 'bool':
      return { kind: 'constant', type, bits: value ? 1 : 0 };
    case 'i32':
      return {
        kind: 'constant',
        type,
        bits: typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : +value | 0,
      };
    case 'i64':
      return { kind: 'constant', type, bits: BigInt.asIntN(64, BigInt(value)) };
    case 'f32':
      scratch.setFloat32(0, Number(value));
      return { kind: 'constant', type, bits: scratch.getInt32(0) };
    case 'f64':
      scratch.setFloat64(0, Number(value));
      return { kind: 'constant', type, bits: scratch.getBigInt64(0) };
  }
}

/** The numeric value of a constant. Integers are read as signed, and an `i64` past 2^53 is rounded. */
export function numberOf({ type, bits }: Constant): number {
  if (type === 'f32') {
    scratch.setInt32(0, Number(bits));
    return scratch.getFloat32(0);
  }
  if (type === 'f64') {
    scratch.setBigInt64(0, BigInt(bits));
    return scratch.getFloat64(0);
  }
  return Number(bits);
}

export const ELEMENTS: Readonly<Record<Element, { readonly size: number; readonly type: ValueType }>> = {
  i8: { size: 1, type: 'i32' },
  u8: { size: 1, type: 'i32' },
  i16: { size: 2, type: 'i32' },
  u16: { size: 2, type: 'i32' },
  i32: { size: 4, type: 'i32' },
  i64: { size: 8, type: 'i64' },
  f32: { size: 4, type: 'f32' },
  f64: { size: 8, type: 'f64' },
};
