import { instantiateChecked } from '../../check/monitor/routine.js';
import { FAULT, type RunGroups } from '../../layout.js';
import { COPY, FILL, JOB, type Message } from '../protocol.js';
import { createMoves } from './moves.js';

export interface Routine {
  readonly run: RunGroups;
  /** Milliseconds for one unit when it last ran. */
  cost: number;
}

/** Runs some units of a job on thread `index`. Returns `false` if one faulted. */
export function runUnits(
  view: DataView,
  job: number,
  index: number,
  routine: Routine,
  first: number,
  count: number,
): boolean {
  const thread = view.getUint32(job + JOB.threadBlocks, true) + index * view.getUint32(job + JOB.threadStride, true);
  view.setUint32(thread + FAULT.site, 0, true);
  try {
    routine.run(job + JOB.payload, thread, first, count);
    return true;
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) return false;
    throw error;
  }
}

/** What one thread can run, by the `routine` field of a job. */
export class Routines {
  readonly #memory: WebAssembly.Memory;
  readonly #modules = new Map<number, WebAssembly.Module>();
  readonly #ready = new Map<number, Routine>();
  #onMessage: (() => void) | undefined;

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
  }

  receive(message: Exclude<Message, { kind: 'start' }>): void {
    if (message.kind === 'add') this.#modules.set(message.id, message.module);
    else {
      this.#modules.delete(message.id);
      this.#ready.delete(message.id);
    }
    this.#onMessage?.();
  }

  /** Nothing, while its module is still among the thread's unread messages. */
  get(id: number): Routine | undefined {
    return this.#ready.get(id) ?? this.#instantiate(id);
  }

  nextMessage(): Promise<void> {
    return new Promise((resolve) => {
      this.#onMessage = resolve;
    });
  }

  #instantiate(id: number): Routine | undefined {
    const memory = this.#memory;
    const module = this.#modules.get(id);
    if (module) {
      const run =
        instantiateChecked(module, memory) ??
        (new WebAssembly.Instance(module, { env: { memory } }).exports.run as RunGroups);
      this.#ready.set(id, { run, cost: Infinity });
    } else if (id === COPY || id === FILL) {
      const { copy, fill } = createMoves(memory);
      this.#ready.set(COPY, { run: copy, cost: Infinity }).set(FILL, { run: fill, cost: Infinity });
    }
    return this.#ready.get(id);
  }
}
