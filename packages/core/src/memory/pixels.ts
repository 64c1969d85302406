import { CHANNEL_TYPES, type ImageFormat } from '../backend/index.js';
import { mismatch } from '../validation.js';
import { roundToEven, toHalf } from '../values/half.js';

/** Red, green, blue and alpha. */
export type Color = readonly [number, number, number, number];

/** One pixel of a format, converted from a colour as `write_imagef`, `write_imagei` and `write_imageui` do. */
export function encodePixel({ order, type }: ImageFormat, color: Color): Uint8Array {
  const whole = /int/.test(type);
  const isChannel = (value: unknown) => (whole ? Number.isInteger(value) : typeof value === 'number');
  if (!Array.isArray(color) || color.length !== 4 || !color.every(isChannel)) {
    throw mismatch('The colour', `four ${whole ? 'whole ' : ''}numbers, [r, g, b, a]`, color);
  }
  const letters = order === 'intensity' || order === 'luminance' ? 'r' : order;
  const channels = Array.from(letters, (letter) => encodeChannel(type, color['rgba'.indexOf(letter)]!));
  return new Uint8Array(new CHANNEL_TYPES[type].array(channels).buffer);
}

function encodeChannel(type: ImageFormat['type'], value: number): number {
  if (type === 'float') return value;
  if (type === 'half') return toHalf(value);
  const span = 256 ** CHANNEL_TYPES[type].array.BYTES_PER_ELEMENT;
  const [lowest, highest] = type.startsWith('u') ? [0, span - 1] : [-span / 2, span / 2 - 1];
  const scaled = type.includes('norm') ? roundToEven(Math.fround(Math.fround(value) * highest)) : value;
  return Math.min(Math.max(scaled, lowest), highest);
}
