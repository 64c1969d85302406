// The ways that a device can multiply matrices, and which is likely to be fastest at a size.
import { perContext, remember } from '@sdk/library';
import { divideUp, type Job, library } from './job.js';
import { computeUnits, configurationOf, type GemmSettings, type Tensor, type Tiled } from './settings.js';

export type Size = readonly [m: number, n: number, k: number, batch: number];

export interface Candidate {
  readonly settings: GemmSettings;
  /** An estimate, in the multiply-adds that one compute unit would do in the time. */
  readonly cost: number;
}

/** Each tile, with the share of a compute unit's peak that it reaches. */
const TILES = [
  { TILE_M: 128, TILE_N: 128, ITEM_M: 8, ITEM_N: 8, speed: 0.7 },
  { TILE_M: 64, TILE_N: 128, ITEM_M: 8, ITEM_N: 8, speed: 0.68 },
  { TILE_M: 64, TILE_N: 64, ITEM_M: 8, ITEM_N: 4, speed: 0.6 },
  { TILE_M: 64, TILE_N: 64, ITEM_M: 4, ITEM_N: 4, speed: 0.5 },
  { TILE_M: 32, TILE_N: 32, ITEM_M: 4, ITEM_N: 4, speed: 0.4 },
  { TILE_M: 32, TILE_N: 32, ITEM_M: 2, ITEM_N: 2, speed: 0.27 },
  { TILE_M: 16, TILE_N: 16, ITEM_M: 2, ITEM_N: 2, speed: 0.18 },
];

const TENSOR_TILES = [
  { BANDS_M: 4, BANDS_N: 2, WARPS: 4, speed: 1.15 },
  { BANDS_M: 8, BANDS_N: 2, WARPS: 4, speed: 1.05 },
];

const LAUNCH_COST = 2e6;
/** The bytes of sums that an item can hold in a GPU's registers. */
const REGISTER_BYTES = 512;
/** The items that a compute unit needs if it is to hide the wait for memory, when each has four rows. */
const BUSY_ITEMS = 384;

export const itemsOf = (tile: Pick<Tiled, 'TILE_M' | 'TILE_N' | 'ITEM_M' | 'ITEM_N'>) =>
  (tile.TILE_M / tile.ITEM_M) * (tile.TILE_N / tile.ITEM_N);

export const tensorTile = (macros: Tensor) => [16 * macros.BANDS_M, 16 * macros.BANDS_N * macros.WARPS] as const;

function tiledCandidates({ queue, size }: Job, [m, n, k, batch]: Size): Candidate[] {
  const units = computeUnits(queue);
  const candidates: Candidate[] = [];
  for (const { speed, ...tile } of TILES) {
    const { TILE_M, TILE_N, ITEM_M, ITEM_N } = tile;
    const [DEPTH, RUN] = [size === 4 ? 16 : 8, Math.min(ITEM_N, 16 / size)];
    const STAGES = Math.min(
      2,
      Math.floor(queue.device.limits.localMemory / (DEPTH * (TILE_M + TILE_N + 2 * RUN) * size)),
    );
    if (STAGES === 0 || ITEM_M * ITEM_N * size > REGISTER_BYTES) continue;
    const macros = { ...tile, DEPTH, STAGES, RUN };
    const groups = divideUp(m, TILE_M) * divideUp(n, TILE_N) * batch;
    for (let parts = 1; parts === 1 || (parts * 32 <= k && groups * parts <= 16 * units); parts *= 2) {
      const rounds = divideUp(groups * parts, units);
      const busy = Math.min(1, (rounds * itemsOf(tile) * Math.sqrt(ITEM_M / 4)) / BUSY_ITEMS) ** 0.6;
      const finishing = parts > 1 ? LAUNCH_COST + parts * 4e3 + (parts * m * n * batch * 30) / units : 0;
      const cost = (rounds * TILE_M * TILE_N * (k / parts + 8 * ITEM_N)) / (speed * busy) + finishing;
      candidates.push({ settings: { kernel: 'tiled', macros, parts }, cost });
    }
  }
  return candidates;
}

function tensorCandidates({ queue }: Job, [m, n, k, batch]: Size, standIn: Tiled): Candidate[] {
  const units = computeUnits(queue);
  return TENSOR_TILES.flatMap(({ speed, ...macros }) => {
    const [height, width] = tensorTile(macros);
    const pieces = (m + height + n + width) * (k + 16) * batch;
    if (pieces * 6 > Math.min(queue.device.limits.maxBufferSize, queue.device.limits.globalMemory / 8, 2 ** 33))
      return [];
    const rounds = divideUp(divideUp(m, height) * divideUp(n, width) * batch, units);
    const cost = (rounds * height * width * (k + 128)) / speed + 4 * LAUNCH_COST + (pieces * 90) / units;
    return [{ settings: { kernel: 'tensor', macros, standIn }, cost }];
  });
}

function panelCandidates({ profile, size, type }: Job, [m, n, k, batch]: Size): Candidate[] {
  const shapes =
    profile.name === 'cpu-vectors' && !type.complex
      ? [6, 4, 12].map((ITEM_M) => ({ ITEM_M, WIDTH: 64 / size, LANES: 1 }))
      : [4, 2].map((ITEM_M) => ({ ITEM_M, WIDTH: 1, LANES: Math.max(4, 128 / ITEM_M / size) }));
  return shapes.map((shape, rank) => ({
    settings: { kernel: 'panels', macros: { ...shape, PANELS: 16 }, depth: 512 },
    cost: (m + 4) * (n + 8) * (k + 8) * batch + 1e5 + rank,
  }));
}

const byCost = (a: Candidate, b: Candidate) => a.cost - b.cost;

/** The cheapest estimate comes first. */
export function gemmCandidates(job: Job, size: Size, tensorCores: boolean): Candidate[] {
  const [m, n, k, batch] = size;
  const isGpu = job.profile.name === 'gpu';
  const direct = isGpu ? ((m * n * batch) / computeUnits(job.queue) + 256) * k * 24 : m * (n + 8) * k * batch * 3;
  const candidates: Candidate[] = [
    { settings: { kernel: 'direct' }, cost: direct },
    ...(isGpu ? tiledCandidates : panelCandidates)(job, size),
  ];
  candidates.sort(byCost);
  for (const { settings } of tensorCores ? candidates : []) {
    if (settings.kernel === 'tiled' && settings.parts === 1) {
      return candidates.concat(tensorCandidates(job, size, settings.macros)).sort(byCost);
    }
  }
  return candidates;
}

const tensorProbes = perContext(() => new Map<string, Promise<boolean>>());

/** Only the driver knows whether a card has the instructions, so the test is whether the kernel builds. */
export async function hasTensorCores({ queue, type, profile }: Job): Promise<boolean> {
  const { context, device } = queue;
  const isNvidia = device.backend === 'opencl' && device.type === 'gpu' && device.vendor.includes('NVIDIA');
  if (!isNvidia || profile.name !== 'gpu' || type.complex || type.real !== 'float') return false;
  if (!configurationOf(context).tensorCores) return false;
  const macros = { REAL: 'float', COMPLEX: false, BANDS_M: 1, BANDS_N: 1, WARPS: 1 };
  return remember(tensorProbes(context), device.id, () =>
    library.program(queue, 'gemm_tensor.cl', macros).then(
      () => true,
      (error) => (error.code === 'BUILD_FAILED' ? false : Promise.reject(error)),
    ),
  );
}

export const tuningName = ({ type, profile }: Job) =>
  `gemm/${profile.name}/${type.complex ? 'complex-' : ''}${type.real}`;

interface Stored {
  readonly size?: Size;
  readonly gemm?: GemmSettings;
}

const choices = perContext(() => new Map<string, Promise<GemmSettings>>());
const MOST_CHOICES = 4096;

const choiceKey = (job: Job, [m, n, k, batch]: Size) =>
  `${job.queue.device.id} ${tuningName(job)} ${m} ${n} ${k} ${batch} ${configurationOf(job.queue.context).tensorCores}`;

/** Stored settings count if they are among the candidates, and were tuned within a factor of two of this size. */
export function chooseGemm(job: Job, size: Size): Promise<GemmSettings> {
  const known = choices(job.queue.context);
  if (known.size > MOST_CHOICES) known.clear();
  return remember(known, choiceKey(job, size), async () => {
    const candidates = gemmCandidates(job, size, await hasTensorCores(job));
    const suits = (stored: Stored) =>
      size.every((extent, at) => Math.abs(Math.log2(extent / Number(stored.size?.[at]))) < 1) &&
      candidates.some(({ settings }) => JSON.stringify(settings) === JSON.stringify(stored.gemm));
    return (await library.tuned<Stored>(job.queue, tuningName(job), size, {}, suits)).gemm ?? candidates[0]!.settings;
  });
}

/** Makes the context use these settings at this size, whatever it had chosen or read before. */
export function adoptGemm(job: Job, size: Size, settings: GemmSettings): void {
  choices(job.queue.context).set(choiceKey(job, size), Promise.resolve(settings));
}
