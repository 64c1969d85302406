// How each routine divides its work on a device.
import type { Device, Program, Queue } from '@sdk/core';
import { type Defines, defineLibrary, perContext, remember, type TuningKey } from '@sdk/library';
import { FILES } from './kernels.generated.js';

export const library = defineLibrary('@sdk/algorithms', FILES);

/** A work-group of `group` work-items takes `items` elements for each. A group of 1 chooses a serial kernel. */
export interface Tile {
  readonly group: number;
  readonly items: number;
}

const DEFAULTS = {
  map: { cpu: { group: 256, items: 1 }, gpu: { group: 256, items: 8 } },
  reduce: { cpu: { group: 16, items: 512 }, gpu: { group: 256, items: 64 } },
  scan: { cpu: { group: 1, items: 2048 }, gpu: { group: 128, items: 16 } },
  sort: { cpu: { group: 1, items: 16384 }, gpu: { group: 256, items: 28 } },
  select: { cpu: { group: 1, items: 16384 }, gpu: { group: 256, items: 16 } },
  histogram: { cpu: { group: 1, items: 16384 }, gpu: { group: 256, items: 16 } },
};
export type Routine = keyof typeof DEFAULTS;

/** The key under which `@sdk/tuning` holds a routine's tile for about this length. */
export function algorithmTuningKey(device: Device, routine: Routine, length: number): TuningKey {
  return library.tuningKey(device, routine, [length]);
}

const GROUPS = [1, 16, 32, 64, 128, 256];
const MOST_SHARED_ITEMS = 256;

const suits = ({ group, items }: Tile) =>
  GROUPS.includes(group) && Number.isInteger(items) && items > 1 && items <= (group > 1 ? MOST_SHARED_ITEMS : 2 ** 20);

export interface Tiled extends Tile {
  readonly program: Program;
}

interface Build {
  readonly defines?: Defines;
  /** Makes problem.h. */
  readonly header?: (tile: Tile) => string;
  /** Shrinks a tile to what the routine can run. */
  readonly fit?: (tile: Tile) => Tile;
}

const built = perContext(() => new Map<string, Promise<Tiled>>());
const ANY_TILE = { group: 1, items: 1 };

/** Builds a routine once for each context, problem and power of two in length. */
export function buildTiled(queue: Queue, routine: Routine, length: number, build: Build): Promise<Tiled> {
  const problem = build.header?.(ANY_TILE) ?? JSON.stringify(build.defines);
  const key = `${queue.device.id} ${routine} ${Math.round(Math.log2(length))} ${problem}`;
  return remember(built(queue.context), key, () => buildToFit(queue, routine, length, build));
}

/** Tries smaller work-groups if the kernels turn out to allow only those. */
async function buildToFit(queue: Queue, routine: Routine, length: number, build: Build): Promise<Tiled> {
  const { device } = queue;
  const wanted = await library.tuned(
    queue,
    routine,
    [length],
    DEFAULTS[routine][device.type === 'cpu' ? 'cpu' : 'gpu'],
    suits,
  );
  for (let most = device.limits.maxWorkGroupSize; ; ) {
    const limited = { ...wanted, group: Math.min(wanted.group, 2 ** Math.floor(Math.log2(most))) };
    const tile = build.fit?.(limited) ?? limited;
    // With a header, the sizes come after the caller's expression, whose names they could otherwise replace.
    const program = await (build.header
      ? library.program(queue, `${routine}.cl`, {}, { 'problem.h': build.header(tile) })
      : library.program(queue, `${routine}.cl`, { ...build.defines, GROUP: tile.group, ITEMS: tile.items }));
    most = Math.min(...program.kernelNames.map((name) => program.kernel(name).limits(device).maxWorkGroupSize));
    if (tile.group <= most) return { ...tile, program };
  }
}

export const tilesIn = ({ group, items }: Tile, length: number) => Math.max(1, Math.ceil(length / (group * items)));

export const rangeOfGroups = ({ group }: Tile, groups: number) => ({ global: groups * group, local: group });

/** WebGPU reports one compute unit, whatever the GPU. */
const FEWEST_GPU_UNITS = 32;
const GROUPS_PER_UNIT = { cpu: 8, gpu: 24 };

/** Deals whole tiles to enough work-groups to fill the device, for kernels that pay for each work-group's counters. */
export function shareOut({ type, limits }: Device, tile: Tile, length: number) {
  const most =
    type === 'cpu'
      ? GROUPS_PER_UNIT.cpu * limits.computeUnits
      : GROUPS_PER_UNIT.gpu * Math.max(limits.computeUnits, FEWEST_GPU_UNITS);
  const share = Math.ceil(tilesIn(tile, length) / most) * tile.group * tile.items;
  const groups = Math.ceil(length / share);
  return { share, groups, range: rangeOfGroups(tile, groups) };
}

/** Lowers `items` so that a tile of such elements fits in local memory beside `reserved` bytes. */
export function fitLocally({ limits }: Device, { group, items }: Tile, size: number, reserved: number): Tile {
  const most = Math.floor((limits.localMemory - reserved) / (group * size));
  return { group, items: group === 1 ? items : Math.min(items, most) };
}
