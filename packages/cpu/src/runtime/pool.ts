import { host, type Thread } from '@sdk/compiler/host';
import { RUNNER_THREAD, sharesMemory } from '#host';
import type { Heap } from './heap.js';
import type { Message } from './protocol.js';
import { startInline } from './worker/inline.js';

/** A context's worker threads. The leader starts at once, and the helpers when there is work to share. */
export class Pool {
  readonly size: number;
  readonly origin = performance.timeOrigin;
  readonly #heap: Heap;
  readonly #onError: (error: Error) => void;
  readonly #modules = new Map<number, WebAssembly.Module>();
  #threads: Thread[] = [];
  #growing = false;
  #held = false;

  constructor(heap: Heap, size: number, onError: (error: Error) => void) {
    this.#heap = heap;
    this.size = size;
    this.#onError = onError;
  }

  start(): void {
    const index = this.#threads.length;
    const thread = sharesMemory ? host.startThread(RUNNER_THREAD, this.#onError) : startInline(this.#onError);
    this.#threads.push(thread);
    if (index === 0) thread.hold(this.#held);
    const post = (message: Message) => thread.post(message);
    post({ kind: 'start', memory: this.#heap.memory, index, threads: this.size, origin: this.origin });
    for (const [id, module] of this.#modules) post({ kind: 'add', id, module });
  }

  /** Starts one helper a turn, because each holds the event loop for a millisecond or two. */
  grow(): void {
    if (this.#growing || this.#threads.length === this.size) return;
    this.#growing = true;
    host.nextTurn(() => {
      this.#growing = false;
      if (this.#threads.length === 0) return;
      this.start();
      this.grow();
    });
  }

  add(id: number, module: WebAssembly.Module): void {
    this.#modules.set(id, module);
    this.#tell({ kind: 'add', id, module });
  }

  remove(id: number): void {
    this.#modules.delete(id);
    this.#tell({ kind: 'remove', id });
  }

  /** Whether the threads keep the process alive. */
  hold(held: boolean): void {
    if (held !== this.#held) this.#threads[0]?.hold(held);
    this.#held = held;
  }

  /** Ends every thread, even in the middle of a kernel. */
  async stop(): Promise<void> {
    const threads = this.#threads;
    this.#threads = [];
    await Promise.all(threads.map((thread) => thread.stop(this.#held)));
  }

  #tell(message: Message): void {
    for (const thread of this.#threads) thread.post(message);
  }
}
