import type { Position } from '../ir/index.js';
import type { Token } from './token.js';

const TRIGRAPHS = "=/'()!<>-";
const REPLACEMENTS = '#\\^[]|{}~';
const SPLICE_OR_TRIGRAPH = /(?:\\|\?\?\/)[ \t]*\n|\?\?[=/'()!<>-]/g;

/** One reading of a file. Offsets count in `text`, where lines are spliced; positions are those that an editor shows. */
export class Source {
  readonly name: string;
  readonly text: string;
  readonly includedAt: Token | undefined;
  /** Text of the compiler's own, which diagnostics pass over. */
  readonly hidden: boolean;
  readonly #original: string;
  /** From each of these offsets on, `text` is shorter than the original by the matching amount. */
  readonly #cuts: number[] = [0];
  readonly #removed: number[] = [0];
  /** From each of these offsets on, the matching `#line` holds. */
  readonly #renumberedAt: number[] = [0];
  readonly #renumberings: { file: string; shift: number }[];
  #lineStarts: number[] | undefined;

  constructor(
    name: string,
    text: string,
    { includedAt, hidden = false }: { includedAt?: Token; hidden?: boolean } = {},
  ) {
    this.name = name;
    this.includedAt = includedAt;
    this.hidden = hidden;
    this.#renumberings = [{ file: name, shift: 0 }];
    this.#original = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    this.text = this.#original.replace(SPLICE_OR_TRIGRAPH, (match: string, at: number) => {
      const replacement = match.endsWith('\n') ? '' : REPLACEMENTS[TRIGRAPHS.indexOf(match[2]!)]!;
      const removed = this.#removed.at(-1)! + match.length - replacement.length;
      this.#cuts.push(at + match.length - removed);
      this.#removed.push(removed);
      return replacement;
    });
  }

  position(offset: number): Position {
    const { row, column } = this.#locate(offset);
    const { file, shift } = this.#renumberings[lastAtMost(this.#renumberedAt, offset)]!;
    return { file, line: row + 1 + shift, column: column + 1 };
  }

  lineAt(offset: number): string {
    const { row } = this.#locate(offset);
    return this.#original.slice(this.#lineStarts![row], this.#lineStarts![row + 1]).trimEnd();
  }

  /** Gives the number `line` to the line after the one that holds `offset`. */
  renumber(offset: number, line: number, file = this.position(offset).file): void {
    this.#renumberings.push({ file, shift: line - this.#locate(offset).row - 2 });
    this.#renumberedAt.push(offset + 1);
  }

  #locate(offset: number): { row: number; column: number } {
    if (!this.#lineStarts) {
      this.#lineStarts = [0];
      for (let at = this.#original.indexOf('\n'); at >= 0; at = this.#original.indexOf('\n', at + 1))
        this.#lineStarts.push(at + 1);
    }
    const original = offset + this.#removed[lastAtMost(this.#cuts, offset)]!;
    const row = lastAtMost(this.#lineStarts, original);
    return { row, column: original - this.#lineStarts[row]! };
  }
}

function lastAtMost(ascending: readonly number[], value: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (ascending[middle]! <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
