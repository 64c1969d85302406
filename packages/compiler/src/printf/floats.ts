// Digits are worked out exactly, because JavaScript's own methods round ties away from zero and stop at 100 places.
import { divideToEven } from '../rounding.js';

/** A finite, non-negative number as `%f`, `%e`, `%g` or `%a` gives it, in lower case and without `0x`. */
export function formatFloat(value: number, letter: string, precision: number | undefined, alternate: boolean): string {
  const point = (digits: string, places: number) => {
    const padded = digits.padStart(places + 1, '0');
    const whole = padded.length - places;
    return padded.slice(0, whole) + (places > 0 || alternate ? '.' : '') + padded.slice(whole);
  };
  if (letter === 'a') {
    const { significand, exponent } = decompose(value);
    const shortest = significand.toString(16).padStart(14, '0').slice(1).replace(/0+$/, '').length;
    const places = precision ?? shortest;
    const digits = divideToEven(significand << BigInt(4 * places), 2n ** 52n).toString(16);
    return `${point(digits, places)}p${signed(value === 0 ? 0 : exponent + 52, 1)}`;
  }
  const places = precision ?? 6;
  if (letter === 'f') return point(scaled(value, places), places);

  const count = letter === 'e' ? places + 1 : Math.max(places, 1);
  let power = Number(value.toExponential(100).split('e')[1]);
  if (scaled(value, count - 1 - power).length > count) power++;
  const digits = scaled(value, count - 1 - power);
  if (letter === 'e') return `${point(digits, count - 1)}e${signed(power, 2)}`;
  const trim = (text: string) => (alternate || !text.includes('.') ? text : text.replace(/\.?0*$/, ''));
  if (power >= -4 && power < count) return trim(point(digits, count - 1 - power));
  return `${trim(point(digits, count - 1))}e${signed(power, 2)}`;
}

const signed = (power: number, digits: number) => (power < 0 ? '-' : '+') + `${Math.abs(power)}`.padStart(digits, '0');

function decompose(value: number): { significand: bigint; exponent: number } {
  const bits = new BigUint64Array(Float64Array.of(value).buffer)[0]!;
  const biased = Number(bits >> 52n);
  return { significand: BigInt.asUintN(52, bits) | (biased ? 2n ** 52n : 0n), exponent: Math.max(biased, 1) - 1075 };
}

/** The digits of `value * 10^places`, rounded to a whole number. */
function scaled(value: number, places: number): string {
  const { significand, exponent } = decompose(value);
  const power = (base: bigint, count: number) => base ** BigInt(Math.max(count, 0));
  const numerator = significand * power(2n, exponent) * power(10n, places);
  return divideToEven(numerator, power(2n, -exponent) * power(10n, -places)).toString();
}
