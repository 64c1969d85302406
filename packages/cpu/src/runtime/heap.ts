import { ComputeError, countHiddenMemory } from '@sdk/core/backend';
import { alignUp, LANE_MASKS, MARGIN, MOST_PAGES, PAGE } from '../layout.js';

export interface Allocation {
  readonly address: number;
  readonly wanted: number;
  /** With padding. */
  readonly size: number;
  /** It may hold what an earlier allocation left. */
  dirty: boolean;
}

const ALIGNMENT = 128;
/** Large buffers whose addresses differ by a power of two would fight over the same cache sets. */
const STAGGER = { from: 2 ** 16, by: 3 * ALIGNMENT };

const NO_MEMORY = new WebAssembly.Memory({ initial: 0, maximum: 0 });

const binOf = (size: number) => 31 - Math.clz32(size);

/** A context's shared memory, and an allocator for it. Addresses below `reserved` are never handed out. */
export class Heap {
  memory = new WebAssembly.Memory({ initial: 16, maximum: MOST_PAGES, shared: true });
  /** Replaced when the memory grows. */
  bytes = new Uint8Array(this.memory.buffer);
  view = new DataView(this.memory.buffer);
  #top: number;
  #touched: number;
  /** Free runs below the top: size by start, start by end, and starts by the size's power of two. */
  readonly #sizes = new Map<number, number>();
  readonly #starts = new Map<number, number>();
  readonly #bins = Array.from({ length: 32 }, () => new Set<number>());

  constructor(reserved: number) {
    this.#top = alignUp(Math.max(reserved, MARGIN), ALIGNMENT);
    this.#touched = this.#top;
    for (let bits = 0; bits < 16; bits++)
      for (let word = 0; word < 4; word++) {
        this.view.setInt32(LANE_MASKS.narrow + 16 * bits + 4 * word, -((bits >> word) & 1));
        this.view.setInt32(LANE_MASKS.wide + 16 * bits + 4 * word, -((bits >> (word >> 1)) & 1));
      }
  }

  allocate(wanted: number): Allocation {
    const size = alignUp(Math.max(wanted, 1), ALIGNMENT) + (wanted >= STAGGER.from ? STAGGER.by : 0);
    const address = this.#reuse(size) ?? this.#extend(size);
    const dirty = address < this.#touched;
    this.#touched = Math.max(this.#touched, address + size);
    return { address, wanted, size, dirty };
  }

  free({ address, size }: Allocation): void {
    const start = this.#starts.get(address) ?? address;
    const end = address + size + (this.#sizes.get(address + size) ?? 0);
    if (start < address) this.#unlist(start);
    if (end > address + size) this.#unlist(address + size);
    if (end === this.#top) this.#top = start;
    else this.#list(start, end - start);
  }

  /** Only a collection frees a memory, and what the user keeps of a disposed context must not prevent that. */
  close(): void {
    this.memory = NO_MEMORY;
    this.#refresh();
    countHiddenMemory(this.#touched);
  }

  #refresh(): void {
    this.bytes = new Uint8Array(this.memory.buffer);
    this.view = new DataView(this.memory.buffer);
  }

  #reuse(size: number): number | undefined {
    if (size >= 2 ** 32) return undefined;
    // Any run in a higher bin fits, so only the size's own bin is ever searched through.
    const own = binOf(size);
    const higher = this.#bins.find((bin, index) => index > own && bin.size > 0);
    for (const start of higher ?? this.#bins[own]!) {
      const spare = this.#sizes.get(start)! - size;
      if (spare < 0) continue;
      this.#unlist(start);
      if (spare > 0) this.#list(start + size, spare);
      return start;
    }
    return undefined;
  }

  #extend(size: number): number {
    const address = this.#top;
    const pages = this.bytes.length / PAGE;
    const needed = Math.ceil((address + size + MARGIN) / PAGE);
    if (needed > pages) {
      try {
        this.memory.grow(Math.max(needed, Math.min(2 * pages, MOST_PAGES)) - pages);
      } catch (cause) {
        const message = `No room for ${size} more bytes: a CPU context holds at most 4 GiB, and its buffers reach to ${address}. Dispose some, or use several contexts.`;
        throw new ComputeError('OUT_OF_MEMORY', message, { cause });
      }
      this.#refresh();
    }
    this.#top += size;
    return address;
  }

  #list(start: number, size: number): void {
    this.#sizes.set(start, size);
    this.#starts.set(start + size, start);
    this.#bins[binOf(size)]!.add(start);
  }

  #unlist(start: number): void {
    const size = this.#sizes.get(start)!;
    this.#sizes.delete(start);
    this.#starts.delete(start + size);
    this.#bins[binOf(size)]!.delete(start);
  }
}
