// The two routines of level 1 that work on a few numbers. They run on the host, in doubles.
import { checkNumber, checkOptions, mismatch } from '@sdk/library';
import type { Complex, Scalar } from './options.js';

function toComplex(value: unknown, what: string): Complex {
  const parts = Array.isArray(value) && value.length === 2 ? value : [value, 0];
  if (parts.every((part) => typeof part === 'number')) return parts as [number, number];
  throw mismatch(what, 'a number or [real, imaginary]', value);
}

/** The rotation that takes (a, b) to (r, 0). `z` is the one number from which c and s can be had again. */
export function rotg(options: { a: number; b: number }): { c: number; s: number; r: number; z: number };
export function rotg(options: { a: Scalar; b: Scalar }): { c: number; s: Scalar; r: Scalar };
export function rotg(options: { a: Scalar; b: Scalar }): { c: number; s: Scalar; r: Scalar; z?: number } {
  checkOptions(options, ['a', 'b'], 'rotg');
  const { a, b } = options ?? {};
  if (typeof a !== 'number' || typeof b !== 'number')
    return complexRotation(toComplex(a, 'rotg: a'), toComplex(b, 'rotg: b'));
  if (b === 0) return { c: 1, s: 0, r: a, z: 0 };
  if (a === 0) return { c: 0, s: 1, r: b, z: 1 };
  const aLeads = Math.abs(a) > Math.abs(b);
  const r = Math.sign(aLeads ? a : b) * Math.hypot(a, b);
  const [c, s] = [a / r, b / r];
  return { c, s, r, z: aLeads ? s : c === 0 ? 1 : 1 / c };
}

function complexRotation(a: Complex, b: Complex): { c: number; s: Complex; r: Complex } {
  if (b[0] === 0 && b[1] === 0) return { c: 1, s: [0, 0], r: [...a] };
  const [size, length] = [Math.hypot(...a), Math.hypot(...a, ...b)];
  const [x, y] = size === 0 ? [1, 0] : [a[0] / size, a[1] / size];
  const [u, v] = [b[0] / length, b[1] / length];
  return { c: size / length, s: [x * u + y * v, y * u - x * v], r: [x * length, y * length] };
}

/** The weights are kept within this factor, squared, of 1. */
const RESCALE = 4096;

/** The modified rotation that clears the second of (sqrt(d1) * x1, sqrt(d2) * y1), with the new d1, d2 and x1. */
export function rotmg(
  options: Record<'d1' | 'd2' | 'x1' | 'y1', number>,
): Record<'d1' | 'd2' | 'x1', number> & { param: number[] } {
  const keys = ['d1', 'd2', 'x1', 'y1'] as const;
  checkOptions(options, keys, 'rotmg');
  const [d1, d2, x1, y1] = keys.map((key) => checkNumber(options?.[key], `rotmg: ${key}`)) as [
    number,
    number,
    number,
    number,
  ];
  const cleared = { d1: 0, d2: 0, x1: 0, param: [-1, 0, 0, 0, 0] };
  if (d1 < 0) return cleared;
  if (d2 * y1 === 0) return { d1, d2, x1, param: [-2, 0, 0, 0, 0] };

  const xLeads = Math.abs(d1 * x1 * x1) > Math.abs(d2 * y1 * y1);
  const [p, q] = xLeads ? [(d2 * y1) / (d1 * x1), y1 / x1] : [(d1 * x1) / (d2 * y1), x1 / y1];
  const growth = 1 + p * q;
  if (xLeads ? growth <= 0 : d2 < 0) return cleared;
  const weights = (xLeads ? [d1, d2] : [d2, d1]).map((weight) => weight / growth) as [number, number];
  const [first, second] = weights.map(rescaling) as [number, number];
  const scaled = {
    d1: weights[0] / first / first,
    d2: weights[1] / second / second,
    x1: (xLeads ? x1 : y1) * growth * first,
  };
  if (first === 1 && second === 1) return { ...scaled, param: xLeads ? [0, 0, -q, p, 0] : [1, p, 0, 0, q] };
  const [h11, h21, h12, h22] = xLeads ? [1, -q, p, 1] : [p, -1, 1, q];
  return { ...scaled, param: [-1, h11 * first, h21 * second, h12 * first, h22 * second] };
}

/** The power of RESCALE whose square brings a weight into range. */
function rescaling(weight: number): number {
  let factor = 1;
  if (weight === 0 || !Number.isFinite(weight)) return factor;
  while (Math.abs(weight) / factor / factor >= RESCALE ** 2) factor *= RESCALE;
  while (Math.abs(weight) / factor / factor <= RESCALE ** -2) factor /= RESCALE;
  return factor;
}
