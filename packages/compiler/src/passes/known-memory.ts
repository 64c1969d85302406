import type { Load, Store, Value } from '../ir/index.js';
import { ELEMENTS } from '../ir/index.js';
import type { Builder } from './builder.js';
import { match } from './fold.js';

/** One element that a work-item has just read or written, at `base + at` within `root`. */
interface Fact {
  readonly access: Load | Store;
  readonly base: Value | undefined;
  readonly at: number;
  readonly value: Value;
  readonly holds: () => boolean;
}

/** Keeps the search short. */
const MOST_FACTS = 64;

/** Spares loads whose results are already at hand. Other work-items' writes need not be seen before a barrier. */
export class KnownMemory {
  readonly #builder: Builder;
  #facts: Fact[] = [];

  constructor(builder: Builder) {
    this.#builder = builder;
  }

  recall(load: Load): Value[] | undefined {
    const [base, start] = split(load.offset);
    const values: Value[] = [];
    for (const index of load.results.keys()) {
      const at = start + index * ELEMENTS[load.element].size;
      const fact = this.#facts.find(
        ({ access, ...known }) =>
          known.at === at && known.base === base && access.root === load.root && access.element === load.element,
      );
      if (!fact?.holds()) return undefined;
      values.push(fact.value);
    }
    return values;
  }

  learn(access: Load | Store): void {
    const { size } = ELEMENTS[access.element];
    const [base, start] = split(access.offset);
    const values = access.kind === 'load' ? access.results : access.values;
    if (access.kind === 'store') {
      const isApart = (fact: Fact) =>
        fact.access.root === access.root
          ? fact.base === base &&
            (fact.at >= start + size * values.length || fact.at + ELEMENTS[fact.access.element].size <= start)
          : fact.access.space !== access.space || areDistinct(fact.access.root, access.root);
      this.#facts = this.#facts.filter(isApart);
    }
    // A narrow store keeps only the low bits of its value.
    if (access.volatile || (access.kind === 'store' && size < 4)) return;
    const holds = this.#builder.whileHere();
    this.#facts.unshift(...values.map((value, index) => ({ access, base, at: start + index * size, value, holds })));
    this.#facts.length = Math.min(this.#facts.length, MOST_FACTS);
  }

  forget(space?: Load['space']): void {
    this.#facts = space ? this.#facts.filter(({ access }) => access.space !== space) : [];
  }
}

function split(offset: Value): [base: Value | undefined, at: number] {
  const [base, extra] = match(offset, 'add') ?? [undefined, offset];
  const at = extra?.kind === 'constant' ? Number(extra.bits) : Number.NaN;
  return Math.abs(at) < 2 ** 32 ? [base, at] : [offset, 0];
}

/** Two parameters may be one buffer. */
function areDistinct(a: Value, b: Value): boolean {
  return a.kind === 'root' && b.kind === 'root' && (a.object.kind !== 'parameter' || b.object.kind !== 'parameter');
}
