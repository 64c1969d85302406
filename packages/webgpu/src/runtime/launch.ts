import { host } from '@sdk/compiler/host';
import { formatPrinted, PRINT_BUFFER_SIZE } from '@sdk/compiler/printf';
import type { LaunchCommand } from '@sdk/core/backend';
import { ENTRY, entryWord, LAUNCH } from '../variant.js';
import type { GpuKernel, Variant } from './kernels.js';
import type { Machine } from './machine.js';
import { createBuffer, type GpuBuffer, isBuffer, isTexture } from './memory.js';
import { planRange, type Range } from './ranges.js';
import type { Dispatch } from './recorder.js';
import { type Occupant, planSlots, type SlotPlan, sizeOf } from './slots.js';

/** Records a launch that has been prepared. One that prints or packs its buffers takes a promise. */
export type Launch = (command: LaunchCommand) => Promise<void> | undefined;

interface Known {
  like?: LaunchCommand;
  launch?: Launch;
  readonly byKey: Map<string, Launch>;
}

/** For each kernel. Enough for a program that cycles through its buffers. */
const MOST_KNOWN = 256;

/** Gives what records a launch, or a promise while its kernel is compiled. Like launches share all that work. */
export function createLauncher(machine: Machine): (command: LaunchCommand) => Launch | Promise<Launch> {
  const kernels = new WeakMap<object, Known>();
  return (command) => {
    const known: Known = kernels.get(command.kernel) ?? { byKey: new Map() };
    if (known.like && isLike(known.like, command)) return known.launch!;
    kernels.set(command.kernel, known);
    const key = keyOf(command);
    const remember = (launch: Launch) => {
      if (known.byKey.size >= MOST_KNOWN) known.byKey.clear();
      known.byKey.set(key, launch);
      known.like = command;
      known.launch = launch;
      return launch;
    };
    const launch = known.byKey.get(key) ?? prepare(machine, command);
    return launch instanceof Promise ? launch.then(remember) : remember(launch);
  };
}

/** Core reuses these arrays while they stay equal. */
function isLike(a: LaunchCommand, b: LaunchCommand): boolean {
  const isSameRange = a.global === b.global && a.local === b.local && a.offset === b.offset;
  return isSameRange && a.bindings === b.bindings && a.dimensions === b.dimensions;
}

function keyOf({ bindings, dimensions, global, local, offset }: LaunchCommand): string {
  let key = `${dimensions} ${global} ${local} ${offset}`;
  for (const binding of bindings)
    key += isBuffer(binding) || isTexture(binding) ? ` #${binding.id}` : ` ${JSON.stringify(binding)}`;
  return key;
}

function prepare(machine: Machine, command: LaunchCommand): Launch | Promise<Launch> {
  const kernel = command.kernel as GpuKernel;
  const range = planRange(command, kernel.usesGroups, machine.limits);
  const plan = planSlots(command, machine.limits, kernel.formats.length > 0 ? 2 : 1);
  const { counts, grid, ...shape } = range;
  const variant = kernel.variant({ ...shape, args: plan.args, slots: plan.slots });
  const checks = command.bindings.filter(isBuffer).flatMap(({ allocation }) => allocation.check ?? []);
  const bind = (ready: Variant) => bindLaunch(machine, kernel, ready, plan, writeHeader(command, range, plan), range);
  if (variant instanceof Promise || checks.length > 0)
    return Promise.all([variant, ...checks]).then(([ready]) => bind(ready));
  return bind(variant);
}

function writeHeader({ bindings, global, offset }: LaunchCommand, { counts }: Range, { bases }: SlotPlan): Uint8Array {
  const words = new Uint32Array(entryWord(bindings.length));
  const floats = new Float32Array(words.buffer);
  floats[LAUNCH.one] = 1;
  floats[LAUNCH.negativeZero] = -0;
  words[LAUNCH.groups] = counts[0] * counts[1] * counts[2];
  words.set(global, LAUNCH.globalSize);
  words.set(counts, LAUNCH.groupCount);
  words.set(offset, LAUNCH.offset);
  words.set(
    offset.map((each) => each / 2 ** 32),
    LAUNCH.offsetHigh,
  );
  for (const [index, binding] of bindings.entries()) {
    words[entryWord(index) + ENTRY.base] = bases[index]! / 4;
    const extent = (binding as GpuBuffer | null)?.description?.extent;
    if (extent) words.set(extent, entryWord(index) + ENTRY.extent0);
  }
  return new Uint8Array(words.buffer);
}

function bindLaunch(
  machine: Machine,
  kernel: GpuKernel,
  { pipeline, layout, bindings, constants }: Variant,
  { occupants }: SlotPlan,
  header: Uint8Array,
  { grid }: Range,
): Launch {
  const { device, recorder, staging } = machine;
  const dispatchWith = (packed?: GpuBuffer, print?: GpuBuffer): Dispatch => {
    const resources = bindings.map(({ source }) => {
      if (typeof source === 'number') return resourceOf(occupants[source]!, packed);
      return { buffer: (source === 'print' ? print : constants)!.allocation.buffer };
    });
    const entries = [{ buffer: recorder.blocks, size: kernel.blockSize }, ...resources].map((resource, binding) => ({
      binding,
      resource,
    }));
    const bindGroup = device.createBindGroup({ layout, entries });
    return { pipeline, bindGroup, header, valuesSize: kernel.valuesSize, grid };
  };

  const packing = occupants.find((occupant) => occupant.kind === 'packed');
  const prints = bindings.some(({ source }) => source === 'print');
  if (!packing && !prints) {
    const dispatch = dispatchWith();
    return (command) => void recorder.dispatch(dispatch, command);
  }

  const changesPacked = bindings.some(
    ({ source, type }) => occupants[source as number] === packing && type === 'storage',
  );
  return async (command) => {
    const packed = packing && createBuffer(device, packing.size);
    const print = prints ? createBuffer(device, PRINT_BUFFER_SIZE) : undefined;
    try {
      await Promise.all([packed?.allocation.check, print?.allocation.check]);
      const spans = packing?.spans ?? [];
      for (const { span, at } of spans)
        recorder.encoder.copyBufferToBuffer(
          span.allocation.buffer,
          span.offset,
          packed!.allocation.buffer,
          at,
          sizeOf(span),
        );
      recorder.dispatch(dispatchWith(packed, print), command);
      for (const { span, at } of changesPacked ? spans : [])
        recorder.encoder.copyBufferToBuffer(
          packed!.allocation.buffer,
          at,
          span.allocation.buffer,
          span.offset,
          sizeOf(span),
        );
      if (print)
        await staging.read(print.allocation.buffer, 0, print.size, (bytes) =>
          host.print(formatPrinted(bytes, kernel.formats)),
        );
    } finally {
      for (const scratch of [packed, print]) if (scratch) recorder.discard(scratch);
    }
  };
}

function resourceOf(occupant: Occupant, packed: GpuBuffer | undefined): GPUBindingResource {
  if (occupant.kind === 'texture') return occupant.image.texture.createView({ mipLevelCount: 1 });
  if (occupant.kind === 'packed') return { buffer: packed!.allocation.buffer };
  return { buffer: occupant.span.allocation.buffer, offset: occupant.span.offset, size: occupant.size };
}
