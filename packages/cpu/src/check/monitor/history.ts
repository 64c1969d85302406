// Who has touched each byte of shared memory, and so whether an access races with an earlier one.
//
// One thread runs the work-groups in order, and within each the work-items from barrier to barrier. An epoch is the
// time between two barriers that order this memory. Each access leaves a record, one number that packs its epoch, its
// actor and its site, so that plain comparisons tell whether anything orders it before the present.
import type { Action } from '../plan.js';

/** A write has one slot. The others have two, for two different actors, so that one is never the actor who comes next. */
const SLOTS: Record<Action, number> = { write: 0, read: 1, volatileRead: 3, atomic: 5 };

/** By action, the slots whose records race with it. Writes come last, since two of one value are let pass. */
const RIVALS: Record<Action, readonly number[]> = {
  read: [5, 6, 0],
  volatileRead: [0],
  atomic: [1, 2, 0],
  write: [1, 2, 3, 4, 5, 6, 0],
};

export const roleOf = (action: Action) => ({ slot: SLOTS[action], rivals: RIVALS[action] });
export type Role = ReturnType<typeof roleOf>;

const PAGE_BITS = 14;
const PAGE_SIZE = 2 ** PAGE_BITS;

/** A cell is a word, until something touches part of one. Slots are made when first used. */
interface Page {
  cellBits: number;
  slots: (Float64Array | undefined)[];
}

/** The first record of the present work-group, epoch and actor, and of the next actor. In an array, they stay unboxed. */
const [GROUP, EPOCH, OWN, NEXT] = [0, 1, 2, 3] as const;

function isUnordered(record: number, bounds: Float64Array): boolean {
  if (record >= bounds[EPOCH]!) return record < bounds[OWN]! || record >= bounds[NEXT]!;
  return record < bounds[GROUP]! && record > 0;
}

export class History {
  readonly #pages: (Page | undefined)[];
  readonly #sites: number;
  readonly #actors: number;
  /** Work-groups share this memory. */
  readonly #shared: boolean;
  /** Each work-group's first epoch. */
  readonly #firstEpochs: number[] = [];
  #epoch = 0;
  readonly #bounds = new Float64Array(4);

  constructor(size: number, sites: number, actors: number, shared: boolean) {
    this.#pages = Array(Math.ceil(size / PAGE_SIZE)).fill(undefined);
    this.#sites = sites;
    this.#actors = actors;
    this.#shared = shared;
  }

  nextEpoch(): void {
    this.#bounds[EPOCH] = ++this.#epoch * this.#actors * this.#sites;
  }

  nextGroup(): void {
    this.nextEpoch();
    if (!this.#shared) return;
    this.#bounds[GROUP] = this.#bounds[EPOCH]!;
    this.#firstEpochs.push(this.#epoch);
  }

  /** `group` is absent for memory that each work-group has to itself. */
  unpack(record: number): { group: number | undefined; actor: number; site: number } {
    const turn = Math.floor(record / this.#sites);
    const epoch = Math.floor(turn / this.#actors);
    const group = this.#shared ? this.#firstEpochs.findLastIndex((first) => first <= epoch) : undefined;
    return { group, actor: turn % this.#actors, site: record % this.#sites };
  }

  siteOf(record: number): number {
    return record % this.#sites;
  }

  /** Records an access. Gives the record of an earlier one that it races with, or 0. */
  touch(address: number, bytes: number, role: Role, actor: number, site: number): number {
    const start = address & (PAGE_SIZE - 1);
    if (start + bytes > PAGE_SIZE) {
      const head = PAGE_SIZE - start;
      const rival = this.touch(address + head, bytes - head, role, actor, site);
      return this.touch(address, head, role, actor, site) || rival;
    }
    const page = this.#pages[address >>> PAGE_BITS] ?? this.#open(address);
    if (((start | bytes) & 3) !== 0 && page.cellBits > 0) splitCells(page);
    const { slots, cellBits } = page;
    const { slot, rivals } = role;
    const bounds = this.#bounds;
    const own = bounds[EPOCH]! + actor * this.#sites;
    bounds[OWN] = own;
    bounds[NEXT] = own + this.#sites;
    const kept = slots[slot] ?? addSlot(page, slot);
    let found = 0;
    for (let cell = start >> cellBits, end = (start + bytes) >> cellBits; cell < end; cell++) {
      for (let index = 0; index < rivals.length && found === 0; index++) {
        const records = slots[rivals[index]!];
        if (records !== undefined && isUnordered(records[cell]!, bounds)) found = records[cell]!;
      }
      // A record that nothing orders stays, since what comes later may race with it too.
      if (!isUnordered(kept[cell]!, bounds)) kept[cell] = own + site;
      else if (slot > 0) (slots[slot + 1] ?? addSlot(page, slot + 1))[cell] = own + site;
    }
    return found;
  }

  #open(address: number): Page {
    const page = { cellBits: 2, slots: Array(7).fill(undefined) };
    this.#pages[address >>> PAGE_BITS] = page;
    return page;
  }
}

function addSlot(page: Page, slot: number): Float64Array {
  const records = new Float64Array(PAGE_SIZE >> page.cellBits);
  page.slots[slot] = records;
  return records;
}

function splitCells(page: Page): void {
  page.cellBits = 0;
  for (const [slot, words] of page.slots.entries()) {
    if (!words) continue;
    const bytes = addSlot(page, slot);
    for (let at = 0; at < PAGE_SIZE; at++) bytes[at] = words[at >> 2]!;
  }
}
