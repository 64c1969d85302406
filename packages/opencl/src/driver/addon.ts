// The functions of native/addon.cc. They check nothing: a wrong number is a wild pointer.
import { realpath } from 'node:fs/promises';
import { isMainThread } from 'node:worker_threads';
import { ComputeError } from '@sdk/core/backend';

/** The address of a driver's object. */
export type Handle = number;
/** The address of something that the addon owns until `release`, or until the environment ends. 0 is none. */
export type Resource = number;

/** A view is passed as a pointer to its bytes, and a list of views as a table of such pointers. */
export type Argument = number | ArrayBufferView | readonly Uint8Array[];

export interface Progress {
  readonly completed: number;
  /** The status of command `completed`, or 0 if none failed. */
  readonly failure: number;
  /** Four for each of the last commands completed. */
  readonly times: BigUint64Array;
}

/** Promises reject with a driver's status as a number, or with the system's message as a string. */
export interface Addon {
  openLoader(path: string): Promise<number>;
  /** Calls any OpenCL function off this thread. With `release`, the result is a handle, which the addon then owns. */
  call(loader: number, name: string, args: Argument[], release?: string): Promise<[result: number, owner: Resource]>;

  /** These three return 0 if the host has no room for a copy of `initial`. */
  createBuffer(loader: number, parent: 0, initial: Uint8Array | undefined, size: number): Resource;
  createSubBuffer(loader: number, parent: Resource, initial: undefined, offset: number, size: number): Resource;
  /** `fields`: channel order and type, image type, width, height, depth, layers, and the extent as a region. */
  createImage(loader: number, parent: Resource, initial: Uint8Array | undefined, fields: number[]): Resource;
  createStager(threads: number, stageSize: number): Resource;
  allocatePinned(context: Resource, device: Handle, size: number): Promise<[bytes: ArrayBuffer, allocation: number]>;
  release(resource: Resource): void;
  /** Frees what has been released. */
  collect(): Promise<void>;

  createQueue(
    context: Resource,
    device: Handle,
    stager: Resource,
    profiling: boolean,
    crowded: boolean,
    notify: () => void,
  ): number;
  submit(queue: number, words: Float64Array, count: number, host?: Uint8Array, allocation?: number): void;
  /** Polls briefly until `count` commands have ended. A bare number is `completed`, with nothing else to tell. */
  take(queue: number, count: number): number | Progress;
  keepAlive(queue: number, alive: boolean): void;
  closeQueue(queue: number): void;
  beforeExit(isMainThread: boolean): void;
}

let loading: Promise<Addon> | undefined;

export const loadAddon = (): Promise<Addon> => (loading ??= load());

/** `require` would hold the event loop for longer, and in the caller's own turn. */
async function load(): Promise<Addon> {
  const module = { exports: {} as Addon };
  try {
    process.dlopen(module, await realpath(new URL('../../build/Release/opencl.node', import.meta.url)));
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const state = code === 'ENOENT' ? 'is not built' : `does not load (${message.split('\n')[0]})`;
    const remedy = 'install CMake and a C++ compiler, then run `pnpm --filter @sdk/opencl build:addon`';
    throw new ComputeError('NO_DEVICE', `The OpenCL addon ${state}: ${remedy}.`, { cause });
  }
  const addon = module.exports;
  process.on('exit', () => addon.beforeExit(isMainThread));
  return addon;
}
