// A launch as the monitor sees it: its range, and the memory behind each root.
import type { AddressSpace } from '@sdk/core/backend';
import { alignUp, BINDING, LAUNCH, rootOfParameter } from '../../layout.js';
import type { CheckPlan } from '../plan.js';

export interface Range {
  readonly dimensions: number;
  readonly local: readonly number[];
  readonly groups: readonly number[];
  readonly offset: readonly number[];
}

/** A pointer that went through an integer may name memory of another space. One buffer may be global and constant. */
export const SPACE_CODES = { global: 0, constant: 0, local: 1, private: 2 } as const;

export interface Region {
  readonly name: string;
  readonly space: AddressSpace;
  readonly spaceCode: number;
  /** 0 for a null pointer or an empty buffer. */
  readonly size: number;
  readonly elementSize: number;
  /** Where it starts in its space's history. Buffers that overlap do so there too. */
  base: number;
  writable: boolean;
  /** Work-items can race on it. */
  contended: boolean;
  /** For each byte of local or private memory. Private memory that outlives a barrier has a set for each work-item. */
  readonly taints: Int32Array | undefined;
  readonly taintStride: number;
  /** The offsets of the watched element's bytes. */
  watchedFrom: number;
  watchedTo: number;
}

export const product = (extents: readonly number[]) => extents.reduce((all, extent) => all * extent, 1);

export function readRange(view: DataView, launch: number): Range {
  const longs = (field: number) => [0, 8, 16].map((at) => Number(view.getBigUint64(launch + field + at, true)));
  return {
    dimensions: view.getUint32(launch + LAUNCH.dimensions, true),
    local: [0, 4, 8].map((at) => view.getUint32(launch + LAUNCH.localSize + at, true)),
    groups: longs(LAUNCH.groupCount),
    offset: longs(LAUNCH.offset),
  };
}

export function globalIdOf({ dimensions, local, groups, offset }: Range, group: number, item: number): number[] {
  const along = (flat: number, extents: readonly number[], dimension: number) =>
    Math.floor(flat / product(extents.slice(0, dimension))) % extents[dimension]!;
  return offset
    .slice(0, dimensions)
    .map((first, at) => first + along(group, groups, at) * local[at]! + along(item, local, at));
}

/** The inverse of `globalIdOf`, or nothing for an id outside the range. */
export function placeOf({ local, groups, offset }: Range, id: readonly number[]) {
  let [group, item] = [0, 0];
  for (const at of [2, 1, 0]) {
    const own = id[at]! - offset[at]!;
    if (own < 0 || own >= local[at]! * groups[at]!) return undefined;
    group = group * groups[at]! + Math.floor(own / local[at]!);
    item = item * local[at]! + (own % local[at]!);
  }
  return { group, item };
}

/** By root, with the bytes that each history must cover. */
export function readRegions(view: DataView, launch: number, plan: CheckPlan, groupSize: number) {
  const { params } = plan.signature;
  const regions: (Region | undefined)[] = [];
  const buffers: Region[] = [];
  const ends = { local: 0, global: 0 };
  for (let root = rootOfParameter(0); root < Math.max(plan.objects.length, rootOfParameter(params.length)); root++) {
    const index = root - rootOfParameter(0);
    const [parameter, object] = [params[index], plan.objects[root]];
    if (parameter?.kind === 'value' || parameter?.kind === 'sampler') continue;
    const field = (at: number) => view.getUint32(launch + LAUNCH.bindings + index * BINDING.bytes + at, true);
    const { name, space } = parameter ?? object!;
    const size = parameter ? field(BINDING.size) : object!.size!;
    const copies = space === 'local' || !plan.hasBarriers ? 1 : groupSize;
    const readOnly = parameter && (parameter.kind === 'image' ? parameter.access === 'read' : parameter.readOnly);
    const region: Region = {
      name,
      space,
      spaceCode: SPACE_CODES[space],
      size,
      elementSize: (parameter?.kind === 'pointer' ? parameter.pointee.size : object?.elementSize) || 1,
      base: space === 'local' ? ends.local : parameter ? field(BINDING.base) : 0,
      writable: space === 'local' || (space !== 'constant' && !readOnly),
      contended: space === 'local',
      taints: space === 'local' || space === 'private' ? new Int32Array(size * copies) : undefined,
      taintStride: space === 'private' && copies > 1 ? size : 0,
      watchedFrom: 0,
      watchedTo: 0,
    };
    regions[root] = region;
    if (space === 'local') ends.local += alignUp(size, 4);
    else if (parameter && size > 0) buffers.push(region);
  }

  const lowest = Math.min(...buffers.map(({ base }) => base));
  const written = buffers.filter(({ writable }) => writable);
  for (const buffer of buffers) buffer.base -= lowest;
  for (const buffer of buffers) {
    const sharers = written.filter(({ base, size }) => base < buffer.base + buffer.size && buffer.base < base + size);
    buffer.contended = sharers.length > 0;
    buffer.writable = sharers.some(({ base, size }) => base === buffer.base && size === buffer.size);
    ends.global = Math.max(ends.global, buffer.base + buffer.size);
  }
  return { regions, buffers, ends };
}

/** Marks the watched element under each name that reaches it. Gives the reason if there is no such element. */
export function markWatched(
  regions: readonly Region[],
  buffers: readonly Region[],
  watch: NonNullable<CheckPlan['watch']>,
) {
  const named = regions.filter(({ name }) => name === watch.name);
  const holding = named.filter(({ size, elementSize }) => watch.index * elementSize < size);
  for (const region of holding)
    for (const other of buffers.includes(region) ? buffers : [region]) {
      other.watchedFrom = region.base + watch.index * region.elementSize - other.base;
      other.watchedTo = other.watchedFrom + region.elementSize;
    }
  if (holding.length > 0) return undefined;
  if (named[0]) return `${watch.name} has only ${Math.floor(named[0].size / named[0].elementSize)} elements to watch.`;
  const names = new Set(regions.map(({ name }) => name).filter((name) => /^\w+$/.test(name) && name !== 'arguments'));
  return `There is no memory called ${watch.name} to watch. There is ${[...names].join(', ') || 'none'}.`;
}
