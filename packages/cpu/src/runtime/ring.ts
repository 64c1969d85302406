import { PAGE } from '../layout.js';
import type { Allocation, Heap } from './heap.js';
import { CONTROL, CONTROL_BYTES, JOB, poll, RING_SIZE, STATE } from './protocol.js';

/** Work for the threads. */
export interface Job {
  readonly routine: number;
  readonly units: number;
  readonly payloadSize: number;
  /** The bytes that each thread needs for itself. */
  readonly threadSize: number;
  write(payload: number): void;
}

export type Outcome =
  | { readonly state: 'finished'; readonly started: number; readonly ended: number }
  /** `thread` is the block of the thread that faulted. */
  | { readonly state: 'faulted'; readonly thread: number }
  | { readonly state: 'cancelled' };

const LEAST_THREAD_SIZE = 4096;
/** A processor prefetches past the end of one thread's block, and would take the next one's lines from its core. */
const THREAD_GAP = 2 ** 16;
const LEAST_JOB_SIZE = 512;

/** The context's end of the ring of jobs. Positions count from the oldest job that has not been taken back. */
export class Ring {
  readonly #heap: Heap;
  readonly #threads: number;
  #control: Int32Array;
  readonly #blocks: (Allocation | undefined)[] = [];
  #threadBlocks: Allocation | undefined;
  #threadStride = 0;
  #submitted = 0;
  #taken = 0;
  #listening = false;

  constructor(heap: Heap, threads: number) {
    this.#heap = heap;
    this.#threads = threads;
    this.#control = new Int32Array(heap.memory.buffer, 0, CONTROL_BYTES / 4);
  }

  get length(): number {
    return (this.#submitted - this.#taken) | 0;
  }

  /** `false`: try again once earlier jobs have been taken. */
  push(job: Job): boolean {
    if (this.length === RING_SIZE || !this.#reserveThreads(job.threadSize)) return false;
    const slot = this.#submitted & (RING_SIZE - 1);
    const address = this.#reserveBlock(slot, JOB.payload + job.payloadSize);
    job.write(address + JOB.payload);
    const { view } = this.#heap;
    view.setInt32(address + JOB.state, STATE.queued, true);
    view.setInt32(address + JOB.routine, job.routine, true);
    view.setUint32(address + JOB.pages, view.byteLength / PAGE, true);
    view.setUint32(address + JOB.threadBlocks, this.#threadBlocks!.address, true);
    view.setUint32(address + JOB.threadStride, this.#threadStride, true);
    view.setFloat64(address + JOB.units, job.units, true);
    this.#control[CONTROL.ring + slot] = address;
    this.#submitted = (this.#submitted + 1) | 0;
    Atomics.store(this.#control, CONTROL.submitted, this.#submitted);
    Atomics.notify(this.#control, CONTROL.submitted);
    return true;
  }

  /** How the oldest job ended, if it has. Unless it finished, the later jobs are discarded without having run. */
  take(): Outcome | undefined {
    if (Atomics.load(this.#control, CONTROL.ended) === this.#taken) return undefined;
    const { view } = this.#heap;
    const address = this.#addressAt(0);
    const state = view.getInt32(address + JOB.state, true);
    this.#taken = (this.#taken + 1) | 0;
    if (state === STATE.finished) {
      const started = view.getFloat64(address + JOB.started, true);
      return { state: 'finished', started, ended: view.getFloat64(address + JOB.ended, true) };
    }
    const thread = this.#threadBlocks!.address + (this.#control[CONTROL.culprit]! - 1) * this.#threadStride;
    this.discard();
    Atomics.store(this.#control, CONTROL.culprit, 0);
    Atomics.store(this.#control, CONTROL.halted, 0);
    Atomics.notify(this.#control, CONTROL.halted);
    return state === STATE.faulted ? { state: 'faulted', thread } : { state: 'cancelled' };
  }

  /** Forgets every job. The leader must be halted or stopped. */
  discard(): void {
    this.#submitted = this.#taken;
    Atomics.store(this.#control, CONTROL.submitted, this.#submitted);
  }

  /** Returns `true` if the job had not started. It never will, and no later one does before it has been taken. */
  withdraw(position: number): boolean {
    return this.#cancelFrom(STATE.queued, position);
  }

  /** Returns `true` if the job was running. The threads must then be stopped, and `afterStop` called. */
  cancel(position: number): boolean {
    return !this.withdraw(position) && this.#cancelFrom(STATE.running, position);
  }

  /** Clears what stopped threads left, so that a new leader finds the cancelled job and reports it. */
  afterStop(): void {
    for (const word of [CONTROL.open, CONTROL.helping, CONTROL.culprit]) Atomics.store(this.#control, word, 0);
  }

  /** Polls for a job to end. */
  poll(milliseconds: number): boolean {
    return poll(this.#control, CONTROL.ended, this.#taken, milliseconds);
  }

  /** Calls back once when a job can be taken, or perhaps before. */
  listen(callback: () => void): void {
    if (this.#listening) return;
    this.#listening = true;
    void Promise.resolve(Atomics.waitAsync(this.#control, CONTROL.ended, this.#taken).value).then(() => {
      this.#listening = false;
      callback();
    });
  }

  /** The threads must have stopped. A listener that is never woken would keep the memory from being collected. */
  close(): void {
    this.discard();
    Atomics.notify(this.#control, CONTROL.ended);
    this.#control = new Int32Array();
  }

  #cancelFrom(from: number, position: number): boolean {
    const state = new Int32Array(this.#heap.memory.buffer, this.#addressAt(position) + JOB.state, 1);
    return Atomics.compareExchange(state, 0, from, STATE.cancelled) === from;
  }

  #addressAt(position: number): number {
    return this.#blocks[(this.#taken + position) & (RING_SIZE - 1)]!.address;
  }

  #reserveBlock(slot: number, size: number): number {
    const old = this.#blocks[slot];
    if (old && old.size >= size) return old.address;
    const block = this.#heap.allocate(Math.max(size, LEAST_JOB_SIZE));
    if (old) this.#heap.free(old);
    this.#blocks[slot] = block;
    return block.address;
  }

  #reserveThreads(size: number): boolean {
    if (this.#threadBlocks && size + THREAD_GAP <= this.#threadStride) return true;
    if (this.length > 0) return false;
    if (this.#threadBlocks) this.#heap.free(this.#threadBlocks);
    this.#threadBlocks = undefined;
    const stride = Math.max(size, LEAST_THREAD_SIZE) + THREAD_GAP;
    this.#threadBlocks = this.#heap.allocate(stride * this.#threads);
    this.#threadStride = stride;
    return true;
  }
}
