// piglit's notation for arguments, and strict comparison with it.
import { fromHalf, toHalf } from '@sdk/conformance';
import { SCALAR_ARRAYS } from '@sdk/core';

const FLOAT_FORMATS = { half: [10, -14], float: [23, -126], double: [52, -1022] };
const ANY_VALUE = 2 ** 24;

/** `{ index, kind, options }`, and but for a sampler `{ scalar, lanes, stride, count, data, tolerance, ulps }`. */
export function parseArgument(text) {
  const options = {};
  const rest = text.replace(/\b(image_\w+|normalized_coords|addressing_mode|filter_mode)\s+(\w+)/g, (_, key, value) => {
    options[key] = value;
    return '';
  });
  const index = Number.parseInt(text, 10);
  if (/^\d+\s+sampler/.test(text)) return { index, kind: 'sampler', options };
  const [, kind = 'value', scalar, width = 1, length, list, tolerance = 0, ulps] = rest.match(
    /^\d+\s+(?:(buffer|image)\s+)?([a-z]+)(\d+)?(?:\[(\d+)\])?\s+(.*?)(?:\s+tolerance\s+(\S+)(\s+ulp)?)?\s*$/,
  );
  const lanes = Number(width);
  const stride = lanes === 3 ? 4 : lanes;
  const count = kind === 'image' ? options.image_width * options.image_height : Number(length ?? 1);
  const argument = { index, kind, options, scalar, lanes, stride, count, tolerance: Number(tolerance), ulps: !!ulps };
  if (/^null$/i.test(list)) return argument;
  const words = list.replace(/^repeat\s+/i, '').split(/\s+/);
  const data = new SCALAR_ARRAYS[scalar](count * stride);
  for (let at = 0; at < count * lanes; at++) {
    data[Math.floor(at / lanes) * stride + (at % lanes)] = parseValue(words[at % words.length], scalar);
  }
  return { ...argument, data };
}

function parseValue(word, scalar) {
  if (scalar in FLOAT_FORMATS) return scalar === 'half' ? toHalf(parseReal(word)) : parseReal(word);
  const [, sign, digits] = word.match(/^([+-]?)(0x[\da-f]+|\d+)/i);
  const value = BigInt(digits.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1n : 1n);
  return scalar.endsWith('long') ? value : Number(BigInt.asIntN(32, value));
}

function parseReal(word) {
  const sign = word.startsWith('-') ? -1 : 1;
  // The sign of a NaN matters to `copysign` and `signbit`, and arithmetic would not keep it.
  if (/nan/i.test(word)) return new Float64Array(Uint32Array.of(0, sign < 0 ? 0xfff80000 : 0x7ff80000).buffer)[0];
  if (/inf/i.test(word)) return sign * Number.POSITIVE_INFINITY;
  const [, whole, fraction = '', exponent = 0] = word.match(/0x([\da-f]*)(?:\.([\da-f]*))?(?:p([+-]?\d+))?/i) ?? [];
  if (whole === undefined) return Number.parseFloat(word);
  return sign * (Number(BigInt(`0x${whole}${fraction}`)) / 16 ** fraction.length) * 2 ** Number(exponent);
}

/** Says where `bytes` first differ from what `argument` expects, if they do. */
export function findMismatch(argument, bytes) {
  const { scalar, lanes, stride, data } = argument;
  const actual = new SCALAR_ARRAYS[scalar](bytes);
  const decode = scalar === 'half' ? fromHalf : (value) => value;
  const at = data.findIndex(
    (value, index) => index % stride < lanes && !accepts(argument, decode(value), decode(actual[index])),
  );
  return at < 0
    ? undefined
    : `element ${at} of argument ${argument.index} is ${decode(actual[at])}, not ${decode(data[at])}`;
}

function accepts({ scalar, tolerance, ulps }, expected, actual) {
  if (!(scalar in FLOAT_FORMATS)) return Math.abs(Number(BigInt(expected) - BigInt(actual))) <= tolerance;
  if (tolerance >= ANY_VALUE) return true;
  if (!Number.isFinite(expected)) return Object.is(expected, actual);
  const [fractionBits, leastExponent] = FLOAT_FORMATS[scalar];
  const ulp = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(expected))), leastExponent) - fractionBits);
  return Math.abs(expected - actual) <= tolerance * (ulps ? ulp : 1);
}
