import { formatPrinted } from '@sdk/compiler/printf';
import { type ComputeError, type LaunchCommand, layOutValues, type Triple } from '@sdk/core/backend';
import { print } from '#host';
import { alignUp, BINDING, LAUNCH, rootOfParameter, valuesOffset } from '../layout.js';
import { explainFault } from './faults.js';
import type { Allocation } from './heap.js';
import { type CpuBuffer, type CpuImage, createBuffer } from './memory.js';
import { chooseLocal, chooseTile } from './ranges.js';
import type { Job } from './ring.js';
import type { DeviceTask } from './tasks.js';
import { type Compilation, type CpuKernel, type Machine, shapeOf, type Variant } from './variants.js';

/** All that follows from a launch's kernel, bindings and range. A stream of like launches shares one. */
interface Plan {
  readonly like: LaunchCommand;
  readonly uses: readonly Allocation[];
  readonly local: Triple;
  readonly compilation: Compilation;
  block?: Block;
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
    if (!plan || !isLike(plan.like, command) || plan.compilation.error) {
      const local = command.local ?? chooseLocal(command.global);
      const shape = shapeOf(command, local, command.local !== undefined, machine.simd);
      const uses = command.bindings.filter(isMemory).map(({ allocation }) => allocation);
      plan = { like: command, uses, local, compilation: (command.kernel as CpuKernel).variants.get(shape) };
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

class LaunchTask implements DeviceTask {
  readonly kind = 'device';
  readonly uses: readonly Allocation[];
  afterwards: (() => void) | undefined;
  readonly #machine: Machine;
  readonly #plan: Plan;
  readonly #command: LaunchCommand;

  constructor(machine: Machine, plan: Plan, command: LaunchCommand) {
    this.uses = plan.uses;
    this.#machine = machine;
    this.#plan = plan;
    this.#command = command;
  }

  job(): Job | Promise<void> {
    const plan = this.#plan;
    const { variant, error, settled } = plan.compilation;
    if (error) throw error;
    if (!variant) return settled;
    plan.block ??= buildBlock(plan, variant, this.#machine.pool.size);
    const { bytes, valuesSize, units, threadSize } = plan.block;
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
    return explainFault(this.#machine.heap.view, thread, this.#command, this.#plan.compilation.variant!.info);
  }

  #capturePrinting({ info, formats }: Variant, payload: number): void {
    const { heap } = this.#machine;
    const { address, size, release } = createBuffer(heap, info.printSize, new Uint8Array(info.printSize));
    heap.view.setUint32(payload + LAUNCH.print, address, true);
    this.afterwards = () => {
      print(formatPrinted(heap.bytes.slice(address, address + size), formats));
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
  const threadSize = alignUp(end + info.frameSize * (info.hasBarriers ? gangs : 1), LOCAL_ALIGNMENT);
  return { bytes, valuesSize: layOutValues(kernel.signature.params).size, units, threadSize };
}
