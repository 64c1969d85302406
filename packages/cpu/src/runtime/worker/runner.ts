import { PAGE } from '../../layout.js';
import { CONTROL, CONTROL_BYTES, JOB, poll, RING_SIZE, STATE } from '../protocol.js';
import { type Routine, type Routines, runUnits } from './routines.js';

/** In milliseconds. */
const TIMES = {
  /** Polling before sleep, which spares the next job the cost of a wake-up. */
  leaderPolls: 0.2,
  helperPolls: 0.05,
  /** Shorter jobs are over before a helper could wake. */
  worthSharing: 0.03,
  /** One call into a kernel. An engine swaps in optimised code only between calls. */
  call: 0.1,
};

/** One worker thread's loop. */
export class Runner {
  readonly #memory: WebAssembly.Memory;
  readonly #routines: Routines;
  readonly #index: number;
  readonly #threads: number;
  readonly #clockOffset: number;
  readonly #control: Int32Array;
  readonly #nextUnit: BigInt64Array;
  #words: Int32Array;
  #view: DataView;

  constructor(memory: WebAssembly.Memory, routines: Routines, index: number, threads: number, origin: number) {
    this.#memory = memory;
    this.#routines = routines;
    this.#index = index;
    this.#threads = threads;
    this.#clockOffset = performance.timeOrigin - origin;
    this.#control = new Int32Array(memory.buffer, 0, CONTROL_BYTES / 4);
    this.#nextUnit = new BigInt64Array(memory.buffer, 4 * CONTROL.nextUnit, 1);
    this.#words = new Int32Array(memory.buffer);
    this.#view = new DataView(memory.buffer);
  }

  async lead(): Promise<never> {
    const control = this.#control;
    for (;;) {
      const count = Atomics.load(control, CONTROL.ended);
      this.#waitWhile(CONTROL.submitted, count, TIMES.leaderPolls);
      const job = this.#open(control[CONTROL.ring + (count & (RING_SIZE - 1))]!);
      const id = this.#view.getInt32(job + JOB.routine, true);
      // A cancelled job's routine may be gone.
      while (!this.#routines.get(id) && Atomics.load(this.#words, job / 4) === STATE.queued)
        await this.#routines.nextMessage();

      const change = (from: number, to: number) => Atomics.compareExchange(this.#words, job / 4, from, to) === from;
      let outcome: number = STATE.cancelled;
      if (change(STATE.queued, STATE.running)) {
        outcome = this.#execute(job, this.#routines.get(id)!);
        // The context has stopped this job, and is about to end the thread.
        if (!change(STATE.running, outcome)) this.#waitWhile(CONTROL.ended, count, 0);
      }
      if (outcome !== STATE.finished) Atomics.store(control, CONTROL.halted, 1);
      Atomics.add(control, CONTROL.ended, 1);
      Atomics.notify(control, CONTROL.ended);
      this.#waitWhile(CONTROL.halted, 1, 0);
    }
  }

  async help(): Promise<never> {
    const control = this.#control;
    for (;;) {
      const call = Atomics.load(control, CONTROL.call);
      Atomics.add(control, CONTROL.helping, 1);
      const job = this.#open(Atomics.load(control, CONTROL.open));
      const routine = job === 0 ? undefined : this.#routines.get(this.#view.getInt32(job + JOB.routine, true));
      if (routine) this.#work(job, routine);
      if (Atomics.sub(control, CONTROL.helping, 1) === 1) Atomics.notify(control, CONTROL.helping);
      if (job !== 0 && !routine) await this.#routines.nextMessage();
      else this.#waitWhile(CONTROL.call, call, TIMES.helperPolls);
    }
  }

  #waitWhile(word: number, value: number, polling: number): void {
    if (polling > 0 && poll(this.#control, word, value, polling)) return;
    while (Atomics.load(this.#control, word) === value) Atomics.wait(this.#control, word, value);
  }

  /** Gives the job's address as a number, once this thread sees all the memory that the job may use. */
  #open(word: number): number {
    const job = word >>> 0;
    const size = this.#view.byteLength;
    if (job + JOB.payload > size || (job > 0 && this.#view.getUint32(job + JOB.pages, true) * PAGE > size)) {
      this.#memory.grow(0);
      this.#words = new Int32Array(this.#memory.buffer);
      this.#view = new DataView(this.#memory.buffer);
    }
    return job;
  }

  #execute(job: number, routine: Routine): number {
    const control = this.#control;
    const started = performance.now();
    if (this.#view.getFloat64(job + JOB.units, true) === 1) this.#call(job, routine, 0, 1);
    else {
      Atomics.store(this.#nextUnit, 0, 0n);
      this.#work(job, routine);
      Atomics.store(control, CONTROL.open, 0);
      const helping = () => Atomics.load(control, CONTROL.helping);
      for (let count = helping(); count > 0; count = helping())
        this.#waitWhile(CONTROL.helping, count, TIMES.leaderPolls);
    }
    this.#view.setFloat64(job + JOB.started, started + this.#clockOffset, true);
    this.#view.setFloat64(job + JOB.ended, performance.now() + this.#clockOffset, true);
    return Atomics.load(control, CONTROL.culprit) === 0 ? STATE.finished : STATE.faulted;
  }

  /** Takes runs of units until none is left. Runs shrink towards the end, so that all threads finish together. */
  #work(job: number, routine: Routine): void {
    const control = this.#control;
    const units = this.#view.getFloat64(job + JOB.units, true);
    let alone = this.#index === 0 && this.#threads > 1;
    const start = performance.now();
    for (let now = start, left = units; left > 0 && Atomics.load(control, CONTROL.culprit) === 0; ) {
      if (alone && now - start + routine.cost * left > TIMES.worthSharing) {
        alone = false;
        Atomics.store(control, CONTROL.open, job);
        Atomics.add(control, CONTROL.call, 1);
        Atomics.notify(control, CONTROL.call, left - 1);
      }
      const fair = left / (2 * this.#threads);
      const size = Math.ceil(Math.min(TIMES.call / routine.cost, fair, 2 ** 20)) || 1;
      const first = Number(Atomics.add(this.#nextUnit, 0, BigInt(size)));
      const count = Math.min(size, units - first);
      if (count <= 0) return;
      this.#call(job, routine, first, count);
      const before = now;
      now = performance.now();
      routine.cost = (now - before) / count;
      left = units - first - count;
    }
  }

  #call(job: number, routine: Routine, first: number, count: number): void {
    if (!runUnits(this.#view, job, this.#index, routine, first, count))
      Atomics.compareExchange(this.#control, CONTROL.culprit, 0, this.#index + 1);
  }
}
