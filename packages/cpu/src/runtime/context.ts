import { allImageFormats, type BackendContext } from '@sdk/core/backend';
import type { Checking } from '../check/options.js';
import { withChecks } from '../check/task.js';
import { Engine } from './engine.js';
import { Heap } from './heap.js';
import { createLauncher } from './launch.js';
import { type CpuBuffer, createBuffer, createImage, createSubBuffer } from './memory.js';
import { moveTask } from './moves.js';
import { cpuPrograms } from './programs.js';
import { CONTROL_BYTES } from './protocol.js';

export interface ContextOptions {
  readonly threads: number;
  readonly simd: boolean;
  readonly deviceCount: number;
  readonly checking: Checking | undefined;
}

/** A thread takes tens of milliseconds to start, so the helpers start at the first sign of work to share. */
const LARGE_BUFFER = 2 ** 16;

export function createContext({ threads, simd, deviceCount, checking }: ContextOptions): BackendContext {
  const heap = new Heap(CONTROL_BYTES);
  const engine = new Engine(heap, threads);
  const machine = { heap, pool: engine.pool, simd, probes: checking?.probes };
  const plainTask = createLauncher(machine);
  const launchTask: typeof plainTask = checking
    ? (command) => withChecks(plainTask(command), heap, checking)
    : plainTask;
  return {
    ...cpuPrograms(machine, deviceCount),
    createBuffer(size, initial) {
      if (size >= LARGE_BUFFER) engine.pool.grow();
      return createBuffer(heap, size, initial);
    },
    createSubBuffer: (parent, offset, size) => createSubBuffer(parent as CpuBuffer, offset, size),
    createQueue: (_device, profiling, listener) =>
      engine.createQueue(profiling, listener, (command) =>
        command.kind === 'launch' ? launchTask(command) : moveTask(heap, command),
      ),
    images: {
      formats: allImageFormats,
      createImage: (description, initial) => createImage(heap, description, initial),
    },
    release: () => engine.release(),
  };
}
