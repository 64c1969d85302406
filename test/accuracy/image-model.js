// Section 8 of the specification in host arithmetic.
import { Float16Array, f16round } from '@petamoriken/float16';

/** The colour component that each stored channel holds. */
const STORED = {
  r: 'r',
  a: 'a',
  rg: 'rg',
  ra: 'ra',
  rgba: 'rgba',
  bgra: 'bgra',
  argb: 'argb',
  intensity: 'r',
  luminance: 'r',
};

const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

function roundToEven(x) {
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

const normalized = (array, low, one) => ({
  array,
  suffix: 'f',
  decode: (stored) => Math.max(-1, Math.fround(stored / one)),
  encode: (value) => clamp(roundToEven(Math.fround(value * one)), low, one) || 0,
});
const integer = (array, low, high) => ({
  array,
  suffix: low ? 'i' : 'ui',
  decode: (stored) => stored,
  encode: (value) => clamp(value, low, high),
});

/** For each channel type: its host array, the suffix of `read_image`, and the conversions of section 8.3. */
export const CHANNELS = {
  snorm8: normalized(Int8Array, -128, 127),
  snorm16: normalized(Int16Array, -32768, 32767),
  unorm8: normalized(Uint8Array, 0, 255),
  unorm16: normalized(Uint16Array, 0, 65535),
  int8: integer(Int8Array, -128, 127),
  int16: integer(Int16Array, -32768, 32767),
  int32: integer(Int32Array, -(2 ** 31), 2 ** 31 - 1),
  uint8: integer(Uint8Array, 0, 255),
  uint16: integer(Uint16Array, 0, 65535),
  uint32: integer(Uint32Array, 0, 2 ** 32 - 1),
  half: {
    array: Uint16Array,
    suffix: 'f',
    decode: (stored) => new Float16Array(Uint16Array.of(stored).buffer)[0],
    encode: (value) => new Uint16Array(Float16Array.of(f16round(value)).buffer)[0],
  },
  float: { array: Float32Array, suffix: 'f', decode: (stored) => stored, encode: (value) => value },
};

export const channelCount = (order) => STORED[order].length;

export const encodeColor = ({ order, type }, color) =>
  [...STORED[order]].map((component) => CHANNELS[type].encode(color['rgba'.indexOf(component)]));

export function decodePixel({ order, type }, channels) {
  const values = Array.from(channels, CHANNELS[type].decode);
  if (order === 'intensity') return [values[0], values[0], values[0], values[0]];
  if (order === 'luminance') return [values[0], values[0], values[0], 1];
  return [...'rgba'].map((component) => values[STORED[order].indexOf(component)] ?? Number(component === 'a'));
}

export const borderColor = ({ order }) => [0, 0, 0, ['r', 'rg', 'luminance'].includes(order) ? 1 : 0];

/** The `[index, weight]` of each pixel that a coordinate draws on along one axis. Index -1 or `size` is the border. */
function taps(s, size, { normalized, addressing, filter }) {
  const folded =
    { repeat: s - Math.floor(s), 'mirrored-repeat': Math.abs(s - 2 * roundToEven(s / 2)) }[addressing] ?? s;
  const u = normalized ? folded * size : folded;
  const address = (i) =>
    addressing === 'repeat' ? (i + size) % size : addressing === 'clamp' ? clamp(i, -1, size) : clamp(i, 0, size - 1);
  if (filter === 'nearest') return [[address(Math.floor(u)), 1]];
  const low = Math.floor(u - 0.5);
  return [
    [address(low), 1 - (u - 0.5 - low)],
    [address(low + 1), u - 0.5 - low],
  ];
}

/** Samples a one-channel image with a border of zero. The first `axes` extents are spatial, and the next is layers. */
export function sample(pixels, extents, axes, sampler, at) {
  const along = (axis, index) => {
    if (axis < 0) return pixels[index];
    const size = extents[axis];
    const drawn = axis < axes ? taps(at[axis], size, sampler) : [[clamp(roundToEven(at[axis]), 0, size - 1), 1]];
    return drawn.reduce(
      (sum, [i, weight]) => sum + (i < 0 || i >= size ? 0 : weight * along(axis - 1, index * size + i)),
      0,
    );
  };
  return along(extents.length - 1, 0);
}
