// Builds recipes into plans, keeps them, and runs them.
import type { Argument, Device, DeviceBuffer, Kernel, Queue } from '@sdk/core';
import { type Call, command, defineLibrary, perContext, remember, type TuningKey } from '@sdk/library';
import { hasOffset } from './access.js';
import { addChirps, chirpSlots, paddedLength, type Recipe } from './axis.js';
import { FILES } from './kernels.generated.js';
import { BOUNDS, defaultSettings, type FftSettings, isWithin, type Target } from './settings.js';
import { type PassKernel, writePass } from './stages.js';

interface Step extends Pick<PassKernel, 'slots' | 'lines'> {
  readonly kernel: Kernel;
  readonly roots: DeviceBuffer;
  readonly range: { readonly global: number; readonly local: number };
}

export interface Plan {
  readonly steps: readonly Step[];
  /** The bytes of each temporary slot. */
  readonly scratch: readonly (readonly [string, number])[];
  readonly tables: Buffers;
}

type Buffers = Record<string, DeviceBuffer>;

export interface Problem {
  readonly double: boolean;
  readonly shape: readonly number[];
  readonly settings: Partial<FftSettings>;
}

const MOST_PLANS = 64;
/** GPUs give a work-group of this size all the registers that a butterfly needs. */
const MOST_GROUP_SIZE = 256;
/** Drivers keep a little local memory for themselves. */
const LOCAL_RESERVE = 256;

const library = defineLibrary('@sdk/fft', FILES);
const plans = perContext(() => new Map<string, Promise<Plan>>());
const chirps = perContext(() => new Map<string, Promise<Buffers>>());

const routineOf = (double: boolean) => (double ? 'double' : 'float');
const complexBytes = (double: boolean) => (double ? 16 : 8);
const arrayOf = (double: boolean) => (double ? Float64Array : Float32Array);

/** The key under which `@sdk/tuning` holds the settings for transforms of about this shape. */
export function fftTuningKey(
  device: Device,
  shape: readonly number[],
  precision: 'float' | 'double' = 'float',
): TuningKey {
  return library.tuningKey(device, precision, shape);
}

/** `problem` is the plan's key, so it holds all that `write` depends on. */
export function findPlan(queue: Queue, problem: Problem, write: (recipe: Recipe) => void): Promise<Plan> {
  const make = async () => build(queue, await findTarget(queue, problem), write);
  return remember(plans(queue.context), queue.device.id + JSON.stringify(problem), make, MOST_PLANS);
}

async function findTarget(queue: Queue, { double, shape, settings }: Problem): Promise<Target> {
  const { limits } = queue.device;
  const names = Object.keys(BOUNDS) as (keyof FftSettings)[];
  const suits = (stored: FftSettings) => names.every((name) => isWithin(name, stored[name]));
  return {
    ...(await library.tuned(queue, routineOf(double), shape, defaultSettings(queue.device, double), suits)),
    ...settings,
    double,
    capacity: Math.floor((limits.localMemory - LOCAL_RESERVE) / complexBytes(double)),
    mostGroupSize: Math.min(MOST_GROUP_SIZE, limits.maxWorkGroupSize, limits.maxWorkItemSizes[0]),
  };
}

async function build(queue: Queue, target: Target, write: (recipe: Recipe) => void): Promise<Plan> {
  const recipe: Recipe = { target, passes: [], scratch: new Map(), chirps: new Set() };
  write(recipe);
  const [steps, tables] = await Promise.all([
    Promise.all(recipe.passes.map((pass, at) => buildStep(queue, target, (fitted) => writePass(pass, fitted, at)))),
    Promise.all(Array.from(recipe.chirps, (length) => findChirps(queue, target, length))),
  ]);
  const scratch = Array.from(recipe.scratch, ([slot, size]) => [slot, size * complexBytes(target.double)] as const);
  return { steps, scratch, tables: Object.assign({}, ...tables) };
}

async function buildStep(queue: Queue, target: Target, write: (target: Target) => PassKernel): Promise<Step> {
  const { headers, roots, slots, lines, groups, groupSize } = write(target);
  const kernel = (await library.program(queue, 'pass.cl', { DOUBLE: target.double }, headers)).kernel('pass');
  const mostGroupSize = kernel.limits(queue.device).maxWorkGroupSize;
  if (groupSize > mostGroupSize) return buildStep(queue, { ...target, mostGroupSize }, write);
  const table = queue.context.createBuffer(new (arrayOf(target.double))(roots));
  return { kernel, roots: table, slots, lines, range: { global: groups * groupSize, local: groupSize } };
}

/** They are made on a queue of their own, so that a call on any queue finds them finished. */
function findChirps({ context, device }: Queue, target: Target, length: number): Promise<Buffers> {
  const make = async () => {
    const queue = context.createQueue({ device });
    try {
      const plan = await build(queue, target, (recipe) => addChirps(recipe, length));
      const [chirp, response] = chirpSlots(length);
      const allocate = (count: number) => context.createBuffer(count * complexBytes(target.double));
      const tables = { [chirp]: allocate(length), [response]: allocate(paddedLength(length)) };
      await command(queue, {}, [], (call) => runPlan(call, plan, tables));
      return tables;
    } finally {
      await queue.dispose();
    }
  };
  return remember(chirps(context), `${length} ${target.double}`, make, MOST_PLANS);
}

export function runPlan(call: Call, plan: Plan, given: Buffers, offsets: Record<string, number> = {}): void {
  const buffers = { ...plan.tables, ...given };
  for (const [slot, bytes] of plan.scratch) buffers[slot] = call.scratch(bytes);
  for (const { kernel, roots, lines, slots, range } of plan.steps) {
    const args: Argument[] = [roots, lines];
    for (const slot of slots) {
      args.push(buffers[slot]!);
      if (hasOffset(slot)) args.push(offsets[slot] ?? 0);
    }
    call.queue.launch(kernel, args, range);
  }
}
