// What every benchmark prints: the hardware, then each figure beside its peer's and its target.
import { availableParallelism, cpus } from 'node:os';

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, each) => sum + Math.log(each), 0) / values.length);

/** Milliseconds that `action` took. */
export async function time(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Three significant digits, without an exponent. */
export const figure = (value) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

export function heading(title, ...devices) {
  console.log(`\n${title}`);
  for (const { name, driverVersion } of devices) console.log(`Device: ${name}, driver ${driverVersion}`);
  console.log(`Host: ${cpus()[0].model.trim()}, ${availableParallelism()} cores, Node ${process.versions.node}\n`);
}

/** A cell that holds `value` against `{ atMost }` or `{ atLeast }`. A miss makes the process exit with 1. */
export function verdict(value, { atMost, atLeast }, unit = 'x') {
  const met = atMost === undefined ? value >= atLeast : value <= atMost;
  if (!met) process.exitCode = 1;
  const target = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
  return `${figure(value)}${unit} (${target}${unit}: ${met ? 'met' : 'MISSED'})`;
}

/** Prints a Markdown table. The first row is its header, and numbers are rounded by `figure`. */
export function table(rows) {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? figure(cell) : (cell ?? '-'))));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  for (const row of cells.toSpliced(1, 0, rule)) {
    console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
  }
  console.log();
}
