import { allImageFormats, type BackendContext, type Command } from '@sdk/core/backend';
import { createBoxKernels } from './boxes.js';
import { Engine } from './engine.js';
import { webGpuPrograms } from './kernels.js';
import { createLauncher } from './launch.js';
import type { Machine } from './machine.js';
import { createBuffer, createImage, createSubBuffer, type GpuBuffer } from './memory.js';
import { Profiler } from './profiling.js';
import { createSharing } from './sharing.js';
import { Staging } from './staging.js';
import { Transfers } from './transfers.js';

export interface ContextOptions extends Pick<Machine, 'device' | 'traits' | 'onShader'> {
  /** The device is the context's own, and ends with it. */
  readonly owned: boolean;
}

export function createContext({ owned, ...options }: ContextOptions): BackendContext {
  const { device } = options;
  const engine = new Engine(device, { perform, time });
  const { recorder } = engine;
  const staging = new Staging(device, recorder);
  const machine = { ...options, limits: device.limits, recorder, staging };
  const programs = webGpuPrograms(machine);
  const prepare = createLauncher(machine);
  const boxes = createBoxKernels(programs.build, prepare);
  const transfers = new Transfers(machine, boxes.move);
  let profiler: Profiler | undefined;

  function perform(command: Command): Promise<unknown> | undefined {
    if (command.kind !== 'launch') return transfers.perform(command);
    const launch = prepare(command);
    return launch instanceof Promise ? launch.then((ready) => ready(command)) : launch(command);
  }

  async function time(command: Command, queued: number) {
    // Compiling is no part of a launch's time.
    if (command.kind === 'launch') await prepare(command);
    profiler ??= new Profiler(machine);
    return profiler.time(queued, () => perform(command));
  }

  return {
    ...programs,
    createBuffer: (size, initial) => createBuffer(device, size, initial),
    createSubBuffer: (parent, offset, size) => createSubBuffer(parent as GpuBuffer, offset, size),
    createQueue: (_device, profiling, listener) => engine.createQueue(profiling, listener),
    images: {
      formats: allImageFormats,
      createImage: (description, initial) => createImage(device, description, initial),
    },
    sharing: createSharing(device, owned),
    async release() {
      for (const part of [boxes, staging, profiler]) part?.release();
      recorder.blocks.destroy();
      if (owned) device.destroy();
    },
  };
}
