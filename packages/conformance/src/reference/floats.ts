export type FloatName = 'half' | 'float' | 'double';
export type Rounding = 'rte' | 'rtz' | 'rtp' | 'rtn';

const FORMATS = {
  half: { fractionBits: 10, leastExponent: -14, largest: 65504 },
  float: { fractionBits: 23, leastExponent: -126, largest: (2 - 2 ** -23) * 2 ** 127 },
  double: { fractionBits: 52, leastExponent: -1022, largest: Number.MAX_VALUE },
};

/** The exponent of a finite number other than 0. `Math.log2` alone rounds up just below a power of two. */
export function exponentOf(value: number): number {
  const guess = Math.floor(Math.log2(Math.abs(value)));
  return 2 ** guess > Math.abs(value) ? guess - 1 : guess;
}

export function ulp(value: number, format: FloatName): number {
  const { fractionBits, leastExponent } = FORMATS[format];
  return 2 ** (Math.max(exponentOf(value), leastExponent) - fractionBits);
}

export const isNegative = (value: number) => value < 0 || Object.is(value, -0);

export function roundToInteger(value: number, rounding: Rounding): number {
  if (rounding !== 'rte') return { rtz: Math.trunc, rtp: Math.ceil, rtn: Math.floor }[rounding](value);
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

export function roundToFormat(value: number, format: FloatName, rounding: Rounding = 'rte'): number {
  if (!Number.isFinite(value)) return value;
  const { largest } = FORMATS[format];
  const step = ulp(value, format);
  const rounded = roundToInteger(value / step, rounding) * step;
  if (Math.abs(rounded) <= largest) return rounded;
  const outwards = rounding === 'rte' || rounding === (value > 0 ? 'rtp' : 'rtn');
  return Math.sign(value) * (outwards ? Number.POSITIVE_INFINITY : largest);
}

/** Rounds once, where going through a double first would round twice. */
export function integerToFormat(value: bigint, format: FloatName, rounding: Rounding): number {
  const digits = (value < 0n ? -value : value).toString(2).length;
  const step = 1n << BigInt(Math.max(0, digits - FORMATS[format].fractionBits - 1));
  const evenPart = (value / (2n * step)) * 2n * step;
  const rest = roundToInteger(Number(value - evenPart) / Number(step), rounding);
  return Number(evenPart + BigInt(rest) * step);
}

/** The bits of the `half` that `value` rounds to. */
export function toHalf(value: number, rounding: Rounding = 'rte'): number {
  if (Number.isNaN(value)) return 0x7e00;
  const magnitude = Math.abs(roundToFormat(value, 'half', rounding));
  const sign = isNegative(value) ? 0x8000 : 0;
  if (magnitude > FORMATS.half.largest) return sign | 0x7c00;
  return sign | (((Math.max(exponentOf(magnitude), -14) + 14) << 10) + magnitude / ulp(magnitude, 'half'));
}

export function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? 1024 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 25);
}
