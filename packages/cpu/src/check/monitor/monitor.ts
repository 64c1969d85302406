// Follows one launch through the hooks that its instrumented code calls.
import { ELEMENTS, type Element } from '@sdk/compiler/ir';
import { type AccessSite, type CheckPlan, type CheckSite, FENCES, type Hooks } from '../plan.js';
import type { CheckReport } from '../report.js';
import { Findings, type Touch, type Visit } from './findings.js';
import { History, type Role, roleOf } from './history.js';
import { markWatched, placeOf, product, type Region, readRange, readRegions, SPACE_CODES } from './launch.js';
import { formatNumber, formatVector, Steps } from './steps.js';

/** Thrown through the kernel's code after a fault that it cannot go on from. */
export const HALT = Symbol('halt');

/** The taint of a byte that nothing has written. Reading it makes a taint that tells where. */
const NEVER_SET = -1;

/**
 * After an uninitialised value has steered a work-item, the work-group goes on to its next barrier, in case another
 * work-item sets that memory and the true fault is a race. It follows garbage meanwhile, perhaps round an endless loop.
 */
const MOST_MISUSES = 100_000;

/** The fields that every access reads, in one shape. */
interface Accessor extends Pick<AccessSite, 'bytes' | 'align' | 'asynchronous'> {
  readonly spaceCode: number;
  readonly role: Role;
  readonly writes: boolean;
  /** It writes and does not read. */
  readonly stores: boolean;
}

/** How a work-item ended its run to the next barrier. All of a work-group must do so alike. */
interface Stop {
  site: number;
  path: number;
  /** A hash of the asynchronous copies that it started on the way, and the site of the last. */
  copies: number;
  copySite: number;
}

export class Monitor implements Hooks {
  readonly groupCount: number;
  readonly #plan: CheckPlan;
  readonly #accessors: readonly (Accessor | undefined)[];
  readonly #regions: readonly (Region | undefined)[];
  readonly #localTaints: readonly Int32Array[];
  readonly #local: History;
  readonly #global: History;
  readonly #groupSize: number;
  readonly #findings: Findings;
  readonly #steps = new Steps();
  readonly #unmatched: string[] = [];
  readonly #tracedPlace: { group: number; item: number } | undefined;
  /** Reads of memory that was never set. Their taints follow the sites' numbers. */
  readonly #origins: Touch[] = [];
  readonly #originTaints = new Map<string, number>();

  #group = -1;
  #item = 0;
  #traced = false;
  #first: Stop = { site: 0, path: 0, copies: 0, copySite: 0 };
  #copies = 0;
  #copySite = 0;
  #unawaitedCopy = 0;
  #misuses = 0;
  /** The write that the latest store races with, unless it changes nothing. */
  #rivalWrite = 0;
  /** The components of the value that is being logged. */
  #before: string[] = [];
  #after: string[] = [];

  constructor(plan: CheckPlan, view: DataView, launch: number) {
    const range = readRange(view, launch);
    this.#plan = plan;
    this.groupCount = product(range.groups);
    this.#groupSize = product(range.local);
    this.#accessors = [undefined, ...plan.sites.map(toAccessor)];
    const { regions, buffers, ends } = readRegions(view, launch, plan, this.#groupSize);
    const all = regions.filter((region) => region !== undefined);
    this.#regions = regions;
    this.#localTaints = all.filter(({ space }) => space === 'local').map(({ taints }) => taints!);
    this.#local = new History(ends.local, plan.sites.length + 1, this.#groupSize + 1, false);
    this.#global = new History(ends.global, plan.sites.length + 1, this.#groupSize + 1, true);
    this.#findings = new Findings(plan.sites, range);

    this.#tracedPlace = plan.trace && placeOf(range, plan.trace);
    if (plan.trace && !this.#tracedPlace)
      this.#unmatched.push(`The range has no work-item [${plan.trace.join(', ')}] to trace.`);
    const unwatched = plan.watch && markWatched(all, buffers, plan.watch);
    if (unwatched) this.#unmatched.push(unwatched);
  }

  report(): CheckReport {
    const { list: steps, omitted: omittedSteps } = this.#steps;
    const kernel = this.#plan.signature.name;
    return { kernel, findings: this.#findings.list(), steps, omittedSteps, unmatched: this.#unmatched };
  }

  start(group: number, item: number): void {
    if (group !== this.#group) {
      this.#group = group;
      this.#local.nextGroup();
      this.#global.nextGroup();
      this.#unawaitedCopy = 0;
      for (const taints of this.#localTaints) taints.fill(NEVER_SET);
    }
    this.#enter(item);
  }

  stop(site: number, path: number): void {
    if (this.#traced && site > 0) this.#log(site, 'waits at the barrier');
    if (site === 0 && this.#unawaitedCopy > 0) this.#findings.unawaitedCopy(this.#visit(this.#unawaitedCopy));
    if (this.#misuses > 0) {
      if (this.#item === this.#groupSize - 1) throw HALT;
      return;
    }
    const first = this.#first;
    if (this.#item === 0) {
      this.#first = { site, path, copies: this.#copies, copySite: this.#copySite };
      return;
    }
    if (site === first.site && path === first.path && this.#copies === first.copies) return;
    const leader = (at: number) => ({ site: at, group: this.#group, item: 0 });
    if (site !== first.site || path !== first.path) this.#findings.divergence(this.#visit(site), leader(first.site));
    else if (this.#copySite > 0) this.#findings.divergentCopy(this.#visit(this.#copySite), leader(0));
    else this.#findings.divergentCopy(leader(first.copySite), this.#visit(0));
    throw HALT;
  }

  resume(item: number): void {
    if (item === 0) {
      const { flags, awaitsCopies } = this.#siteAt(this.#first.site) as CheckSite & { kind: 'barrier' };
      if (flags & FENCES.local) this.#local.nextEpoch();
      if (flags & FENCES.global) this.#global.nextEpoch();
      if (awaitsCopies) this.#unawaitedCopy = 0;
    }
    this.#enter(item);
  }

  copy(site: number, hash: number): void {
    this.#copies = (Math.imul(this.#copies, 31) + hash + site) | 0;
    this.#copySite = this.#unawaitedCopy = site;
  }

  /** The hot path: it allocates nothing unless there is a fault. */
  access(site: number, root: number, offset: number): number {
    const accessor = this.#accessors[site]!;
    const { bytes } = accessor;
    const region = this.#regions[root];
    if (region?.spaceCode !== accessor.spaceCode || !(offset >= 0 && offset + bytes <= region.size)) {
      this.#findings.outside(this.#visit(site), region?.spaceCode === accessor.spaceCode ? region : undefined, offset);
      throw HALT;
    }
    if ((offset & (accessor.align - 1)) !== 0 || (accessor.writes && !region.writable))
      this.#refuse(site, region, offset);
    let wanted = 0;
    if (region.contended) {
      const actor = accessor.asynchronous ? this.#groupSize : this.#item;
      const rival = this.#historyOf(region).touch(region.base + offset, bytes, accessor.role, actor, site);
      if (rival > 0) wanted = this.#meet(this.#touch(site, region, offset), rival);
    }
    const { taints } = region;
    if (taints !== undefined) {
      const start = (this.#item * region.taintStride + offset) | 0;
      if (accessor.stores) for (let at = start; at < start + bytes; at++) taints[at] = 0;
      else for (let at = start; at < start + bytes; at++) wanted |= taints[at]!;
    }
    return wanted !== 0 || this.#isLogged(region, offset, bytes) ? 1 : 0;
  }

  element(
    number: number,
    root: number,
    offset: number,
    index: number,
    before: bigint,
    after: bigint,
    taint: number,
  ): number {
    const site = this.#siteAt(number) as AccessSite;
    const region = this.#regions[root]!;
    const touch = this.#touch(number, region, offset);
    const { size } = ELEMENTS[site.element];
    const { writes, stores } = this.#accessors[number]!;
    const last = (index + 1) * size === site.bytes;
    const start = this.#item * region.taintStride + offset + index * size;
    const bytes = region.taints?.subarray(start, start + size);
    const held = stores || !bytes ? 0 : this.#taintOf(bytes, { ...touch, offset: offset + index * size }, site.raw);
    const result = site.replaces ? taint : Math.max(taint, held);
    // An asynchronous copy moves a vector of three as one of four.
    const mayBePadding = site.raw || (site.asynchronous && index === 3);
    if (writes && bytes) bytes.fill(result);
    else if (taint > 0 && !mayBePadding) this.#findings.uninitialised(touch, this.#originOf(taint));

    const changes = BigInt.asUintN(8 * size, before ^ after) !== 0n;
    if (this.#rivalWrite > 0 && changes) this.#race(touch, this.#rivalWrite);
    if (changes || last) this.#rivalWrite = 0;

    if (this.#isLogged(region, offset, site.bytes) && region.name !== 'printf') {
      const format = (bits: bigint, unknown: number) =>
        unknown ? '?' : formatNumber(bits, site.element, site.unsigned);
      this.#collect(index, format(before, held), format(after, result));
      if (last) this.#logAccess(touch, site);
    }
    return held;
  }

  misuse(site: number, taint: number): void {
    this.#findings.uninitialised(this.#visit(site), this.#originOf(taint));
    this.#findings.derail();
    if (++this.#misuses > MOST_MISUSES) throw HALT;
  }

  unset(_site: number, root: number): void {
    const region = this.#regions[root]!;
    const start = this.#item * region.taintStride;
    region.taints!.fill(NEVER_SET, start, start + region.size);
  }

  overrun(site: number, index: number): void {
    this.#findings.overrun(this.#visit(site), index);
    throw HALT;
  }

  traced(): number {
    return Number(this.#traced);
  }

  show(number: number, index: number, bits: bigint, taint: number): void {
    const site = this.#siteAt(number);
    if (site.kind !== 'value') {
      this.#log(number, `the condition is ${bits !== 0n}`);
      return;
    }
    this.#collect(index, '', taint ? '?' : formatNumber(bits, site.types[index] as Element, site.shown === 'unsigned'));
    if (index + 1 < site.types.length) return;
    this.#log(number, `${site.name} = ${site.shown === 'pointer' ? this.#formatPointer() : formatVector(this.#after)}`);
  }

  #enter(item: number): void {
    this.#item = item;
    this.#copies = this.#copySite = 0;
    this.#traced = this.#tracedPlace?.item === item && this.#tracedPlace.group === this.#group;
  }

  #siteAt(site: number): CheckSite {
    return this.#plan.sites[site - 1]!;
  }

  #visit(site: number): Visit {
    return { site, group: this.#group, item: this.#accessors[site]?.asynchronous ? this.#groupSize : this.#item };
  }

  #touch(site: number, region: Region, offset: number): Touch {
    const { group, item } = this.#visit(site);
    return { site, group, item, region, offset };
  }

  #historyOf(region: Region): History {
    return region.spaceCode === SPACE_CODES.local ? this.#local : this.#global;
  }

  #isLogged(region: Region, offset: number, bytes: number): boolean {
    return this.#traced || (offset < region.watchedTo && offset + bytes > region.watchedFrom);
  }

  /** Only a plain access that is merely misaligned can go ahead. */
  #refuse(site: number, region: Region, offset: number): void {
    const { writes, stores } = this.#accessors[site]!;
    const forbidden = writes && !region.writable;
    this.#findings[forbidden ? 'readOnly' : 'misaligned'](this.#touch(site, region, offset));
    if (forbidden || (writes && !stores)) throw HALT;
  }

  /** Two writes race only if their values differ, so for those it gives 1, to be shown the values. */
  #meet(touch: Touch, rival: number): number {
    const rivalSite = this.#historyOf(touch.region).siteOf(rival);
    if (this.#accessors[touch.site]!.stores && this.#accessors[rivalSite]!.stores) {
      this.#rivalWrite = rival;
      return 1;
    }
    this.#race(touch, rival);
    return 0;
  }

  #race(touch: Touch, rival: number): void {
    const history = this.#historyOf(touch.region);
    this.#findings.race(touch, history.siteOf(rival), () => {
      const { site, group = this.#group, actor } = history.unpack(rival);
      return { site, group, item: actor };
    });
  }

  /** Of an element that is read. A word that may be partly padding is tainted only if all of it is. */
  #taintOf(bytes: Int32Array, touch: Touch, raw: boolean): number {
    if (raw && bytes.includes(0)) return 0;
    if (!bytes.includes(NEVER_SET)) return Math.max(...bytes);
    const key = `${touch.site} ${touch.region.name} ${touch.offset}`;
    const taint = this.#originTaints.get(key) ?? this.#plan.sites.length + this.#origins.length + 1;
    this.#originTaints.set(key, taint);
    this.#origins[taint - this.#plan.sites.length - 1] = touch;
    return taint;
  }

  #originOf(taint: number): Touch | number {
    return this.#origins[taint - this.#plan.sites.length - 1] ?? taint;
  }

  #collect(index: number, before: string, after: string): void {
    this.#before.length = this.#after.length = index;
    this.#before.push(before);
    this.#after.push(after);
  }

  #logAccess(touch: Touch, { action }: AccessSite): void {
    const { text } = this.#findings.nameOf(touch);
    const [before, after] = [formatVector(this.#before), formatVector(this.#after)];
    if (action === 'atomic') this.#log(touch.site, `${text} = ${after}, atomically from ${before}`);
    else this.#log(touch.site, action === 'write' ? `${text} = ${after}` : `read ${text}: ${after}`);
  }

  #formatPointer(): string {
    const [root, offset] = this.#after.map(Number) as [number, number];
    const region = this.#regions[root];
    if (!region) return root === 0 ? 'null' : '?';
    const index = offset / region.elementSize;
    return Number.isInteger(index) ? `&${region.name}[${index}]` : `byte ${offset} of ${region.name}`;
  }

  #log(site: number, text: string): void {
    this.#steps.add(this.#findings.idOf({ site, group: this.#group, item: this.#item }), this.#siteAt(site).at, text);
  }
}

function toAccessor(site: CheckSite): Accessor | undefined {
  if (site.kind !== 'access') return undefined;
  const { action, space, bytes, align, asynchronous } = site;
  const writes = action === 'write' || action === 'atomic';
  return {
    spaceCode: SPACE_CODES[space],
    bytes,
    align,
    asynchronous,
    role: roleOf(action),
    writes,
    stores: action === 'write',
  };
}
