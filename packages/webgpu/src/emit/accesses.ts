// Rewrites each access as whole words of a bank, and each root and query as a number.
//
// Afterwards an access's root is its bank. It moves one word, whose index is its offset, or one whole element.
import type { AtomicOperator, Definition, MemoryAccess, Procedure, Store, Value } from '@sdk/compiler/ir';
import { constant, ELEMENTS, isAccess, withOperands } from '@sdk/compiler/ir';
import { appendIf, type Expansion, expand } from '@sdk/compiler/passes';
import { ENTRY, entryWord, type LaunchShape } from '../variant.js';
import { Address, type Segment, type Word, wordsOf } from './addresses.js';
import type { Bank, MemoryPlan } from './banks.js';
import type { Pointers } from './pointers.js';
import { lowerExtent, lowerQuery } from './queries.js';

export type Code = Pick<Procedure, 'body' | 'parameters'>;

export const bankOf = ({ root }: MemoryAccess) => (root.kind === 'root' && root.object) as Bank;

export function lowerAccesses(
  { body, parameters }: Code,
  plan: MemoryPlan,
  pointers: Pointers,
  shape: LaunchShape,
): Code {
  return expand(body, parameters, {
    leaf: (value) => (value.kind === 'root' ? [constant('i32', plan.roots.get(value.object)!)] : undefined),
    statement(statement, expansion) {
      const { builder, partsOf } = expansion;
      const launchWord = (index: number) =>
        new Words(plan.launch, expansion).load(builder.constant('i32', index), 1)[0]!;
      if (statement.kind === 'query') return [lowerQuery(statement, builder, shape, launchWord)];
      if (statement.kind === 'imageQuery') {
        const query = withOperands(statement, (image) => partsOf(image)[0]!);
        return [lowerExtent(query, builder, shape, launchWord)];
      }
      return isAccess(statement) ? lowerAccess(statement, plan, pointers, expansion, launchWord) : undefined;
    },
  });
}

/** Branches between the banks that the root may name. A null pointer reads zeros and writes nothing. */
function lowerAccess(
  access: MemoryAccess,
  { placements, roots }: MemoryPlan,
  pointers: Pointers,
  expansion: Expansion,
  launchWord: (index: number) => Value,
): readonly Value[] {
  const { builder, partsOf } = expansion;
  const word = wordsOf(expansion);
  const targets = pointers.targetsOf(access).filter((object) => placements.has(object));
  const banks = [...new Set(targets.map((object) => placements.get(object)!.bank))];
  const address = new Address(access, pointers, expansion);

  const from = (position: number): readonly Value[] => {
    const bank = banks[position]!;
    let base: Value | undefined;
    let isHere: Value = builder.constant('bool', false);
    for (const object of targets) {
      const placement = placements.get(object)!;
      if (placement.bank !== bank) continue;
      const start =
        placement.base === 'launch' && object.kind === 'parameter'
          ? launchWord(entryWord(object.index) + ENTRY.base)
          : builder.constant('i32', placement.base as number);
      const root = builder.constant('i32', roots.get(object)!);
      const isThis = builder.operation('equal', 'bool', partsOf(access.root)[0]!, root);
      base = base ? word('select', isThis, start, base) : start;
      isHere = builder.operation('or', 'bool', isHere, isThis);
    }
    const here = () => new Transfer(access, address, new Words(bank, expansion), base!, expansion).run();
    if (position === banks.length - 1) return here();
    const [whenTrue, whenFalse] = [builder.body('arm', [], here), builder.body('arm', [], () => from(position + 1))];
    return appendIf(builder, isHere, whenTrue, whenFalse, access.at)!;
  };
  if (banks.length > 0) return from(0);
  return access.kind === 'store' ? [] : access.results.map(({ type }) => builder.constant(type, 0));
}

/** The accesses that WGSL has. */
class Words {
  readonly bank: Bank;
  readonly #builder: Expansion['builder'];

  constructor(bank: Bank, { builder }: Expansion) {
    this.bank = bank;
    this.#builder = builder;
  }

  #at(offset: Value) {
    const root = this.#builder.leaf({ kind: 'root', type: 'i32', object: this.bank });
    return { root, offset, space: 'global', element: 'i32', volatile: false, unaligned: false, at: undefined } as const;
  }

  load(index: Value, count: number): readonly Value[] {
    const results = Array.from({ length: count }, (): Definition => ({ kind: 'definition', type: 'i32' }));
    const load = { kind: 'load', ...this.#at(index), results } as const;
    if (!this.bank.written) return this.#builder.share(`load${count}`, load, false);
    this.#builder.append(load);
    return results;
  }

  store(index: Value, values: readonly Value[]): void {
    this.#builder.append({ kind: 'store', ...this.#at(index), values });
  }

  atomic(operator: AtomicOperator, index: Value, values: readonly Value[]): readonly Value[] {
    const results = [{ kind: 'definition', type: 'i32' }] as const;
    this.#builder.append({ kind: 'atomic', ...this.#at(index), operator, values, results });
    return results;
  }
}

/** A run of an access's bytes, held `shift` bits up in `value`. Its other bits may be anything. */
interface Run extends Segment {
  readonly value: Value;
}

/** One access, within one bank. `base` is the object's first word. */
class Transfer {
  readonly #access: MemoryAccess;
  readonly #address: Address;
  readonly #words: Words;
  readonly #base: Value;
  readonly #expansion: Expansion;
  readonly #word: Word;

  constructor(access: MemoryAccess, address: Address, words: Words, base: Value, expansion: Expansion) {
    this.#access = access;
    this.#address = address;
    this.#words = words;
    this.#base = base;
    this.#expansion = expansion;
    this.#word = wordsOf(expansion);
  }

  run(): readonly Value[] {
    const access = this.#access;
    if (access.kind === 'load') return this.#load(access.results.length);
    if (access.kind === 'atomic')
      return this.#words.atomic(access.operator, this.#index(0, 1), access.values.flatMap(this.#expansion.partsOf));
    this.#store(access);
    return [];
  }

  #index(start: number, unit: number): Value {
    const word = this.#word;
    return word('add', this.#address.index(start, 4 * unit), word('shiftRightUnsigned', this.#base, Math.log2(unit)));
  }

  /** Segments in groups: an element's worth where most of an element is wanted, and otherwise one each. */
  #groups(): { segments: Segment[]; unit: number }[] {
    const { unit } = this.#words.bank;
    const segments = this.#address.segments();
    const groups = [];
    while (segments.length > 0) {
      const count = this.#address.alignment >= 4 * unit && segments.length > unit / 2 ? unit : 1;
      groups.push({ segments: segments.splice(0, count), unit: count });
    }
    return groups;
  }

  /** Bytes `start` to `start + size` of the access, in the low bits of a word that is otherwise zero. */
  #gather(runs: readonly Run[], start: number, size: number): Value {
    const word = this.#word;
    let gathered: Value = this.#expansion.builder.constant('i32', 0);
    for (const run of runs) {
      const [from, to] = [Math.max(start, run.start), Math.min(start + size, run.start + run.size)];
      if (from >= to) continue;
      const lowered = word('shiftRightUnsigned', run.value, word('add', run.shift, 8 * (from - run.start)));
      gathered = word(
        'or',
        gathered,
        word('shiftLeft', word('and', lowered, 256 ** (to - from) - 1), 8 * (from - start)),
      );
    }
    return gathered;
  }

  #load(count: number): Value[] {
    const { builder } = this.#expansion;
    const word = this.#word;
    const runs = this.#groups().flatMap(({ segments, unit }) => {
      const values = this.#words.load(this.#index(segments[0]!.start, unit), unit);
      return segments.map((segment, index) => ({ ...segment, value: values[index]! }));
    });
    const { element } = this.#access;
    const { size, type } = ELEMENTS[element];
    return Array.from({ length: count }, (_, index) => {
      const low = this.#gather(runs, index * size, Math.min(size, 4));
      if (type === 'f32') return builder.operation('bitcast', type, low);
      if (type === 'i32') {
        const spare = element[0] === 'i' ? 32 - 8 * size : 0;
        return word('shiftRightSigned', word('shiftLeft', low, spare), spare);
      }
      const widen = (half: Value) => builder.operation('extendUnsigned', 'i64', half);
      const high = widen(this.#gather(runs, index * size + 4, 4));
      const raised = builder.operation('shiftLeft', 'i64', high, builder.constant('i64', 32));
      return builder.operation('or', 'i64', raised, widen(low));
    });
  }

  #store({ values, element }: Store): void {
    const { builder, partsOf } = this.#expansion;
    const word = this.#word;
    const size = Math.min(ELEMENTS[element].size, 4);
    const runs = values
      .flatMap(partsOf)
      .flatMap((value) => {
        if (value.type !== 'i64') return value.type === 'f32' ? word('bitcast', value) : value;
        const high = builder.operation('shiftRightUnsigned', 'i64', value, builder.constant('i64', 32));
        return [word('wrap', value), word('wrap', high)];
      })
      .map((value, index) => ({ start: index * size, size, shift: builder.constant('i32', 0), value }));

    for (const { segments, unit } of this.#groups()) {
      const first = segments[0]!;
      const bits = segments.map((segment) => this.#gather(runs, segment.start, segment.size));
      const isWhole = segments.length === this.#words.bank.unit && first.size === 4;
      if (isWhole) this.#words.store(this.#index(first.start, unit), bits);
      // Only the path for another image's format stores part of a texture's pixel.
      else if (this.#words.bank.home !== 'texture') this.#storePart(first, bits[0]!);
    }
  }

  /** Clearing only the bits that must be 0 keeps a byte right while several work-items write one value to it. */
  #storePart({ start, size, shift }: Segment, bits: Value): void {
    const [word, words] = [this.#word, this.#words];
    const index = this.#index(start, 1);
    const ones = word('shiftLeft', bits, shift);
    const kept = word('or', word('not', word('shiftLeft', 256 ** size - 1, shift)), ones);
    if (words.bank.atomic) {
      words.atomic('and', index, [kept]);
      words.atomic('or', index, [ones]);
    } else words.store(index, [word('or', word('and', words.load(index, 1)[0]!, kept), ones)]);
  }
}
