// Every convert_type with every mode, against exact arithmetic on the host.
import { SCALAR_ARRAYS } from '@sdk/core';
import { expect, test } from 'vitest';
import { useDevice } from './run.js';

const run = useDevice('cpu');
const INTEGERS = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong'];
const TYPES = [...INTEGERS, 'float', 'double'];
const MODES = ['rte', 'rtz', 'rtp', 'rtn'];
/** Numbers are held exactly, as multiples of 2^-POINT. */
const POINT = 200n;

const exact = (value) => (typeof value === 'bigint' ? value << POINT : BigInt(value * 2 ** Number(POINT)));

function roundTo(value, unit, mode) {
  const rest = ((value % unit) + unit) % unit;
  const down = value - rest;
  const nearerUp = 2n * rest > unit || (2n * rest === unit && (down / unit) % 2n !== 0n);
  return rest !== 0n && { rte: nearerUp, rtz: value < 0n, rtp: true, rtn: false }[mode] ? down + unit : down;
}

function expected(value, type, mode) {
  if (INTEGERS.includes(type)) {
    const bits = BigInt(SCALAR_ARRAYS[type].BYTES_PER_ELEMENT * 8);
    const least = type[0] === 'u' ? 0n : -(2n ** (bits - 1n));
    const greatest = least + 2n ** bits - 1n;
    const whole = roundTo(exact(value), 1n << POINT, mode) >> POINT;
    return whole < least ? least : whole > greatest ? greatest : whole;
  }
  const length = exact(value).toString(2).replace('-', '').length;
  const unit = type === 'float' ? Math.max(length - 24, Number(POINT) - 149) : Math.max(length - 53, 0);
  const result = Number(roundTo(exact(value), 1n << BigInt(unit), mode)) / 2 ** Number(POINT);
  if (type === 'double' || Number.isFinite(Math.fround(result))) return result;
  const outwards = mode === 'rte' || mode === (result > 0 ? 'rtp' : 'rtn');
  return Math.sign(result) * (outwards ? Infinity : 2 ** 128 - 2 ** 104);
}

function inputsOf(type) {
  const edges = [0, 7, 8, 15, 16, 24, 25, 31, 32, 53, 54, 63, 64].flatMap((power) =>
    [-3n, -1n, 0n, 1n, 3n].flatMap((step) => [2n ** BigInt(power) + step, step - 2n ** BigInt(power)]),
  );
  if (type.endsWith('long')) return SCALAR_ARRAYS[type].from(edges);
  if (INTEGERS.includes(type)) return SCALAR_ARRAYS[type].from(edges, (edge) => Number(BigInt.asIntN(32, edge)));
  const more = [0.1, 0.5, 1.5, 2.5, 127.5, 255.5, 3 * 2 ** -151, 2 ** -160, type === 'float' ? 3e38 : 1e60];
  return SCALAR_ARRAYS[type].from([...edges.map(Number), ...more, ...more.map((value) => -value)]);
}

test.each(TYPES)('from %s', async (from) => {
  const inputs = inputsOf(from);
  const forms = TYPES.flatMap((to) => MODES.map((mode) => ({ to, mode, integer: INTEGERS.includes(to) })));
  const stores = forms.map(({ to, mode, integer }, index) => {
    const value = `convert_${to}2${integer ? '_sat' : ''}_${mode}((${from}2)(0, in[i])).y`;
    return `out[i * ${forms.length} + ${index}] = ${integer ? value : `as_long((double)${value})`};`;
  });
  const source = `kernel void test(global long *out, global ${from} *in) { size_t i = get_global_id(0); ${stores.join('\n')} }`;
  const bits = await run(source, new BigInt64Array(inputs.length * forms.length), [inputs], inputs.length);
  const views = {
    ulong: new BigUint64Array(bits.buffer),
    float: new Float64Array(bits.buffer),
    double: new Float64Array(bits.buffer),
  };
  const wrong = [...inputs].flatMap((value, item) =>
    forms.flatMap(({ to, mode }, index) => {
      const actual = (views[to] ?? bits)[item * forms.length + index];
      return actual === expected(value, to, mode) ? [] : `${value} to ${to} ${mode} gave ${actual}`;
    }),
  );
  expect(wrong).toEqual([]);
});
