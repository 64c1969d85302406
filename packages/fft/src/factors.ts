/** The code of a prime's butterfly grows as its square. A length with a larger factor goes by Bluestein's method. */
const PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31];

export const product = (values: readonly number[]) => values.reduce((a, b) => a * b, 1);

export const smallestFactor = (length: number) => PRIMES.find((prime) => length % prime === 0)!;

function without(length: number, primes: readonly number[]): number {
  let rest = length;
  for (const prime of primes) while (rest % prime === 0) rest /= prime;
  return rest;
}

export const isSmooth = (length: number) => without(length, PRIMES) === 1;

/** The fewest and most even factors of a smooth length, largest first. Only a prime may be over `most`. */
export function split(length: number, most: number): number[] {
  if (length <= most) return [length];
  const large = PRIMES.findLast((prime) => prime > most && length % prime === 0);
  if (large) return large === length ? [large] : [large, ...split(length / large, most)];
  for (let count = 2; ; count++) {
    const factors = splitInto(length, count, most);
    if (factors) return factors;
  }
}

function splitInto(length: number, count: number, most: number): number[] | undefined {
  if (count === 1) return length <= most ? [length] : undefined;
  for (let factor = Math.max(2, Math.floor(length ** (1 / count))); factor <= most; factor++) {
    const rest = length % factor === 0 && splitInto(length / factor, count - 1, factor);
    if (rest) return [factor, ...rest];
  }
  return undefined;
}

/** The next even length that is a power of two times a small odd number, and so splits into full work-groups. */
export function fastLength(least: number): number {
  return Math.min(...[1, 3, 5, 7, 9, 15, 25].map((odd) => odd * 2 ** Math.max(1, Math.ceil(Math.log2(least / odd)))));
}
