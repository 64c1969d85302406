// Puts faults into words, and keeps the first of each.
import type { Diagnostic } from '@sdk/core/backend';
import { describeOverrun, VERBS } from '../../overruns.js';
import type { AccessSite, CheckSite } from '../plan.js';
import type { Finding, FindingKind } from '../report.js';
import { globalIdOf, product, type Range, type Region } from './launch.js';

/** One work-item at one site. An `item` past the end of its work-group is an asynchronous copy. */
export interface Visit {
  readonly site: number;
  readonly group: number;
  readonly item: number;
}

export interface Touch extends Visit {
  readonly region: Region;
  readonly offset: number;
}

const MOST_FINDINGS = 20;

type Description = Pick<Finding, 'variable' | 'index'> & {
  readonly visit: Visit;
  readonly text: string;
  readonly other?: { readonly visit: Visit; readonly text: string; readonly involved: boolean };
};

export class Findings {
  readonly #sites: readonly CheckSite[];
  readonly #range: Range;
  readonly #found = new Map<string, Finding>();
  /** The sites that race. What they read may be uninitialised only because of that. */
  readonly #racing = new Set<number>();
  readonly #origins = new Map<Finding, number>();
  #derailed = false;

  constructor(sites: readonly CheckSite[], range: Range) {
    this.#sites = sites;
    this.#range = range;
  }

  list(): Finding[] {
    return [...this.#found.values()].filter((finding) => !this.#racing.has(this.#origins.get(finding) ?? 0));
  }

  /** From here on the kernel follows garbage, so all that counts is a race that explains it. */
  derail(): void {
    this.#derailed = true;
  }

  idOf({ group, item }: Visit): number[] {
    return globalIdOf(this.#range, group, item % product(this.#range.local));
  }

  /** As in `tile[3]`, or `points[3] (from byte 4)` for a part of an element. */
  nameOf({ site, region, offset }: Touch): { variable: string; index: number; text: string } {
    const variable = this.#access(site).name ?? region.name;
    const index = Math.floor(offset / region.elementSize);
    const within = offset - index * region.elementSize;
    const whole =
      region.size === region.elementSize && region.taints && index === 0 ? variable : `${variable}[${index}]`;
    return { variable, index, text: within ? `${whole} (from byte ${within})` : whole };
  }

  outside(visit: Visit, region: Region | undefined, offset: number): void {
    const { action, bytes, name = region?.name } = this.#access(visit.site);
    const unit = region?.elementSize ?? 1;
    const size = region?.size || undefined;
    this.#add('out-of-bounds', [visit.site], () => ({
      visit,
      variable: name,
      index: Math.floor(offset / unit),
      text: describeOverrun(action === 'volatileRead' ? 'read' : action, bytes, BigInt(offset), { name, size, unit }),
    }));
  }

  overrun(visit: Visit, index: number): void {
    const { length } = this.#site(visit.site) as CheckSite & { kind: 'subscript' };
    this.#add('out-of-bounds', [visit.site], () => ({
      ...{ visit, index },
      text: `used the index ${index} in an inner array of ${length} elements`,
    }));
  }

  misaligned(touch: Touch): void {
    const { align } = this.#access(touch.site);
    this.#addTouch(
      'misaligned',
      touch,
      `, which lies at byte ${touch.offset}, as a type that needs a multiple of ${align}`,
    );
  }

  readOnly(touch: Touch): void {
    this.#addTouch('read-only', touch, ', which the kernel declares read-only');
  }

  /** `earlier` is asked only for the first such race. */
  race(touch: Touch, rivalSite: number, earlier: () => Visit): void {
    this.#racing.add(touch.site).add(rivalSite);
    this.#add(
      'race',
      [touch.site, rivalSite].sort((a, b) => a - b),
      () => {
        const visit = earlier();
        const { text, ...element } = this.nameOf(touch);
        const fence = `CLK_${touch.region.space === 'local' ? 'LOCAL' : 'GLOBAL'}_MEM_FENCE`;
        const copied = this.#access(touch.site).asynchronous || this.#access(rivalSite).asynchronous;
        const why =
          visit.group !== touch.group
            ? 'They are in different work-groups, which nothing can order'
            : `No barrier(${fence}) ${copied ? 'or wait_group_events ' : ''}lies between them`;
        return {
          ...element,
          visit: touch,
          text: `${this.#verb(touch)} ${text}, which ${this.#who(visit)} ${this.#verb(visit)}. ${why}`,
          other: { visit, text: `${this.#who(visit)} ${this.#verb(visit)} it here`, involved: true },
        };
      },
    );
  }

  /** `origin` is the read of memory that was never set, or the site of a variable's declaration. */
  uninitialised(visit: Visit | Touch, origin: Touch | number): void {
    const originSite = typeof origin === 'number' ? origin : origin.site;
    const finding = this.#add('uninitialised', [visit.site, originSite], () => {
      const { name, index } = this.#site(originSite) as CheckSite & { kind: 'unset' };
      const declared = { text: index === undefined ? name : `${name}[${index}]`, variable: name, index };
      const { text, ...element } = typeof origin === 'number' ? declared : this.nameOf(origin);
      const target = 'region' in visit && (visit.region.name === 'printf' ? 'printf' : this.nameOf(visit).text);
      const use = this.#site(visit.site).kind === 'branch' ? 'branched on' : 'made an address of';
      const source = typeof origin === 'number' ? { ...visit, site: origin } : origin;
      const note = typeof origin === 'number' ? `${name} is declared here` : `${this.#who(origin)} read ${text} here`;
      return {
        ...element,
        visit,
        text: `${target ? `wrote to ${target}` : use} a value that comes from ${text}, which was never set`,
        other: { visit: source, text: note, involved: false },
      };
    });
    if (finding) this.#origins.set(finding, originSite);
  }

  /** Two work-items of a work-group stopped differently. Site 0 is the kernel's end. */
  divergence(a: Visit, b: Visit): void {
    const [visit, other] = a.site === 0 ? [b, a] : [a, b];
    const who = this.#who(other);
    const problem =
      other.site === 0
        ? `${who} ended without reaching it`
        : `${who} reached ${other.site === visit.site ? 'it in another round of a loop or through another call' : 'another'}`;
    this.#add('divergence', [visit.site], () => ({
      visit,
      text: `waits at this barrier, but ${problem}. All of a work-group must reach the same one`,
      other: { visit: other, text: `${who} waits here`, involved: true },
    }));
  }

  divergentCopy(visit: Visit, other: Visit): void {
    this.#add('divergence', [visit.site], () => ({
      visit,
      text: `started this copy, but ${this.#who(other)} did not start the same. All of a work-group must, with equal arguments`,
      other: { visit: { ...other, site: 0 }, text: '', involved: true },
    }));
  }

  unawaitedCopy(visit: Visit): void {
    const text = 'ended without waiting for this copy. Call wait_group_events';
    this.#add('unawaited-copy', [visit.site], () => ({ visit, text }));
  }

  #addTouch(kind: FindingKind, touch: Touch, problem: string): void {
    this.#add(kind, [touch.site], () => {
      const { text, ...element } = this.nameOf(touch);
      return { ...element, visit: touch, text: `${this.#verb(touch)} ${text}${problem}` };
    });
  }

  /** A call of a built-in has many sites, so faults are told apart by where the source has them. */
  #add(kind: FindingKind, sites: readonly number[], describe: () => Description): Finding | undefined {
    let key: string = kind;
    for (const site of sites)
      key += ` ${this.#site(site).at.line}:${this.#site(site).at.column}:${this.#site(site).at.file}`;
    const known = this.#found.get(key);
    if (known) known.count++;
    const counts =
      !this.#derailed || (kind === 'race' && [...this.#origins.values()].some((site) => sites.includes(site)));
    if (known || !counts || this.#found.size === MOST_FINDINGS) return known;
    const { visit, text, other, ...element } = describe();
    const diagnostics = [this.#diagnostic('error', visit, `${kind}: ${this.#who(visit)} ${text}.`)];
    if (other?.visit.site) diagnostics.push(this.#diagnostic('note', other.visit, `${other.text}.`));
    const workItems = [visit, ...(other?.involved ? [other.visit] : [])].map((each) => this.idOf(each));
    const finding = { kind, ...element, workItems, count: 1, diagnostics };
    this.#found.set(key, finding);
    return finding;
  }

  #diagnostic(severity: Diagnostic['severity'], { site }: Visit, message: string): Diagnostic {
    const { sourceLine = '', ...at } = this.#site(site).at;
    return { severity, message, ...at, sourceLine };
  }

  #who(visit: Visit): string {
    const name = `work-item [${this.idOf(visit).join(', ')}]`;
    return visit.item < product(this.#range.local) ? name : `an asynchronous copy of the work-group of ${name}`;
  }

  #verb({ site }: Visit): string {
    const { action } = this.#access(site);
    return VERBS[action === 'volatileRead' ? 'read' : action];
  }

  #site(site: number): CheckSite {
    return this.#sites[site - 1]!;
  }

  #access(site: number): AccessSite {
    return this.#site(site) as AccessSite;
  }
}
