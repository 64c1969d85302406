import type { ComputeError } from '../errors.js';
import type { BackendBuffer, Command } from './commands.js';
import type { DeviceInfo } from './device.js';
import type { BackendImage, ImageDescription, ImageSupport } from './images.js';
import type { BackendProgram, Linker, SourceUnit } from './program.js';

/** What `cpu()` and `opencl()` return. Every failure of a backend is a `ComputeError`. */
export interface Backend {
  readonly name: string;
  /** With no device to offer, rejects with `NO_DEVICE` and a message that says how to get one. */
  platforms(): Promise<readonly BackendPlatform[]>;
}

export interface BackendPlatform {
  readonly name: string;
  readonly vendor: string;
  readonly version: string;
  readonly devices: readonly DeviceInfo[];
  /** `devices` are distinct members of this platform's list. */
  createContext(devices: readonly DeviceInfo[]): Promise<BackendContext>;
}

/** Memory made here is usable on every device of the context. An idle context does not keep the process alive. */
export interface BackendContext {
  /** `size` is above 0. Zeros, or a copy of `initial` taken before the call returns. */
  createBuffer(size: number, initial?: Uint8Array): BackendBuffer;
  /** `parent` is not itself a sub-buffer, `offset` is aligned and `size` is above 0. */
  createSubBuffer(parent: BackendBuffer, offset: number, size: number): BackendBuffer;
  build(unit: SourceUnit): Promise<BackendProgram>;
  /** Takes bytes from the user, so it checks them: the one exception to trusting input. */
  load(binary: Uint8Array): Promise<BackendProgram>;
  /** `device` indexes the context's devices. */
  createQueue(device: number, profiling: boolean, listener: QueueListener): BackendQueue;
  /** Called last, once everything made from the context has been released. */
  release(): Promise<void>;

  readonly images?: ImageSupport;
  readonly linker?: Linker;
  readonly sharing?: Sharing;
  /** Zeroed host memory that transfers at the link's speed. It stays valid for as long as it is reachable. */
  readonly allocatePinned?: (size: number) => Promise<ArrayBuffer>;
}

/** The optional capability to use a graphics API's memory in place. It checks `native`, and never frees it. */
export interface Sharing {
  importBuffer(native: unknown): { readonly object: BackendBuffer; readonly size: number };
  importImage(native: unknown): { readonly object: BackendImage; readonly description: ImageDescription };
}

/**
 * A stream of commands that run in the order submitted, numbered from 0. Core holds a command back until all that it
 * waits for elsewhere has ended, so wait lists, user events and out-of-order queues never reach a backend.
 * Submitted work makes progress, is reported and keeps the process alive with no further call.
 */
export interface BackendQueue {
  /** Returns at once and never calls the listener. A throw fails this command alone, which then takes no number. */
  submit(command: Command): void;
  /**
   * Says that someone awaits the first `count` commands, so their end should be reported as early as it can be.
   * It may poll for some tens of microseconds, and may call the listener before it returns.
   */
  expect(count: number): void;
  /** Stops command `index` if it can, which then fails with `error`. If it cannot, the command ends as usual. */
  abort(index: number, error: ComputeError): void;
  /** Called once, when every command has ended. */
  release(): void;
}

/** Nanoseconds on the device's clock, from an origin that is fixed for the context. */
export interface CommandTimes {
  readonly queued: number;
  readonly submitted: number;
  readonly started: number;
  readonly ended: number;
}

export interface QueueListener {
  /** The first `count` commands have ended. Those not reported before succeeded. */
  completed(count: number): void;
  /**
   * Command `index` failed and those before it have ended. Every later command submitted so far was dropped without
   * running. The stream goes on with the next submission, and numbers go on counting.
   */
  failed(index: number, error: ComputeError): void;
  /** On a profiling queue, for each command before it is reported as completed. */
  timed(index: number, times: CommandTimes): void;
}
