// Short forward transforms as straight-line code on named values.
import type { Code } from './code.js';
import { smallestFactor } from './factors.js';
import { rootOfUnity } from './roots.js';

export const range = (length: number) => Array.from({ length }, (_, index) => index);

export function butterfly(code: Code, inputs: readonly string[]): readonly string[] {
  const { length } = inputs;
  if (length === 1) return inputs;
  if (length === 2) return [code.value(inputs.join(' + ')), code.value(inputs.join(' - '))];
  const radix = length > 4 && length % 4 === 0 ? 4 : smallestFactor(length);
  if (radix === length) return oddPrime(code, inputs);

  const span = length / radix;
  const columns = range(span).map((column) => {
    const picked = range(radix).map((row) => inputs[row * span + column]!);
    return butterfly(code, picked).map((value, row) => rotate(code, value, length, row * column));
  });
  const rows = range(radix).map((row) => {
    const picked = columns.map((column) => column[row]!);
    return butterfly(code, picked);
  });
  return range(length).map((index) => rows[index % radix]![Math.floor(index / radix)]!);
}

/** Multiplies by a constant root of unity, with less work for eighths of a turn. */
function rotate(code: Code, value: string, order: number, power: number): string {
  if (power === 0) return value;
  const eighths = (8 * power) / order;
  if (!Number.isInteger(eighths)) {
    const parts = rootOfUnity(order, power).map((part) => code.literal(part));
    return code.value(`times(${value}, (Complex)(${parts}))`);
  }
  let turned = eighths % 2 ? `(${code.literal(Math.SQRT1_2)} * (${value} + times_minus_i(${value})))` : value;
  if (eighths & 2) turned = `times_minus_i(${turned})`;
  return code.value(eighths & 4 ? `-${turned}` : turned);
}

/** Terms k and n - k share their cosines and sines, which halves the multiplications twice over. */
function oddPrime(code: Code, inputs: readonly string[]): string[] {
  const { length } = inputs;
  const pairs = range((length - 1) / 2).map((index) => index + 1);
  const [sums, differences] = ['+', '-'].map((sign) =>
    pairs.map((index) => code.value(`${inputs[index]} ${sign} ${inputs[length - index]}`)),
  );
  const outputs = [code.value([inputs[0], ...sums!].join(' + '))];
  for (const term of pairs) {
    const roots = pairs.map((index) => rootOfUnity(length, (index * term) % length));
    const cosines = roots.map(([real], at) => `${code.literal(real)} * ${sums![at]}`);
    const sines = roots.map(([, imaginary], at) => `${code.literal(-imaginary)} * ${differences![at]}`);
    const even = code.value([inputs[0], ...cosines].join(' + '));
    const odd = code.value(`times_minus_i(${sines.join(' + ')})`);
    outputs[term] = code.value(`${even} + ${odd}`);
    outputs[length - term] = code.value(`${even} - ${odd}`);
  }
  return outputs;
}
