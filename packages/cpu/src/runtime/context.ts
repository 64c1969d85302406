import { type BackendContext, CHANNEL_ORDERS, CHANNEL_TYPES, type ImageFormat } from '@sdk/core/backend';
import type { Checking } from '../check/options.js';
import { withChecks } from '../check/task.js';
import { compiler } from '../compile/client.js';
import { Engine } from './engine.js';
import { Heap } from './heap.js';
import { createLauncher } from './launch.js';
import { type CpuBuffer, createBuffer, createImage, createSubBuffer } from './memory.js';
import { moveTask } from './moves.js';
import { createPrograms } from './programs.js';
import { CONTROL_BYTES } from './protocol.js';

export interface ContextOptions {
  readonly threads: number;
  readonly simd: boolean;
  readonly deviceCount: number;
  readonly checking: Checking | undefined;
}

export function createContext({ threads, simd, deviceCount, checking }: ContextOptions): BackendContext {
  // The compiler's thread loads while the caller gets its source ready.
  compiler();
  const heap = new Heap(CONTROL_BYTES);
  const engine = new Engine(heap, threads);
  const machine = { heap, pool: engine.pool, simd, probes: checking?.probes };
  const plainTask = createLauncher(machine);
  const launchTask: typeof plainTask = checking
    ? (command) => withChecks(plainTask(command), heap, checking)
    : plainTask;
  return {
    ...createPrograms(machine, deviceCount),
    createBuffer: (size, initial) => createBuffer(heap, size, initial),
    createSubBuffer: (parent, offset, size) => createSubBuffer(parent as CpuBuffer, offset, size),
    createQueue: (_device, profiling, listener) =>
      engine.createQueue(profiling, listener, (command) =>
        command.kind === 'launch' ? launchTask(command) : moveTask(heap, command),
      ),
    images: { formats: imageFormats, createImage: (description, initial) => createImage(heap, description, initial) },
    release: () => engine.release(),
  };
}

/** Every pairing that the OpenCL specification allows. */
function imageFormats(): ImageFormat[] {
  const allows = ({ order, type }: ImageFormat) => {
    if (order === 'bgra' || order === 'argb') return CHANNEL_TYPES[type].array.BYTES_PER_ELEMENT === 1;
    return (order !== 'intensity' && order !== 'luminance') || !type.includes('int');
  };
  const orders = Object.keys(CHANNEL_ORDERS) as ImageFormat['order'][];
  const types = Object.keys(CHANNEL_TYPES) as ImageFormat['type'][];
  return orders.flatMap((order) => types.map((type) => ({ order, type }))).filter(allows);
}
