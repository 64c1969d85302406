/** The whole number nearest to a ratio of non-negative numbers, with ties to even. */
export function divideToEven(numerator: bigint, denominator: bigint): bigint {
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return quotient + (excess > 0n ? 1n : excess === 0n ? quotient & 1n : 0n);
}
