import type { ImageFormat, ImageType } from '../backend/index.js';
import { type Device, originOf } from '../devices/discovery.js';
import { ComputeError } from '../errors.js';
import { type ArrayOf, type ArrayType, allocate, elementOfType, type TypedArray } from '../memory/arrays.js';
import { createBuffer, type DeviceBuffer } from '../memory/buffer.js';
import { type ChannelArray, createImage, type DeviceImage, type ImageOptions, imageFormats } from '../memory/image.js';
import { Sampler, type SamplerOptions } from '../memory/sampler.js';
import { importBuffer, importImage } from '../memory/sharing.js';
import { buildProgram, type CompiledUnit, compileProgram, linkProgram, loadProgram } from '../program/build.js';
import type { Program } from '../program/program.js';
import type { BuildOptions } from '../program/source.js';
import { Queue, type QueueOptions } from '../queue/queue.js';
import { Scheduler } from '../scheduling/scheduler.js';
import { UserEvent } from '../scheduling/user-event.js';
import { checkCount, checkOptions, invalid, mismatch } from '../validation.js';
import { collector } from './handle.js';
import type { Observer } from './observers.js';
import { disposed } from './resource.js';
import { ContextState } from './state.js';

/** Makes a context on one device, or on several devices of one platform. */
export async function createContext(target: Device | readonly Device[]): Promise<Context> {
  const devices: Device[] = Array.isArray(target) ? [...target] : [target];
  const origins = devices.map(originOf);
  const platform = origins[0]?.platform;
  if (!platform) throw invalid('A context needs at least one device.');
  if (new Set(devices).size < devices.length) throw invalid('A context takes each device once.');
  if (origins.some((origin) => origin.platform !== platform)) {
    const names = devices.map((device) => `${device.id} is of ${device.platform.name}`).join(', ');
    throw invalid(`A context's devices must be of one platform, but ${names}. Make a context for each.`);
  }
  const backend = await platform.createContext(origins.map((origin) => origin.info));
  return new Context(new ContextState(backend, Object.freeze(devices)));
}

/** Owns queues, memory and programs. Its memory is usable on every one of its devices. */
export class Context implements AsyncDisposable {
  readonly devices: readonly Device[];
  /** The first device, which queues use by default. */
  readonly device: Device;
  /** @internal */
  readonly state: ContextState;

  /** @internal */
  constructor(state: ContextState) {
    this.state = state;
    this.devices = state.devices;
    this.device = state.devices[0]!;
    collector.register(this, state.handle);
  }

  createQueue(options: QueueOptions = {}): Queue {
    checkOptions(options, ['device', 'outOfOrder', 'profiling'], 'createQueue');
    if (this.state.closing) throw disposed('The context');
    const { device = this.device, outOfOrder = false, profiling = false } = options;
    const timed = Boolean(profiling) || this.state.observers.size > 0;
    const scheduler = new Scheduler(this.state, this.indexOf(device), Boolean(outOfOrder), timed);
    const queue = new Queue({ context: this }, scheduler, scheduler.lane);
    collector.register(queue, scheduler);
    return queue;
  }

  /**
   * Calls `observer` for each command that completes, before anything that awaits it goes on. Queues made meanwhile
   * are profiling queues. It gives the function that stops it.
   */
  observe(observer: Observer): () => void {
    const { observers, schedulers } = this.state;
    this.state.checkOpen();
    if (typeof observer !== 'function') throw mismatch('The observer', 'a function', observer);
    if ([...schedulers].some(({ profiling, lane }) => !profiling && !lane.closed)) {
      throw invalid(
        'The context has a queue that keeps no times. Start recording before you make queues, or make them with { profiling: true }.',
      );
    }
    observers.add(observer);
    return () => void observers.delete(observer);
  }

  /** A buffer of zeros. */
  createBuffer<T extends TypedArray>(type: ArrayType<T>, length: number): DeviceBuffer<ArrayOf<T>>;
  /** A buffer that holds a copy of the array, taken before the call returns. */
  createBuffer<T extends TypedArray>(data: T): DeviceBuffer<ArrayOf<T>>;
  /** Raw bytes, which any pointer parameter takes. */
  createBuffer(bytes: ArrayBufferLike | DataView | number): DeviceBuffer<Uint8Array<ArrayBuffer>>;
  createBuffer(source: unknown, length?: number): DeviceBuffer {
    return createBuffer(this, source, length);
  }

  /** An array of zeros in pinned memory, which `read` and `write` move fastest, or an ordinary one if there is none. */
  async createHostArray<T extends TypedArray>(type: ArrayType<T>, length: number): Promise<ArrayOf<T>> {
    const { state } = this;
    state.checkOpen();
    const element = elementOfType(type, 'The type of a host array');
    const size = checkCount(length, 'The length of a host array') * element.size;
    const pinned = size > 0 && (await state.handle.during(() => state.backend.allocatePinned?.(size)));
    return (pinned ? new element.type(pinned, 0, length) : allocate(element, length)) as ArrayOf<T>;
  }

  createImage<const F extends ImageFormat>(options: ImageOptions<F>): DeviceImage<ChannelArray<F>> {
    return createImage(this, options) as DeviceImage<ChannelArray<F>>;
  }

  /** Raw bytes that are the memory of a renderer's buffer, such as a `GPUBuffer`. It stays yours to destroy. */
  importBuffer(native: object): DeviceBuffer<Uint8Array<ArrayBuffer>> {
    return importBuffer(this, native);
  }

  /** The same for a texture, such as a `GPUTexture`. */
  importImage(native: object): DeviceImage {
    return importImage(this, native);
  }

  /** Empty on a device without the `images` feature. */
  imageFormats(type: ImageType = 'image2d'): readonly ImageFormat[] {
    return imageFormats(this, type);
  }

  createSampler(options: SamplerOptions = {}): Sampler {
    this.state.checkOpen();
    return new Sampler(this, options);
  }

  /** An event that the host ends, so that commands can wait for it. */
  createUserEvent(): UserEvent {
    this.state.checkOpen();
    return new UserEvent(this.state.userEvents);
  }

  /** Builds OpenCL C text, or the `.cl` file at a URL. */
  buildProgram(source: string | URL, options: BuildOptions = {}): Promise<Program> {
    return buildProgram(this, source, options);
  }

  /** Compiles one translation unit for `linkProgram`. */
  compileProgram(source: string | URL, options: BuildOptions = {}): Promise<CompiledUnit> {
    return compileProgram(this, source, options);
  }

  linkProgram(units: readonly CompiledUnit[], options: Pick<BuildOptions, 'options'> = {}): Promise<Program> {
    return linkProgram(this, units, options);
  }

  /** Loads what `program.binary()` gave on the same kind of device. */
  loadProgram(binary: Uint8Array | ArrayBuffer): Promise<Program> {
    return loadProgram(this, binary);
  }

  /**
   * Gives pending commands one second, aborts the rest and frees everything. It then rejects if a command failed and
   * nothing that it affected was ever awaited.
   */
  dispose(): Promise<void> {
    return this.state.dispose();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  /** @internal */
  indexOf(device: Device): number {
    const index = this.devices.indexOf(device);
    if (index < 0) throw mismatch('The device', 'one of context.devices', device);
    return index;
  }

  /** @internal */
  unsupported(what: string, remedy: string): ComputeError {
    return new ComputeError('UNSUPPORTED', `${this.device.name} does not support ${what}. ${remedy}`);
  }
}
