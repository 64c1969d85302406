import { integerToFormat, type Rounding, roundToFormat, roundToInteger } from '../../reference/floats.js';
import { INTEGER_TYPES, type IntegerType, sampleIntegers } from '../../reference/integers.js';
import { type Operation, operationCases } from './operations.js';

const ROUNDINGS: Rounding[] = ['rte', 'rtz', 'rtp', 'rtn'];

const byCode = <Input>(operations: Operation<Input>[]) =>
  Object.fromEntries(operations.map((operation) => [operation.code.replace(/convert_|#|\(.*/g, ''), operation]));

function fromInteger(source: IntegerType) {
  const saturating = INTEGER_TYPES.map(
    ({ name, saturate }): Operation<bigint> => ({ code: `convert_${name}#_sat(a)`, result: name, expected: saturate }),
  );
  const rounding = ROUNDINGS.map(
    (mode): Operation<bigint> => ({
      code: `convert_float#_${mode}(a)`,
      result: 'float',
      expected: (a) => integerToFormat(a, 'float', mode),
    }),
  );
  const wrapping: Operation<bigint> = { code: 'convert_ushort#(a)', result: 'ushort', expected: (a) => a & 0xffffn };
  return operationCases(`conversions/from-${source.name}`, {
    type: source.name,
    samples: sampleIntegers(source),
    lanes: 4,
    operations: byCode([wrapping, ...saturating, ...rounding]),
  });
}

const REALS = [
  0,
  -0.4,
  0.5,
  1.5,
  2.5,
  -2.5,
  -3.7,
  127.5,
  255.5,
  -32768.5,
  2 ** 31,
  -(2 ** 31),
  2 ** 32,
  2 ** 63,
  1e30,
  -1e30,
];

function fromReal(type: 'float' | 'double') {
  const toIntegers = INTEGER_TYPES.flatMap(({ name, saturate, min, max }) =>
    (name === 'int' || name === 'uchar' ? ROUNDINGS : [undefined]).map(
      (mode): Operation<number> => ({
        code: `convert_${name}#_sat${mode ? `_${mode}` : ''}(a)`,
        result: name,
        expected: (a) => {
          if (Number.isNaN(a)) return undefined;
          return Number.isFinite(a) ? saturate(BigInt(roundToInteger(a, mode ?? 'rtz'))) : a > 0 ? max : min;
        },
      }),
    ),
  );
  // NaN has cases of its own, so that a driver's fault there does not hide whether it saturates.
  const ofNaN = Object.entries(byCode(toIntegers)).map(([name, operation]): [string, Operation<number>] => [
    `${name}/nan`,
    { ...operation, expected: (a) => (Number.isNaN(a) ? 0n : undefined) },
  ]);
  const truncating: Operation<number> = {
    code: 'convert_int#(a)',
    result: 'int',
    expected: (a) => (Math.abs(a) < 2 ** 31 ? Math.trunc(a) : undefined),
  };
  const narrowing = (type === 'double' ? ROUNDINGS : []).map(
    (mode): Operation<number> => ({
      code: `convert_float#_${mode}(a)`,
      result: 'float',
      expected: (a) => roundToFormat(a, 'float', mode),
    }),
  );
  return operationCases(`conversions/from-${type}`, {
    type,
    samples: [...REALS, 1e300, Number.NEGATIVE_INFINITY, Number.NaN].map((value) => roundToFormat(value, type)),
    lanes: 2,
    needs: type === 'double' ? 'fp64' : undefined,
    operations: { ...byCode([truncating, ...toIntegers, ...narrowing]), ...Object.fromEntries(ofNaN) },
  });
}

export const conversions = [
  ...INTEGER_TYPES.filter(({ name, bits }) => bits >= 32 || name === 'char').flatMap(fromInteger),
  ...fromReal('float'),
  ...fromReal('double'),
];
