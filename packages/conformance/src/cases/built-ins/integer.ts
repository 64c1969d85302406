import { INTEGER_TYPES, type IntegerType, least, most, sampleIntegers } from '../../reference/integers.js';
import { type Operation, operationCases } from './operations.js';

const magnitude = (value: bigint) => (value < 0n ? -value : value);

function operationsOn(type: IntegerType): Record<string, Operation<bigint>> {
  const { name, unsigned, bits, min, wrap, saturate } = type;
  const size = BigInt(bits);
  const pattern = (value: bigint) => BigInt.asUintN(bits, value);
  const wrapping = (
    code: string,
    exact: (a: bigint, b: bigint, c: bigint, lanes: number) => bigint,
  ): Operation<bigint> => ({
    code,
    expected: (a, b, c, lanes) => wrap(exact(a, b, c, lanes)),
  });
  /** A narrow scalar is promoted to `int` before it is shifted, and a vector is not. */
  const count = (b: bigint, lanes: number) => b & ((lanes === 1 ? most(size, 32n) : size) - 1n);
  const divisor = `(b == (${name})0 || b == (${name})-1 ? (${name}#)1 : b)`;
  const safe = (b: bigint) => (b === 0n || b === wrap(-1n) ? 1n : b);
  const narrow = (value: bigint) => (min ? BigInt.asIntN(24, value) : BigInt.asUintN(24, value)) === value;
  return {
    divide: wrapping(`a / ${divisor}`, (a, b) => a / safe(b)),
    remainder: wrapping(`a % ${divisor}`, (a, b) => a % safe(b)),
    'shift-right': wrapping('a >> b', (a, b, _, lanes) => a >> count(b, lanes)),
    abs: { code: 'abs(a)', result: unsigned, expected: magnitude },
    abs_diff: { code: 'abs_diff(a, b)', result: unsigned, expected: (a, b) => magnitude(a - b) },
    add_sat: wrapping('add_sat(a, b)', (a, b) => saturate(a + b)),
    sub_sat: wrapping('sub_sat(a, b)', (a, b) => saturate(a - b)),
    mad_sat: wrapping('mad_sat(a, b, c)', (a, b, c) => saturate(a * b + c)),
    hadd: wrapping('hadd(a, b)', (a, b) => (a + b) >> 1n),
    rhadd: wrapping('rhadd(a, b)', (a, b) => (a + b + 1n) >> 1n),
    mul_hi: wrapping('mul_hi(a, b)', (a, b) => (a * b) >> size),
    mad_hi: wrapping('mad_hi(a, b, c)', (a, b, c) => ((a * b) >> size) + c),
    clamp: wrapping('clamp(a, min(b, c), max(b, c))', (a, b, c) => least(most(a, least(b, c)), most(b, c))),
    clz: wrapping('clz(a)', (a) => size - BigInt(a ? pattern(a).toString(2).length : 0)),
    popcount: wrapping('popcount(a)', (a) => BigInt(pattern(a).toString(2).replaceAll('0', '').length)),
    rotate: wrapping('rotate(a, b)', (a, b) => (pattern(a) * ((1n << size) + 1n)) >> (size - (b & (size - 1n)))),
    bitselect: wrapping('bitselect(a, b, c)', (a, b, c) => (a & ~c) | (b & c)),
    select: wrapping('select(a, b, c)', (a, b, c, lanes) => ((lanes > 1 ? pattern(c) >> (size - 1n) : c) ? b : a)),
    ...(bits < 64 && {
      upsample: {
        code: `upsample(a, as_${unsigned}#(b))`,
        result: INTEGER_TYPES[INTEGER_TYPES.indexOf(type) + 2]!.name,
        expected: (a, b) => (a << size) | pattern(b),
      },
    }),
    ...(bits === 32 && {
      mad24: {
        code: 'mad24(a, b, c)',
        expected: (a, b, c) => (narrow(a) && narrow(b) && wrap(a * b + c) === a * b + c ? a * b + c : undefined),
      },
    }),
  };
}

export const integer = INTEGER_TYPES.flatMap((type, index) =>
  operationCases(`integer/${type.name}`, {
    type: type.name,
    samples: sampleIntegers(type),
    lanes: [16, 3, 8, 2, 4, 3, 2, 4][index]!,
    operations: operationsOn(type),
  }),
);
