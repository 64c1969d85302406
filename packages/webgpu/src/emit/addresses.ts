// From byte offsets of 64 bits to indices of 32. No binding is larger than 4 GiB.
import type { MemoryAccess, Operator, Value } from '@sdk/compiler/ir';
import { type Expansion, match, spanOf } from '@sdk/compiler/passes';
import type { Pointers } from './pointers.js';

/** The bytes of an access from `start`, which lie in one word, `shift` bits up. */
export interface Segment {
  readonly start: number;
  readonly size: number;
  readonly shift: Value;
}

export type Word = (operator: Operator, ...operands: (Value | number)[]) => Value;

export const wordsOf =
  ({ builder }: Expansion): Word =>
  (operator, ...operands) =>
    builder.operation(
      operator,
      'i32',
      ...operands.map((operand) => (typeof operand === 'number' ? builder.constant('i32', operand) : operand)),
    );

/** Whether an operation gives its true result, so that it can be taken apart. */
const isExact = (value: Value) => value.type === 'i64' || ('range' in value && value.range !== undefined);

/** An access's offset, as a part that varies and a constant. */
export class Address {
  readonly alignment: number;
  readonly #access: MemoryAccess;
  readonly #pointers: Pointers;
  readonly #expansion: Expansion;
  readonly #word: Word;
  #base: Value;
  #extra = 0;

  constructor(access: MemoryAccess, pointers: Pointers, expansion: Expansion) {
    this.alignment = pointers.alignmentOfAccess(access);
    this.#access = access;
    this.#pointers = pointers;
    this.#expansion = expansion;
    this.#word = wordsOf(expansion);
    for (this.#base = access.offset; ; ) {
      const [rest, added] =
        match(this.#base, 'extendSigned') || (isExact(this.#base) && match(this.#base, 'add')) || [];
      if (!rest || (added && (added.kind !== 'constant' || Math.abs(Number(added.bits)) > 2 ** 32))) break;
      this.#base = rest;
      this.#extra += added?.kind === 'constant' ? Number(added.bits) : 0;
    }
  }

  segments(): Segment[] {
    const word = this.#word;
    const span = spanOf(this.#access);
    const known = this.#base.kind === 'constant' ? Number(BigInt(this.#base.bits) & 3n) : undefined;
    const phase = known ?? (this.#pointers.alignmentOf(this.#base) >= 4 ? 0 : undefined);
    const first = this.alignment >= 4 ? 0 : phase === undefined ? undefined : phase + this.#extra;
    const segments: Segment[] = [];
    for (let start = 0; start < span; start += segments.at(-1)!.size) {
      const within = first === undefined ? undefined : (first + start) & 3;
      const size = Math.min(span - start, within === undefined ? this.alignment : 4 - within);
      segments.push({ start, size, shift: word('multiply', within ?? word('and', this.#bytes(start), 3), 8) });
    }
    return segments;
  }

  /** The index, in an array of elements of `size` bytes, of the one that holds byte `start` of the access. */
  index(start: number, size: number): Value {
    const quotient = this.#divide(this.#base, size, 8);
    if (quotient) return this.#word('add', quotient, Math.floor((this.#extra + start) / size));
    return this.#word('shiftRightUnsigned', this.#bytes(start), Math.log2(size));
  }

  #low(value: Value): Value {
    const [copy] = this.#expansion.partsOf(value);
    return value.type === 'i64' ? this.#word('wrap', copy!) : copy!;
  }

  #bytes(start: number): Value {
    return this.#word('add', this.#low(this.#base), this.#extra + start);
  }

  /** Undoes the scaling of an index, so that `a[i]` is emitted as it was written. */
  #divide(value: Value, size: number, depth: number): Value | undefined {
    if (this.#pointers.alignmentOf(value) < size || depth === 0) return undefined;
    if (value.kind === 'constant') return this.#expansion.builder.constant('i32', BigInt(value.bits) / BigInt(size));
    if (value.kind !== 'operation' || !isExact(value)) return undefined;
    const [a, b] = value.operands as [Value, Value];
    const divide = (operand: Value) => this.#divide(operand, size, depth - 1);
    if (value.operator === 'extendSigned') return divide(a);
    if (value.operator === 'multiply') {
      const [left, right] = [divide(a), divide(b)];
      return right ? this.#word('multiply', this.#low(a), right) : left && this.#word('multiply', left, this.#low(b));
    }
    if (value.operator !== 'add' && value.operator !== 'subtract') return undefined;
    const [left, right] = [divide(a), divide(b)];
    return left && right && this.#word(value.operator, left, right);
  }
}
