import { type Complex, fineBits, rootTables } from './roots.js';

/** The body of one kernel as it is written, with the buffers and constants that it comes to need. */
export class Code {
  readonly lines: string[] = [];
  /** Each buffer's slot, and whether the kernel writes to it. */
  readonly buffers = new Map<string, boolean>();
  /** The contents of the kernel's `roots`, interleaved. */
  readonly roots: number[] = [];
  readonly #tables = new Map<string, number>();
  readonly #suffix: string;
  #values = 0;

  constructor(double: boolean) {
    this.#suffix = double ? '' : 'f';
  }

  add(line: string): void {
    this.lines.push(line);
  }

  block(head: string, body: () => void): void {
    this.add(`${head} {`);
    body();
    this.add('}');
  }

  /** Names the value of an expression. */
  value(expression: string, type = 'Complex'): string {
    const name = `v${this.#values++}`;
    this.add(`const ${type} ${name} = ${expression};`);
    return name;
  }

  literal(value: number): string {
    return `(${value.toExponential()}${this.#suffix})`;
  }

  buffer(slot: string, written: boolean): string {
    this.buffers.set(slot, written || this.buffers.get(slot) === true);
    return slot;
  }

  /** Where a table starts in `roots`. */
  table(key: string, make: () => readonly Complex[]): number {
    if (!this.#tables.has(key)) {
      this.#tables.set(key, this.roots.length / 2);
      for (const entry of make()) this.roots.push(...entry);
    }
    return this.#tables.get(key)!;
  }

  /** exp(-2 pi i power / order), for a power below the order. */
  root(order: number, power: string): string {
    return `root_of_unity(roots + ${this.table(`${order}`, () => rootTables(order))}, ${fineBits(order)}, ${power})`;
  }
}
