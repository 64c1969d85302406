// What is known of a sketch's terms at one point of one launch, as ranges that conditions narrow.
import { applyToRanges, rangeOfType } from '@sdk/compiler/intervals';
import type { Operator, Range } from '@sdk/compiler/ir';
import type { Term } from './sketch.js';

export const hull = (a: Range | undefined, b: Range): Range => (a ? [Math.min(a[0], b[0]), Math.max(a[1], b[1])] : b);
const common = (a: Range, b: Range | undefined): Range => (b ? [Math.max(a[0], b[0]), Math.min(a[1], b[1])] : a);

/** Each order's negation, which takes the operands the other way round. */
const NEGATIONS: Partial<Record<Operator, Operator>> = {
  lessSigned: 'lessEqualSigned',
  lessEqualSigned: 'lessSigned',
  lessUnsigned: 'lessEqualUnsigned',
  lessEqualUnsigned: 'lessUnsigned',
};

export class Knowledge {
  /** How many more terms may be evaluated. After that nothing new is learnt, which is always sound. */
  budget: number;
  readonly #terms: readonly Term[];
  /** The ranges of queries, arguments and merges. */
  readonly #given: (Range | undefined)[];
  readonly #assumed: (Range | undefined)[];
  readonly #trail: [term: number, before: Range | undefined][] = [];
  /** A remembered range holds while its stamp is the current one. */
  readonly #remembered: Range[];
  readonly #stamps: Int32Array;
  #stamp = 1;

  constructor(terms: readonly Term[], given: (Range | undefined)[], budget: number) {
    this.budget = budget;
    this.#terms = terms;
    this.#given = given;
    this.#assumed = Array(terms.length).fill(undefined);
    this.#remembered = Array(terms.length).fill(rangeOfType('i64'));
    this.#stamps = new Int32Array(terms.length);
  }

  give(merge: number, range: Range | undefined): void {
    this.#given[merge] = range;
    this.#stamp++;
  }

  /** Operations are evaluated afresh, so one that comes before a condition still gains from it. */
  rangeOf(index: number): Range {
    if (this.#stamps[index] === this.#stamp) return this.#remembered[index]!;
    const term = this.#terms[index]!;
    if (this.budget-- <= 0) return term.range;
    const found = term.kind === 'operation' ? this.#apply(term) : this.#given[index];
    const [low, high] = common(common(term.range, found), this.#assumed[index]);
    const range: Range = [Math.ceil(low / term.step) * term.step, Math.floor(high / term.step) * term.step];
    this.#remembered[index] = range;
    this.#stamps[index] = this.#stamp;
    return range;
  }

  /** Runs `body`, and then forgets what it assumed. */
  briefly<T>(body: () => T): T {
    const length = this.#trail.length;
    const result = body();
    while (this.#trail.length > length) {
      const [term, before] = this.#trail.pop()!;
      this.#assumed[term] = before;
      this.#stamp++;
    }
    return result;
  }

  /** Returns whether the condition can have that truth. */
  assume(condition: number, truth: boolean): boolean {
    const term = this.#terms[condition]!;
    if (term.kind !== 'operation' || this.budget-- <= 0) return true;
    const { operator } = term;
    const [a, b] = term.operands as [number, number];
    if (operator === 'not') return this.assume(a, !truth);
    if (operator === (truth ? 'and' : 'or')) return this.assume(a, truth) && this.assume(b, truth);
    if (operator === (truth ? 'equal' : 'notEqual'))
      return this.#narrow(a, this.rangeOf(b)) && this.#narrow(b, this.rangeOf(a));
    if (operator === 'equal' || operator === 'notEqual') return this.#exclude(a, b) && this.#exclude(b, a);
    const negation = NEGATIONS[operator];
    if (!negation) return true;
    return truth ? this.#order(operator, a, b) : this.#order(negation, b, a);
  }

  #apply({ operator, type, operands }: Term & { kind: 'operation' }): Range | undefined {
    const [a, b = a, c] = operands as [number, number?, number?];
    if (operator !== 'select') return applyToRanges(operator, type, this.rangeOf(a), this.rangeOf(b));
    const arm = (truth: boolean, term: number) =>
      this.briefly(() => (this.assume(a, truth) ? this.rangeOf(term) : undefined));
    const [whenTrue, whenFalse] = [arm(true, b), arm(false, c!)];
    return whenFalse ? hull(whenTrue, whenFalse) : whenTrue;
  }

  #order(operator: Operator, lesser: number, greater: number): boolean {
    const gap = operator.startsWith('lessEqual') ? 0 : 1;
    const [least, most] = this.rangeOf(greater);
    const unsigned = operator.endsWith('Unsigned');
    if (unsigned && least < 0) return true;
    if (!this.#narrow(lesser, [unsigned ? 0 : -Infinity, most - gap])) return false;
    return this.#narrow(greater, [this.rangeOf(lesser)[0] + gap, Infinity]);
  }

  #exclude(term: number, other: number): boolean {
    const [[low, high], [point, end]] = [this.rangeOf(term), this.rangeOf(other)];
    return point !== end || this.#narrow(term, [low + Number(low === point), high - Number(high === point)]);
  }

  /** Also narrows the operands of a term that does not wrap. */
  #narrow(index: number, limits: Range): boolean {
    const before = this.rangeOf(index);
    const range = common(before, limits);
    const [low, high] = range;
    if (low > high) return false;
    if (low === before[0] && high === before[1]) return true;
    this.#trail.push([index, this.#assumed[index]]);
    this.#assumed[index] = range;
    this.#stamp++;

    const term = this.#terms[index]!;
    if (term.kind !== 'operation' || term.operator === 'select' || !this.#apply(term)) return true;
    const [a, b = a] = term.operands as [number, number?];
    const [[aLow, aHigh], [bLow, bHigh]] = [this.rangeOf(a), this.rangeOf(b)];
    switch (term.operator) {
      case 'add':
        return this.#narrow(a, [low - bHigh, high - bLow]) && this.#narrow(b, [low - aHigh, high - aLow]);
      case 'subtract':
        return this.#narrow(a, [low + bLow, high + bHigh]) && this.#narrow(b, [aLow - high, aHigh - low]);
      case 'extendUnsigned':
        return (aLow < 0 && high >= 2 ** 31) || this.#narrow(a, range);
      case 'extendSigned':
      case 'wrap':
        return this.#narrow(a, range);
      default:
        return true;
    }
  }
}
