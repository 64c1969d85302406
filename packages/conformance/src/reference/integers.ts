export const INTEGER_NAMES = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong'] as const;
export type IntegerName = (typeof INTEGER_NAMES)[number];

export const least = (a: bigint, b: bigint) => (a < b ? a : b);
export const most = (a: bigint, b: bigint) => (a > b ? a : b);

export interface IntegerType {
  readonly name: IntegerName;
  readonly unsigned: IntegerName;
  readonly bits: number;
  readonly min: bigint;
  readonly max: bigint;
  wrap(value: bigint): bigint;
  saturate(value: bigint): bigint;
}

export const INTEGER_TYPES = INTEGER_NAMES.map((name, index): IntegerType => {
  const bits = 8 << (index >> 1);
  const signed = index % 2 === 0;
  const min = signed ? -(1n << BigInt(bits - 1)) : 0n;
  const max = min + (1n << BigInt(bits)) - 1n;
  return {
    name,
    unsigned: INTEGER_NAMES[index | 1]!,
    bits,
    min,
    max,
    wrap: (value) => (signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value)),
    saturate: (value) => least(most(value, min), max),
  };
});

/** Twelve values: the type's edges, small numbers and irregular bit patterns. */
export function sampleIntegers({ min, max, wrap }: IntegerType): bigint[] {
  return [0n, 1n, -1n, 3n, -7n, 100n, min, min + 1n, max, max / 2n + 2n, 0x9e3779b97f4a7c15n, 0x1000001000000181n].map(
    wrap,
  );
}
