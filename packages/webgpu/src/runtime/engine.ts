// Records the commands of all a context's queues in the order submitted, and reports their ends.
import {
  type BackendQueue,
  type Command,
  type CommandTimes,
  ComputeError,
  Fifo,
  type QueueListener,
} from '@sdk/core/backend';
import { Recorder } from './recorder.js';

export interface Performer {
  /** Records a command. If that takes a promise, later commands wait for it. */
  perform(command: Command): Promise<unknown> | undefined;
  /** The same for a profiling queue. */
  time(command: Command, queued: number): Promise<CommandTimes>;
}

interface Stream {
  readonly listener: QueueListener;
  readonly profiling: boolean;
  submitted: number;
  /** Commands below this number were dropped by a failure. */
  dropped: number;
}

interface Entry {
  readonly stream: Stream;
  readonly index: number;
  readonly command: Command;
  readonly queued: number;
  times: CommandTimes | undefined;
  error: ComputeError | undefined;
}

export class Engine {
  readonly recorder: Recorder;
  readonly #device: GPUDevice;
  readonly #performer: Performer;
  readonly #waiting = new Fifo<Entry>();
  readonly #recorded = new Fifo<Entry>();
  /** Counts of entries: those recorded, those whose end has been asked for, and those reported. */
  #recordedCount = 0;
  #watchedCount = 0;
  #reportedCount = 0;
  /** Resolves when WebGPU has accepted or refused every submission so far. */
  #accepted: Promise<unknown> = Promise.resolve();
  #busy = false;
  #scheduled = false;
  #lost: ComputeError | undefined;

  constructor(device: GPUDevice, performer: Performer) {
    this.#device = device;
    this.#performer = performer;
    this.recorder = new Recorder(device, (failure) => {
      const refuse = (cause: GPUError | null) =>
        cause && this.#lose(`WebGPU refused a command: ${cause.message}`, cause);
      this.#accepted = failure.then(refuse, refuse);
    });
    Engine.#watch(device, new WeakRef(this));
  }

  /** A caller's device may outlive many contexts, so it must not hold them. */
  static #watch(device: GPUDevice, reference: WeakRef<Engine>): void {
    void device.lost.then((cause) => {
      const engine = reference.deref();
      if (engine) engine.#lose(`The WebGPU device was lost: ${cause.message || cause.reason}`, cause);
    });
  }

  createQueue(profiling: boolean, listener: QueueListener): BackendQueue {
    const stream: Stream = { listener, profiling, submitted: 0, dropped: 0 };
    return {
      submit: (command) => {
        if (this.#lost) throw this.#lost;
        const queued = profiling ? performance.now() : 0;
        this.#waiting.push({ stream, index: stream.submitted++, command, queued, times: undefined, error: undefined });
        this.#advance();
        this.#schedule();
      },
      // Core calls this during a long run of launches too, which lets the device start on them.
      expect: () => this.#flush(),
      abort: (index, error) => {
        const entry = this.#waiting.toArray().find((each) => each.stream === stream && each.index === index);
        if (entry) entry.error ??= error;
      },
      release() {},
    };
  }

  /** Calls no listener. */
  #advance(): void {
    while (!this.#busy && this.#waiting.length > 0) {
      const entry = this.#waiting.shift();
      if (entry.index < entry.stream.dropped) continue;
      const work = this.#start(entry);
      if (work) void this.#await(entry, work);
      else this.#record(entry);
    }
  }

  #start(entry: Entry): Promise<unknown> | undefined {
    try {
      if (entry.error ?? this.#lost) throw entry.error ?? this.#lost;
      if (!entry.stream.profiling) return this.#performer.perform(entry.command);
      return this.#performer.time(entry.command, entry.queued).then((times) => {
        entry.times = times;
      });
    } catch (error) {
      return Promise.reject(error);
    }
  }

  #record(entry: Entry): void {
    this.#recorded.push(entry);
    this.#recordedCount++;
  }

  async #await(entry: Entry, work: Promise<unknown>): Promise<void> {
    this.#busy = true;
    try {
      await work;
      this.#record(entry);
    } catch (cause) {
      this.recorder.submit();
      await this.#finish();
      if (!(cause instanceof ComputeError)) this.#lose(`The WebGPU device failed: ${(cause as Error).message}`, cause);
      this.#fail(entry, this.#lost ?? (cause as ComputeError));
    }
    // A read has waited for all before it, so it need not ask the device again.
    if (entry.command.kind.startsWith('read') && this.recorder.isEmpty) {
      await this.#accepted;
      this.#watchedCount = this.#recordedCount;
      this.#report(this.#recordedCount);
    }
    this.#busy = false;
    this.#advance();
    this.#schedule();
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      this.#flush();
    });
  }

  #flush(): void {
    if (this.#watchedCount === this.#recordedCount) return;
    this.recorder.submit();
    void this.#finish();
  }

  /** Reports all that has been submitted, once the device has done it. */
  async #finish(): Promise<void> {
    const count = this.#recordedCount;
    this.#watchedCount = count;
    const done = this.#device.queue.onSubmittedWorkDone().catch((cause) => {
      this.#lose(`The WebGPU device was lost: ${cause.message}`, cause);
    });
    await Promise.all([done, this.#accepted]);
    this.#report(count);
  }

  #report(count: number): void {
    while (this.#reportedCount < count) {
      const entry = this.#recorded.shift();
      const { stream, index, times } = entry;
      this.#reportedCount++;
      if (this.#lost) this.#fail(entry, this.#lost);
      else {
        if (times) stream.listener.timed(index, times);
        if (this.#reportedCount === count || this.#recorded.first!.stream !== stream)
          stream.listener.completed(index + 1);
      }
    }
  }

  #fail({ stream, index }: Entry, error: ComputeError): void {
    if (index < stream.dropped) return;
    stream.dropped = stream.submitted;
    stream.listener.failed(index, error);
  }

  /** What was submitted with a refused command did not run either, so a refusal ends the context as a loss does. */
  #lose(message: string, cause: unknown): void {
    this.#lost ??= new ComputeError('DEVICE_LOST', `${message.trim().replace(/\.$/, '')}. Make a new context.`, {
      cause,
    });
    this.#report(this.#recordedCount);
  }
}
