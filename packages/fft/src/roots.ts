export type Complex = readonly [real: number, imaginary: number];

/** exp(-2 pi i power / order). Whole quarter turns are taken out first, so they are exact and the angle is small. */
export function rootOfUnity(order: number, power: number): Complex {
  const quarters = Math.round((4 * power) / order);
  const angle = (Math.PI * (4 * power - quarters * order)) / (2 * order);
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  const turns: Complex[] = [
    [cosine, -sine],
    [-sine, -cosine],
    [-cosine, sine],
    [sine, cosine],
  ];
  return turns[quarters % 4]!;
}

export const fineBits = (order: number) => Math.ceil(Math.log2(order) / 2);

/** The tables that `root_of_unity` in complex.h reads. */
export function rootTables(order: number): Complex[] {
  const step = 2 ** fineBits(order);
  const fine = Array.from({ length: step }, (_, power): Complex => {
    const angle = (Math.PI * power) / order;
    return [-2 * Math.sin(angle) ** 2, -Math.sin(2 * angle)];
  });
  return fine.concat(Array.from({ length: Math.ceil(order / step) }, (_, power) => rootOfUnity(order, power * step)));
}
