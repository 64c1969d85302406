/** Lines up rows in columns. Those listed in `right` are numbers, and end together. */
export function table(rows: readonly (readonly string[])[], right: readonly number[] = []): string {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number) => cell[right.includes(column) ? 'padStart' : 'padEnd'](widths[column]!);
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export function milliseconds(time: number): string {
  return time.toFixed(time >= 100 ? 0 : time >= 10 ? 1 : 2);
}

export function bytes(size: number): string {
  const power = Math.min(Math.floor(Math.log2(size || 1) / 10), 4);
  return `${Number((size / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

/** The shortest decimal that is the same `float`, so that 0.1f does not show as 0.10000000149011612. */
export function shortestFloat(value: number): number {
  for (let digits = 1; digits < 10 && value !== 0; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

export function indent(text: string): string {
  return text.replace(/^/gm, '  ');
}
