export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)]! + sorted[Math.floor(sorted.length / 2)]!) / 2;
}

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

export const product = (values: readonly number[]) => values.reduce((total, value) => total * value, 1);
