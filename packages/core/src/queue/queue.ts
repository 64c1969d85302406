import type { Context } from '../context/context.js';
import { checkUsable, disposed, type Scope } from '../context/resource.js';
import type { Device } from '../devices/discovery.js';
import { ComputeError } from '../errors.js';
import { type Argument, Launcher } from '../launch/launcher.js';
import type { RangeOptions } from '../launch/range.js';
import type { HostData, TypedArray } from '../memory/arrays.js';
import type { DeviceBuffer } from '../memory/buffer.js';
import type { DeviceImage } from '../memory/image.js';
import type { Color } from '../memory/pixels.js';
import { Kernel } from '../program/program.js';
import type { Lane, Role } from '../scheduling/lane.js';
import type { Scheduler } from '../scheduling/scheduler.js';
import { type ComputeEvent, Task } from '../scheduling/task.js';
import { checkOptions, invalid, mismatch } from '../validation.js';
import * as buffers from './buffer-commands.js';
import { type CompoundOptions, enqueue, enqueueCompound, enqueueWork, readWaits } from './enqueue.js';
import * as images from './image-commands.js';
import * as mapping from './mapping.js';
import { type CommandOptions, optionKeys, type Work } from './work.js';

export interface QueueOptions {
  /** One of the context's devices, by default the first. */
  readonly device?: Device;
  /** Orders commands only by `after` and barriers. */
  readonly outOfOrder?: boolean;
  /** Gives events their `times`. */
  readonly profiling?: boolean;
}

export interface LaunchOptions extends RangeOptions, CommandOptions {}

const LAUNCH_KEYS = optionKeys('global', 'local', 'offset');
const NO_WORK: Work = { commands: [], uses: [] };

/** Runs commands on one device. Each returns its event at once, and offsets and lengths count elements. */
export class Queue implements AsyncDisposable {
  readonly context: Context;
  readonly device: Device;
  readonly outOfOrder: boolean;
  readonly profiling: boolean;
  readonly #scope: Scope;
  readonly #scheduler: Scheduler;
  readonly #lane: Lane;

  /** @internal */
  constructor(scope: Scope, scheduler: Scheduler, lane: Lane) {
    this.#scope = scope;
    this.#scheduler = scheduler;
    this.#lane = lane;
    this.context = scope.context;
    this.device = this.context.devices[scheduler.device]!;
    this.outOfOrder = scheduler.outOfOrder && lane === scheduler.lane;
    this.profiling = scheduler.profiling;
  }

  /** Runs a kernel over a range. The arguments are converted by its signature before the call returns. */
  launch<A extends readonly Argument[]>(kernel: Kernel<A>, args: NoInfer<A>, options: LaunchOptions): ComputeEvent {
    const scope = this.#open();
    if (!(kernel instanceof Kernel)) throw mismatch('The kernel', 'the result of program.kernel(name)', kernel);
    checkUsable(kernel, scope, 'The kernel');
    checkOptions(options, LAUNCH_KEYS, 'launch');
    const after = readWaits(options);
    const { device } = this.#scheduler;
    kernel.launchers[device] ??= new Launcher(kernel, this.device);
    const launcher = kernel.launchers[device];
    const command = launcher.encode(args, options, scope);
    return enqueue(this.#lane, new Task<void>(command, launcher.uses), after, 'command', options.signal);
  }

  /** Runs a kernel as a single work-item. */
  task<A extends readonly Argument[]>(kernel: Kernel<A>, args: NoInfer<A>, options: CommandOptions = {}): ComputeEvent {
    checkOptions(options, optionKeys(), 'task');
    return this.launch(kernel, args, { ...options, global: 1, local: 1 });
  }

  /** Fills `into`, with as many elements as it holds unless `length` says fewer. */
  read<I extends TypedArray>(buffer: DeviceBuffer, options: buffers.ReadOptions & { into: I }): ComputeEvent<I>;
  read<T extends TypedArray>(buffer: DeviceBuffer<T>, options?: buffers.ReadOptions & buffers.Into<T>): ComputeEvent<T>;
  read(buffer: DeviceBuffer, options: buffers.ReadOptions = {}): ComputeEvent<TypedArray> {
    return this.#run(buffers.read(this.#open(), buffer, options), options, 'read');
  }

  /** `data` is the command's until the event completes: do not change it before then. */
  write(buffer: DeviceBuffer, data: HostData, options: buffers.WriteOptions = {}): ComputeEvent {
    return this.#run(buffers.write(this.#open(), buffer, data, options), options);
  }

  copy(source: DeviceBuffer, target: DeviceBuffer, options: buffers.CopyOptions = {}): ComputeEvent {
    return this.#run(buffers.copy(this.#open(), source, target, options), options);
  }

  fill(buffer: DeviceBuffer, value: buffers.FillPattern, options: buffers.ReadOptions = {}): ComputeEvent {
    return this.#run(buffers.fill(this.#open(), buffer, value, options), options);
  }

  readRect<I extends TypedArray>(buffer: DeviceBuffer, options: buffers.RectOptions & { into: I }): ComputeEvent<I>;
  readRect<T extends TypedArray>(buffer: DeviceBuffer<T>, options: buffers.RectOptions): ComputeEvent<T>;
  readRect(buffer: DeviceBuffer, options: buffers.RectOptions): ComputeEvent<TypedArray> {
    return this.#run(buffers.readRect(this.#open(), buffer, options), options, 'read');
  }

  writeRect(buffer: DeviceBuffer, data: HostData, options: buffers.RectOptions): ComputeEvent {
    return this.#run(buffers.writeRect(this.#open(), buffer, data, options), options);
  }

  copyRect(source: DeviceBuffer, target: DeviceBuffer, options: buffers.CopyRectOptions): ComputeEvent {
    return this.#run(buffers.copyRect(this.#open(), source, target, options), options);
  }

  /** Gives a view of the buffer's contents, whose changes reach the device at `unmap`. */
  map<T extends TypedArray>(buffer: DeviceBuffer<T>, options: buffers.ReadOptions & mapping.MapMode = {}) {
    return this.#run(mapping.map(this.#open(), buffer, options) as Work<T>, options, 'read');
  }

  mapImage<T extends TypedArray>(image: DeviceImage<T>, options: images.ImageRegionOptions & mapping.MapMode = {}) {
    return this.#run(mapping.mapImage(this.#open(), image, options) as Work<T>, options, 'read');
  }

  unmap(view: TypedArray, options: CommandOptions = {}): ComputeEvent {
    const event = this.#run(mapping.unmap(this.#open(), view, options), options);
    mapping.forgetMapping(view);
    return event;
  }

  readImage<I extends TypedArray>(
    image: DeviceImage,
    options: images.ImageRegionOptions & { into: I },
  ): ComputeEvent<I>;
  readImage<T extends TypedArray>(image: DeviceImage<T>, options?: images.ImageRegionOptions): ComputeEvent<T>;
  readImage(image: DeviceImage, options: images.ImageRegionOptions = {}): ComputeEvent<TypedArray> {
    return this.#run(images.readImage(this.#open(), image, options), options, 'read');
  }

  writeImage(image: DeviceImage, data: HostData, options: images.ImageRegionOptions = {}): ComputeEvent {
    return this.#run(images.writeImage(this.#open(), image, data, options), options);
  }

  /** The colour is converted to the image's format as a kernel's write would convert it. */
  fillImage(image: DeviceImage, color: Color, options: images.ImageRegionOptions = {}): ComputeEvent {
    return this.#run(images.fillImage(this.#open(), image, color, options), options);
  }

  copyImage(source: DeviceImage, target: DeviceImage, options: images.CopyImageOptions = {}): ComputeEvent {
    return this.#run(images.copyImage(this.#open(), source, target, options), options);
  }

  copyImageToBuffer(image: DeviceImage, buffer: DeviceBuffer, options: images.ImageBufferOptions = {}): ComputeEvent {
    return this.#run(images.copyWithBuffer('imageToBuffer', this.#open(), image, buffer, options), options);
  }

  copyBufferToImage(buffer: DeviceBuffer, image: DeviceImage, options: images.ImageBufferOptions = {}): ComputeEvent {
    return this.#run(images.copyWithBuffer('bufferToImage', this.#open(), image, buffer, options), options);
  }

  /** Completes when the events in `after` have or, if there are none, when every earlier command has. */
  marker(options: CommandOptions = {}): ComputeEvent {
    return this.#mark('marker', options);
  }

  /** A marker that every later command waits for. */
  barrier(options: CommandOptions = {}): ComputeEvent {
    return this.#mark('barrier', options);
  }

  /** Completes when every earlier command has ended, and fails if one of them failed unseen. */
  finish(): ComputeEvent {
    return this.#mark('marker', {});
  }

  /**
   * Makes one command of many, as a library call must be. It takes its place in this queue now. `expand` starts at
   * once, may await builds or its own commands, and adds commands to `inner`, where they run in order at that place.
   * The event completes with `expand`'s result when they have ended. Awaiting a later command of this queue from
   * inside `expand` would wait for ever.
   */
  compound<T>(expand: (inner: Queue) => T | PromiseLike<T>, options: CompoundOptions = {}): ComputeEvent<T> {
    checkOptions(options, optionKeys('uses'), 'compound');
    if (typeof expand !== 'function') throw mismatch('The body of a compound', 'a function', expand);
    const scheduler = this.#scheduler;
    return enqueueCompound(this.#lane, this.#open(), options, (lane, scope) =>
      expand(new Queue(scope, scheduler, lane)),
    );
  }

  /**
   * Gives pending commands one second, aborts the rest and frees the queue. It then rejects if a command failed and
   * nothing that it affected was ever awaited.
   */
  async dispose(): Promise<void> {
    if (this.#lane !== this.#scheduler.lane)
      throw invalid("A compound's inner queue ends with it, and needs no dispose.");
    return this.#scheduler.dispose();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  #open(): Scope {
    if (!this.#lane.closed) return this.#scope;
    if (this.#lane === this.#scheduler.lane) throw disposed('The queue');
    throw new ComputeError('DISPOSED', 'This compound has ended. Add its commands before its function returns.');
  }

  #run<T>(work: Work<T>, options: CommandOptions, role: Role = 'command'): ComputeEvent<T> {
    return enqueueWork(this.#lane, work, options, role);
  }

  #mark(role: Role, options: CommandOptions): ComputeEvent {
    this.#open();
    checkOptions(options, optionKeys(), role);
    return this.#run(NO_WORK, options, role);
  }
}
