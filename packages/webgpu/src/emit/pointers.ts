// What can be known of a pointer before the launch: the objects that it may name, and how its offset is aligned.
import type { Body, MemoryAccess, MemoryObject, Value } from '@sdk/compiler/ir';
import { ELEMENTS, forEachStatement, forEachUse, isAccess } from '@sdk/compiler/ir';
import { findMerges, type Merge } from '@sdk/compiler/passes';

/** No access is wider. */
const MOST_ALIGNMENT = 16;

export class Pointers {
  /** Every object that the bodies name, or that a constant pointer does. */
  readonly objects = new Set<MemoryObject>();
  /** Those whose root may come back from memory or an integer. */
  readonly #escaping = new Set<MemoryObject>();
  readonly #merges: ReadonlyMap<Value, Merge>;
  readonly #alignments = new Map<Value, number>();

  constructor(bodies: readonly Body[]) {
    this.#merges = new Map(bodies.flatMap((body) => [...findMerges(body)]));
    for (const body of bodies) {
      forEachUse(body, (value, user) => {
        if (value.kind !== 'root') return;
        this.objects.add(value.object);
        const addresses = 'kind' in user && isAccess(user) && !('values' in user && user.values.includes(value));
        if (!addresses) this.#escaping.add(value.object);
      });
      this.#findAlignments(body);
    }
    for (const object of this.objects) {
      for (const pointer of (object.kind === 'variable' && object.pointers) || []) {
        this.objects.add(pointer.object);
        this.#escaping.add(pointer.object);
      }
    }
  }

  targetsOf({ root, space }: MemoryAccess): MemoryObject[] {
    if (root.kind === 'root') return [root.object];
    const targets = new Set<MemoryObject>();
    const seen = new Set<Value>([root]);
    for (const value of seen) {
      const isChoice = value.kind === 'operation' && value.operator === 'select';
      const sources = isChoice ? value.operands.slice(1) : this.#merges.get(value)?.sources;
      if (sources) for (const source of sources) seen.add(source);
      else if (value.kind === 'root') targets.add(value.object);
      else if (value.kind !== 'constant') for (const object of this.#escaping) targets.add(object);
    }
    return [...targets].filter((object) => object.space === space);
  }

  /** The greatest power of two, up to 16, that is sure to divide an integer. */
  alignmentOf(value: Value): number {
    if (value.kind !== 'constant') return this.#alignments.get(value) ?? 1;
    const low = Number(BigInt(value.bits) & BigInt(MOST_ALIGNMENT - 1));
    return low & -low || MOST_ALIGNMENT;
  }

  alignmentOfAccess({ offset, unaligned, element }: MemoryAccess): number {
    return Math.max(this.alignmentOf(offset), unaligned ? 1 : ELEMENTS[element].size);
  }

  /** Starts from the best case and lowers it until nothing changes, so that a pointer keeps its alignment round a loop. */
  #findAlignments(body: Body): void {
    const values: Value[] = [];
    forEachStatement(body, (statement) => {
      if (statement.kind === 'operation') values.push(statement);
      if (statement.kind === 'loop') values.push(...statement.parameters);
      if ('results' in statement) values.push(...statement.results.filter((result) => this.#merges.has(result)));
    });
    for (const value of values) this.#alignments.set(value, MOST_ALIGNMENT);
    for (let changed = true; changed; ) {
      changed = false;
      for (const value of values) {
        const alignment = Math.min(this.#derive(value), MOST_ALIGNMENT);
        changed ||= alignment !== this.#alignments.get(value);
        this.#alignments.set(value, alignment);
      }
    }
  }

  #derive(value: Value): number {
    const sources = value.kind === 'operation' ? value.operands : this.#merges.get(value)!.sources;
    const alignments = sources.map((source) => this.alignmentOf(source));
    switch (value.kind === 'operation' ? value.operator : 'add') {
      case 'add':
      case 'subtract':
      case 'or':
      case 'extendSigned':
      case 'extendUnsigned':
      case 'wrap':
        return alignments.reduce((a, b) => Math.min(a, b), MOST_ALIGNMENT);
      case 'select':
        return Math.min(alignments[1]!, alignments[2]!);
      case 'multiply':
        return alignments[0]! * alignments[1]!;
      case 'and':
        return Math.max(...alignments);
      default:
        return 1;
    }
  }
}
