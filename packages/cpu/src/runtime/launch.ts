import { host } from '@sdk/compiler/host';
import { formatPrinted } from '@sdk/compiler/printf';
import { type ComputeError, type LaunchCommand, layOutValues, type Triple } from '@sdk/core/backend';
import type { LaunchFacts } from '../bounds/prove.js';
import { alignUp, BINDING, LAUNCH, LOCAL_MARGIN, rootOfParameter, valuesOffset } from '../layout.js';
import type { Family, Variant } from './family.js';
import { explainFault } from './faults.js';
import type { Allocation } from './heap.js';
import { type CpuBuffer, type CpuImage, createBuffer } from './memory.js';
import { chooseLocal, chooseTile } from './ranges.js';
import type { Job } from './ring.js';
import type { DeviceTask } from './tasks.js';
import { type CpuKernel, type Machine, shapeOf } from './variants.js';

/** All that follows from a launch's kernel, bindings and range. A stream of like launches shares one. */
interface Plan {
  readonly like: LaunchCommand;
  readonly uses: readonly Allocation[];
  readonly local: Triple;
  readonly family: Family;
  chosen?: Choice;
}

/** It stands for as long as the bytes of the by-value arguments at `places` stay as `seen`. */
interface Choice {
  readonly variant: Variant;
  readonly block: Block;
  readonly places: readonly number[];
  readonly seen: readonly number[];
}

/** The launch block up to its by-value arguments. */
interface Block {
  readonly bytes: Uint8Array;
  readonly valuesSize: number;
  readonly units: number;
  readonly threadSize: number;
}

const LOCAL_ALIGNMENT = 128;

const isMemory = (binding: unknown): binding is CpuBuffer | CpuImage =>
  typeof binding === 'object' && binding !== null && 'allocation' in binding;

/** Makes the task for each launch of a context. */
export function createLauncher(machine: Machine): (command: LaunchCommand) => DeviceTask {
  const latest = new WeakMap<object, Plan>();
  return (command) => {
    let plan = latest.get(command.kernel);
    if (!plan || !isLike(plan.like, command) || plan.family.error) {
      const local = command.local ?? chooseLocal(command.global);
      const shape = shapeOf(command, local, command.local !== undefined, machine);
      const uses = command.bindings.filter(isMemory).map(({ allocation }) => allocation);
      const family = (command.kernel as CpuKernel).variants.get(shape, factsOf(command, local));
      plan = { like: command, uses, local, family };
      latest.set(command.kernel, plan);
    }
    return new LaunchTask(machine, plan, command);
  };
}

/** Core reuses these arrays while they stay equal. */
function isLike(a: LaunchCommand, b: LaunchCommand): boolean {
  return (
    a.bindings === b.bindings &&
    a.global === b.global &&
    a.local === b.local &&
    a.offset === b.offset &&
    a.dimensions === b.dimensions
  );
}

function factsOf({ kernel, global, offset, bindings, values, valuesAt }: LaunchCommand, local: Triple): LaunchFacts {
  const sizes = bindings.map((binding) =>
    typeof binding === 'number' ? binding : isMemory(binding) ? binding.size : 0,
  );
  const end = valuesAt + layOutValues(kernel.signature.params).size;
  return { global, local, offset, sizes, values: values.slice(valuesAt, end) };
}

function choose(plan: Plan, command: LaunchCommand, threads: number): Choice | Promise<void> {
  const { values, valuesAt } = command;
  const { chosen } = plan;
  if (chosen?.places.every((at, index) => values[valuesAt + at] === chosen.seen[index])) return chosen;
  const variant = plan.family.choose(factsOf(command, plan.local));
  if (variant instanceof Promise) return variant;
  const block = chosen?.variant === variant ? chosen.block : buildBlock(plan, variant, threads);
  const places = variant.sketch.argumentBytes;
  plan.chosen = { variant, block, places, seen: places.map((at) => values[valuesAt + at]!) };
  return plan.chosen;
}

class LaunchTask implements DeviceTask {
  readonly kind = 'device';
  readonly uses: readonly Allocation[];
  afterwards: (() => void) | undefined;
  readonly #machine: Machine;
  readonly #plan: Plan;
  readonly #command: LaunchCommand;
  #variant: Variant | undefined;

  constructor(machine: Machine, plan: Plan, command: LaunchCommand) {
    this.uses = plan.uses;
    this.#machine = machine;
    this.#plan = plan;
    this.#command = command;
  }

  job(): Job | Promise<void> {
    const choice = choose(this.#plan, this.#command, this.#machine.pool.size);
    if (choice instanceof Promise) return choice;
    const { variant, block } = choice;
    const { bytes, valuesSize, units, threadSize } = block;
    this.#variant = variant;
    const write = (payload: number) => {
      const { heap } = this.#machine;
      const { values, valuesAt } = this.#command;
      heap.bytes.set(bytes, payload);
      for (let at = 0; at < valuesSize; at++) heap.bytes[payload + bytes.length + at] = values[valuesAt + at]!;
      if (variant.info.printSize > 0) this.#capturePrinting(variant, payload);
    };
    return { routine: variant.id, units, payloadSize: bytes.length + valuesSize, threadSize, write };
  }

  explain(thread: number): ComputeError {
    return explainFault(this.#machine.heap.view, thread, this.#command, this.#variant!.info);
  }

  #capturePrinting({ info, formats }: Variant, payload: number): void {
    const { heap } = this.#machine;
    const { address, size, release } = createBuffer(heap, info.printSize, new Uint8Array(info.printSize));
    heap.view.setUint32(payload + LAUNCH.print, address, true);
    this.afterwards = () => {
      host.print(formatPrinted(heap.bytes.slice(address, address + size), formats));
      release();
    };
  }
}

function buildBlock({ like, local: groupSize }: Plan, { info, constants }: Variant, threads: number): Block {
  const { kernel, bindings, global, offset, dimensions } = like;
  const bytes = new Uint8Array(valuesOffset(bindings.length));
  const view = new DataView(bytes.buffer);
  const put = (at: number, value: number) => view.setUint32(at, value, true);
  const putLong = (at: number, value: number) => view.setBigUint64(at, BigInt(value), true);

  const local = info.usesGroups ? groupSize : chooseTile(global, info, threads);
  let units = 1;
  let gangs = 1;
  for (const [dimension, size] of local.entries()) {
    const groups = Math.ceil(global[dimension]! / size);
    putLong(LAUNCH.globalSize + 8 * dimension, global[dimension]!);
    putLong(LAUNCH.offset + 8 * dimension, offset[dimension]!);
    putLong(LAUNCH.groupCount + 8 * dimension, groups);
    put(LAUNCH.localSize + 4 * dimension, size);
    units *= groups;
    gangs *= dimension === info.laneDimension ? Math.ceil(size / info.lanes) : size;
  }

  let end = info.threadSize;
  for (const [index, binding] of bindings.entries()) {
    const field = (name: keyof typeof BINDING, value: number) =>
      put(LAUNCH.bindings + index * BINDING.bytes + BINDING[name], value);
    if (typeof binding === 'number') {
      field('base', end);
      field('size', binding);
      field('root', rootOfParameter(index));
      end = alignUp(end + binding, LOCAL_ALIGNMENT);
    } else if (isMemory(binding)) {
      field('base', binding.address);
      field('size', binding.size);
      field('root', rootOfParameter('description' in binding ? index : bindings.indexOf(binding)));
      if ('description' in binding)
        for (const dimension of [0, 1, 2] as const) field(`extent${dimension}`, binding.description.extent[dimension]);
    }
  }
  put(LAUNCH.dimensions, dimensions);
  put(LAUNCH.frames, end);
  put(LAUNCH.constants, constants.address);
  const threadSize = alignUp(end + info.frameSize * (info.hasBarriers ? gangs : 1) + LOCAL_MARGIN, LOCAL_ALIGNMENT);
  return { bytes, valuesSize: layOutValues(kernel.signature.params).size, units, threadSize };
}
