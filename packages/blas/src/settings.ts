// What differs by device. Names in capitals are macros of the kernels, which explain them.
import type { Context, Queue } from '@sdk/core';
import { checkBoolean, checkChoice, checkOptions, mismatch, perContext } from '@sdk/library';

export type Tiled = Readonly<Record<'TILE_M' | 'TILE_N' | 'ITEM_M' | 'ITEM_N' | 'DEPTH' | 'STAGES' | 'RUN', number>>;
export type Panels = Readonly<Record<'ITEM_M' | 'WIDTH' | 'LANES' | 'PANELS', number>>;
export type Tensor = Readonly<Record<'BANDS_M' | 'BANDS_N' | 'WARPS', number>>;

export type GemmSettings =
  | { readonly kernel: 'direct' }
  | { readonly kernel: 'tiled'; readonly macros: Tiled; readonly parts: number }
  | { readonly kernel: 'panels'; readonly macros: Panels; readonly depth: number }
  | { readonly kernel: 'tensor'; readonly macros: Tensor; readonly standIn: Tiled };

type Walk = Readonly<Record<'GROUP' | 'EACH', number>>;
type Sweep = Readonly<Record<'ROWS' | 'LANES' | 'EACH', number>>;

export interface Profile {
  readonly name: ProfileName;
  readonly map: Walk;
  readonly reduce: Walk;
  /** The group of kernels that have an item for each element of a matrix. */
  readonly grid: Readonly<Record<'COLUMNS' | 'ROWS', number>>;
  readonly updateRows: number;
  /** For a matrix times a vector: with long contiguous rows, short ones, and contiguous columns. */
  readonly longRows: Sweep;
  readonly shortRows: Sweep;
  readonly columns: Sweep;
  /** The most columns that a group walks down before the cache would lose the first. */
  readonly columnSpan: number;
  /** How many groups keep one compute unit busy. */
  readonly groupsPerUnit: number;
  /** How many columns of B a group solves for. */
  readonly solveColumns: number;
}

export type ProfileName = 'gpu' | 'cpu-lanes' | 'cpu-vectors';

const CPU = {
  map: { GROUP: 128, EACH: 1 },
  reduce: { GROUP: 16, EACH: 128 },
  grid: { COLUMNS: 32, ROWS: 4 },
  updateRows: 4,
  longRows: { ROWS: 4, LANES: 16, EACH: 4 },
  shortRows: { ROWS: 16, LANES: 1, EACH: 4 },
  columns: { ROWS: 128, LANES: 1, EACH: 4 },
  columnSpan: 32,
  groupsPerUnit: 2,
  solveColumns: 16,
};

const PROFILES: Record<ProfileName, Profile> = {
  gpu: {
    name: 'gpu',
    map: { GROUP: 256, EACH: 4 },
    reduce: { GROUP: 256, EACH: 32 },
    grid: { COLUMNS: 64, ROWS: 4 },
    updateRows: 8,
    longRows: { ROWS: 2, LANES: 128, EACH: 8 },
    shortRows: { ROWS: 32, LANES: 8, EACH: 4 },
    columns: { ROWS: 32, LANES: 8, EACH: 16 },
    columnSpan: Infinity,
    groupsPerUnit: 64,
    solveColumns: 8,
  },
  // Our own compiler makes SIMD lanes of work-items. A driver for CPUs does better with vectors in the source.
  'cpu-lanes': { name: 'cpu-lanes', ...CPU },
  'cpu-vectors': { name: 'cpu-vectors', ...CPU, longRows: { ROWS: 16, LANES: 1, EACH: 8 } },
};

export interface Configuration {
  /** The family of kernels. By default it follows the device. */
  profile?: ProfileName;
  /** Lets large float products use NVIDIA's tensor cores. It is off because a sum of very few terms can err by an ulp. */
  tensorCores?: boolean;
}

export const configurationOf = perContext((): Configuration => ({}));

/** Applies to the context's later calls. */
export function configure(context: Context, options: Configuration): void {
  if (typeof context?.createQueue !== 'function')
    throw mismatch('The first argument of configure', 'a context', context);
  checkOptions(options, ['profile', 'tensorCores'], 'configure');
  const { profile, tensorCores } = options ?? {};
  const chosen = configurationOf(context);
  if (tensorCores !== undefined) chosen.tensorCores = checkBoolean(tensorCores, 'configure: tensorCores');
  if (profile !== undefined) {
    chosen.profile = checkChoice(profile, Object.keys(PROFILES) as ProfileName[], 'configure: profile');
  }
}

export function profileOf({ context, device }: Queue): Profile {
  const isGpu = device.type !== 'cpu' && !device.software && device.limits.maxWorkGroupSize >= 256;
  const natural = isGpu ? 'gpu' : device.backend === 'opencl' ? 'cpu-vectors' : 'cpu-lanes';
  return PROFILES[configurationOf(context).profile ?? natural];
}

/** WebGPU does not tell how many compute units a GPU has, so a large one is assumed. */
export function computeUnits({ device }: Queue): number {
  return device.backend === 'webgpu' && !device.software ? 128 : device.limits.computeUnits;
}
