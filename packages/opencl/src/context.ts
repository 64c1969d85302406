import { availableParallelism } from 'node:os';
import type { BackendContext } from '@sdk/core/backend';
import type { OpenCLDevice } from './discovery.js';
import type { Handle } from './driver/addon.js';
import { type Driver, words } from './driver/driver.js';
import { Images } from './images.js';
import { allocatePinned, createBuffer, createSubBuffer } from './memory.js';
import type { BinaryCache } from './program/cache.js';
import { Programs } from './program/programs.js';
import { DeviceClock } from './queue/clock.js';
import { Queue } from './queue/queue.js';

const CONTEXT_PLATFORM = 0x1084;
const MAX_COPY_THREADS = 12;
const STAGE_SIZE = 16 * 2 ** 20;

export async function createContext(
  driver: Driver,
  platform: Handle,
  devices: readonly OpenCLDevice[],
  cache: BinaryCache | undefined,
): Promise<BackendContext> {
  const properties = words([CONTEXT_PLATFORM, platform, 0]);
  const handles = words(devices.map((device) => device.handle));
  const context = await driver.create('clCreateContext', 'clReleaseContext', properties, devices.length, handles, 0, 0);
  const session = { driver, context, devices };

  let images: Images | undefined;
  try {
    if (devices.every((device) => device.features.has('images'))) images = await Images.create(session);
  } catch (error) {
    driver.release(context.resource);
    throw error;
  }
  const programs = new Programs(session, cache);
  const clocks = devices.map(() => new DeviceClock());
  // One core is left for the JavaScript thread.
  const stager = driver.addon.createStager(Math.min(MAX_COPY_THREADS, availableParallelism() - 1), STAGE_SIZE);

  return {
    createBuffer: (size, initial) => createBuffer(driver, size, initial),
    createSubBuffer: (parent, offset, size) => createSubBuffer(driver, parent, offset, size),
    build: (unit) => programs.build(unit),
    load: (binary) => programs.load(binary),
    createQueue: (index, profiling, listener) =>
      new Queue(session, { device: devices[index]!, clock: clocks[index]!, profiling, stager, images }, listener),
    async release() {
      await programs.idle();
      images?.release();
      driver.release(stager);
      driver.release(context.resource);
      await driver.collected();
    },
    images,
    linker: programs,
    allocatePinned: (size) => allocatePinned(session, size),
  };
}
