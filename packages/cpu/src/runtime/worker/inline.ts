// Stands in for the leader on the context's own thread, where a page may not share memory with a worker.
import { host, type Thread } from '@sdk/compiler/host';
import { CONTROL, CONTROL_BYTES, JOB, type Message, RING_SIZE, STATE } from '../protocol.js';
import { Routines, runUnits } from './routines.js';

/** In milliseconds: one call into a kernel, and the work between turns of the event loop. */
const CALL = 0.5;
const TURN = 8;

export function startInline(fail: (error: Error) => void): Thread {
  let runner: InlineRunner;
  return {
    post(message: Message) {
      if (message.kind !== 'start') return runner.routines.receive(message);
      runner = new InlineRunner(message.memory);
      runner.lead().catch(fail);
    },
    hold() {},
    stop: async () => runner.stop(),
  };
}

class InlineRunner {
  readonly routines: Routines;
  readonly #memory: WebAssembly.Memory;
  readonly #control: Int32Array;
  #stopped = false;
  #turnEnds = 0;

  constructor(memory: WebAssembly.Memory) {
    this.routines = new Routines(memory);
    this.#memory = memory;
    this.#control = new Int32Array(memory.buffer, 0, CONTROL_BYTES / 4);
  }

  stop(): void {
    this.#stopped = true;
    for (const word of [CONTROL.submitted, CONTROL.halted]) Atomics.notify(this.#control, word);
  }

  async lead(): Promise<void> {
    const control = this.#control;
    // The context posts its modules after it has started the thread.
    await this.#breathe();
    for (;;) {
      const count = control[CONTROL.ended]!;
      await this.#waitWhile(CONTROL.submitted, count);
      if (this.#stopped) return;
      const outcome = await this.#execute(control[CONTROL.ring + (count & (RING_SIZE - 1))]! >>> 0);
      if (this.#stopped) return;
      if (outcome === STATE.faulted) control[CONTROL.culprit] = 1;
      if (outcome !== STATE.finished) control[CONTROL.halted] = 1;
      control[CONTROL.ended] = count + 1;
      Atomics.notify(control, CONTROL.ended);
      await this.#waitWhile(CONTROL.halted, 1);
    }
  }

  async #execute(job: number): Promise<number> {
    const view = new DataView(this.#memory.buffer);
    if (view.getInt32(job + JOB.state, true) !== STATE.queued) return STATE.cancelled;
    view.setInt32(job + JOB.state, STATE.running, true);
    view.setFloat64(job + JOB.started, performance.now(), true);
    const routine = this.routines.get(view.getInt32(job + JOB.routine, true))!;
    const units = view.getFloat64(job + JOB.units, true);
    let outcome: number = STATE.finished;
    // Such a page has a coarse clock, so calls double in size until one is long enough to measure.
    for (let first = 0, size = 1; first < units && outcome === STATE.finished; ) {
      const [before, count] = [performance.now(), Math.min(size, units - first)];
      if (!runUnits(view, job, 0, routine, first, count)) outcome = STATE.faulted;
      first += count;
      size = performance.now() - before < CALL ? Math.min(2 * size, 2 ** 20) : Math.ceil(size / 2);
      if (performance.now() > this.#turnEnds) await this.#breathe();
      if (this.#stopped) return STATE.cancelled;
    }
    view.setFloat64(job + JOB.ended, performance.now(), true);
    view.setInt32(job + JOB.state, outcome, true);
    return outcome;
  }

  async #breathe(): Promise<void> {
    await new Promise<void>(host.nextTurn);
    this.#turnEnds = performance.now() + TURN;
  }

  async #waitWhile(word: number, value: number): Promise<void> {
    while (!this.#stopped && this.#control[word] === value) await Atomics.waitAsync(this.#control, word, value).value;
  }
}
