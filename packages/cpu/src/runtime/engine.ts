// Runs the commands of all a context's queues, one after another in the order submitted.
import { host } from '@sdk/compiler/host';
import {
  asComputeError,
  type BackendQueue,
  type Command,
  ComputeError,
  Fifo,
  type QueueListener,
} from '@sdk/core/backend';
import type { Allocation, Heap } from './heap.js';
import { clearingJob } from './moves.js';
import { Pool } from './pool.js';
import { Ring } from './ring.js';
import type { DeviceTask, HostTask, Task } from './tasks.js';

interface Stream {
  readonly listener: QueueListener;
  readonly profiling: boolean;
  submitted: number;
  ended: number;
  /** Commands below this number were dropped by a failure. */
  dropped: number;
}

interface Entry {
  readonly stream: Stream;
  readonly index: number;
  readonly task: Task;
  readonly queued: number;
  started: number;
  ended: number;
  error: ComputeError | undefined;
}

/** A job in the ring: an entry's own, or one that clears new memory for it. */
interface InFlight {
  readonly entry: Entry;
  readonly clears: Allocation | undefined;
}

/** In milliseconds: how long an awaited command is polled for, and how long transfers may hold the event loop. */
const POLLING = 0.05;
const TURN = 1;

export class Engine {
  readonly pool: Pool;
  readonly #heap: Heap;
  readonly #ring: Ring;
  readonly #waiting = new Fifo<Entry>();
  readonly #inFlight = new Fifo<InFlight>();
  readonly #unreported = new Fifo<Entry>();
  /** Streams with a failure that they have not yet been told of. */
  readonly #failing = new Set<Stream>();
  /** Something has been started that will call `#pump`. */
  #blocked = false;
  #scheduled = false;
  #exclusive = false;
  #spent = 0;
  #lost: ComputeError | undefined;

  constructor(heap: Heap, threads: number) {
    this.#heap = heap;
    this.#ring = new Ring(heap, threads);
    this.pool = new Pool(heap, threads, (cause) => this.#lose(cause));
    this.pool.start();
  }

  createQueue(profiling: boolean, listener: QueueListener, toTask: (command: Command) => Task): BackendQueue {
    const stream: Stream = { listener, profiling, submitted: 0, ended: 0, dropped: 0 };
    return {
      submit: (command) => {
        if (this.#lost) throw this.#lost;
        const task = toTask(command);
        const queued = profiling ? performance.now() : 0;
        this.#waiting.push({ stream, index: stream.submitted++, task, queued, started: 0, ended: 0, error: undefined });
        this.#advance();
        if (this.#unreported.length > 0) this.#schedule();
      },
      expect: (count) => {
        this.#pump();
        const deadline = performance.now() + POLLING;
        while (stream.ended < count && this.#ring.length > 0 && this.#ring.poll(deadline - performance.now())) {
          this.#pump();
          if (performance.now() > deadline) break;
        }
      },
      abort: (index, error) => this.#abort(stream, index, error),
      release: () => {},
    };
  }

  async release(): Promise<void> {
    await this.pool.stop();
    this.#ring.close();
    this.#heap.close();
  }

  readonly #pump = (): void => {
    do this.#advance();
    while (this.#report());
  };

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      this.#pump();
    });
  }

  #blockOn(wait: (resume: () => void) => void): void {
    this.#blocked = true;
    wait(() => {
      this.#blocked = false;
      this.#spent = 0;
      this.#pump();
    });
  }

  /** Takes back the jobs that have ended and starts what can start. It calls no listener. */
  #advance(): void {
    this.#collect();
    for (let entry = this.#waiting.first; entry && !this.#blocked && !this.#exclusive; entry = this.#waiting.first) {
      if (this.#isDropped(entry)) this.#waiting.shift();
      else if (this.#start(entry)) this.#waiting.shift();
      else break;
    }
    if (this.#ring.length > 0) this.#ring.listen(this.#pump);
    this.pool.hold(this.#ring.length > 0);
  }

  #isDropped({ stream, index }: Entry): boolean {
    return this.#failing.has(stream) || index < stream.dropped;
  }

  /** Returns `false` if the entry must stay first in line. */
  #start(entry: Entry): boolean {
    const { task } = entry;
    try {
      if (entry.error ?? this.#lost) throw entry.error ?? this.#lost;
      for (const memory of task.uses) {
        if (!memory.dirty || (task.kind === 'host' && task.replaces === memory)) continue;
        if (!this.#ring.push(clearingJob(this.#heap, memory))) return false;
        memory.dirty = false;
        this.#inFlight.push({ entry, clears: memory });
      }
      return task.kind === 'device' ? this.#dispatch(entry, task) : this.#transfer(entry, task);
    } catch (error) {
      if (this.#ring.length > 0) return false;
      this.#end(entry, asComputeError(error, 'DEVICE_LOST'));
      return true;
    }
  }

  #transfer(entry: Entry, task: HostTask): boolean {
    if (this.#ring.length > 0) return false;
    for (let last = false; !last; ) {
      if (this.#spent > TURN) {
        this.#blockOn(host.nextTurn);
        return false;
      }
      const before = performance.now();
      entry.started ||= before;
      last = task.step();
      entry.ended = performance.now();
      this.#spent += entry.ended - before;
    }
    if (task.replaces) task.replaces.dirty = false;
    this.#end(entry, undefined);
    return true;
  }

  #dispatch(entry: Entry, task: DeviceTask): boolean {
    const job = task.job();
    if (job instanceof Promise) {
      this.#blockOn((resume) => job.then(resume));
      return false;
    }
    if (!this.#ring.push(job)) return false;
    if (job.units > 1) this.pool.grow();
    this.#inFlight.push({ entry, clears: undefined });
    this.#exclusive = task.afterwards !== undefined;
    return true;
  }

  #collect(): void {
    while (this.#ring.length > 0) {
      const outcome = this.#ring.take();
      if (!outcome) return;
      if (outcome.state === 'cancelled') {
        // Back in line, its entry fails with the error that it was given, unless it has already.
        this.#recall();
        continue;
      }
      const { entry, clears } = this.#inFlight.shift();
      if (clears) continue;
      const task = entry.task as DeviceTask;
      this.#finishExclusive(task);
      if (outcome.state === 'finished') {
        entry.started = outcome.started;
        entry.ended = outcome.ended;
        this.#end(entry, undefined);
      } else {
        this.#end(entry, task.explain!(outcome.thread));
        this.#recall();
      }
    }
  }

  #finishExclusive(task: DeviceTask): void {
    if (!task.afterwards) return;
    this.#exclusive = false;
    task.afterwards();
  }

  /** Puts the jobs that the ring discarded back at the front of the line. */
  #recall(): void {
    for (const { entry, clears } of this.#inFlight.drain().reverse()) {
      if (clears) clears.dirty = true;
      else {
        this.#finishExclusive(entry.task as DeviceTask);
        this.#waiting.unshift(entry);
      }
    }
  }

  #end(entry: Entry, error: ComputeError | undefined): void {
    entry.error = error;
    if (error) this.#failing.add(entry.stream);
    this.#unreported.push(entry);
  }

  /** Returns whether there was anything to tell. */
  #report(): boolean {
    const any = this.#unreported.length > 0;
    while (this.#unreported.length > 0) {
      const { stream, index, error, queued, started, ended } = this.#unreported.shift();
      if (error) {
        stream.dropped = stream.submitted;
        stream.ended = stream.submitted;
        this.#failing.delete(stream);
        stream.listener.failed(index, error);
        continue;
      }
      if (stream.profiling) stream.listener.timed(index, timesOf(queued, started, ended));
      stream.ended = index + 1;
      const next = this.#unreported.first;
      if (next?.stream !== stream || next.error) stream.listener.completed(stream.ended);
    }
    return any;
  }

  #abort(stream: Stream, index: number, error: ComputeError): void {
    const isTarget = (entry: Entry) => entry.stream === stream && entry.index === index;
    const inFlight = this.#inFlight.toArray();
    const firstJob = inFlight.findIndex(({ entry }) => isTarget(entry));
    const entry = inFlight[firstJob]?.entry ?? this.#waiting.toArray().find(isTarget);
    if (!entry || this.#isDropped(entry)) return;
    entry.error ??= error;
    this.#schedule();
    // One that waits only for other queues fails at once, since their kernels may never end.
    if (index === stream.ended && (firstJob < 0 || this.#ring.withdraw(firstJob))) {
      this.#end(entry, error);
      return;
    }
    const position = inFlight.findIndex((job) => job.entry === entry && !job.clears);
    if (position < 0 || !this.#ring.cancel(position)) return;
    void this.pool.stop().then(() => {
      this.#ring.afterStop();
      this.pool.start();
    });
  }

  #lose(cause: Error): void {
    this.#lost ??= new ComputeError('DEVICE_LOST', `A worker thread of the CPU backend stopped: ${cause.message}`, {
      cause,
    });
    void this.pool.stop().then(() => {
      this.#collect();
      this.#ring.discard();
      this.#recall();
      this.#pump();
    });
  }
}

/** Threads read their clocks from origins that may differ slightly. */
function timesOf(queued: number, started: number, ended: number) {
  const nanoseconds = (milliseconds: number) => Math.round(milliseconds * 1e6);
  const start = nanoseconds(Math.max(queued, started));
  const submitted = nanoseconds(queued);
  return { queued: submitted, submitted, started: start, ended: start + nanoseconds(ended - started) };
}
