// How a context and its worker threads talk through shared memory.
//
// The context writes jobs into a ring. The leader, thread 0, runs them in order and calls the helpers in on large ones.

export const RING_SIZE = 256;

/** Indices of 32-bit words at the start of memory. Words that different threads write lie on different cache lines. */
export const CONTROL = {
  /** Counts of jobs, which wrap. */
  submitted: 32,
  ended: 64,
  /** Not 0 while the leader waits for the context to deal with a job that failed. */
  halted: 65,
  /** The address of the job that helpers may join, or 0. */
  open: 96,
  /** Changes whenever a job opens. */
  call: 97,
  /** Helpers at work on the open job. */
  helping: 128,
  /** One more than the thread that failed first in the current job. */
  culprit: 129,
  /** An `i64`: the open job's next unit of work. */
  nextUnit: 160,
  /** `RING_SIZE` addresses of jobs. */
  ring: 192,
} as const;

export const CONTROL_BYTES = 4 * (CONTROL.ring + RING_SIZE);

/** Byte offsets in a job. The payload is a launch block, or a `Box`. */
export const JOB = {
  state: 0,
  /** A variant's id, `COPY` or `FILL`. */
  routine: 4,
  /** The size of the memory, in pages, when the job was written. */
  pages: 8,
  threadBlocks: 12,
  threadStride: 16,
  /** `f64`s. Times are milliseconds since the context's origin. */
  units: 24,
  started: 32,
  ended: 40,
  payload: 64,
} as const;

/** Both sides change a job's state only by compare-and-exchange, so a job is never both stopped and finished. */
export const STATE = { queued: 0, running: 1, finished: 2, faulted: 3, cancelled: 4 } as const;

export const COPY = -1;
export const FILL = -2;

/** The payload of a copy or fill, in `f64`s. A fill's source is its pattern, and `sourceRowPitch` the pattern's size. */
export const BOX = [
  'rowBytes',
  'rows',
  'source',
  'sourceRowPitch',
  'sourceSlicePitch',
  'target',
  'targetRowPitch',
  'targetSlicePitch',
] as const;
export type Box = Record<(typeof BOX)[number], number>;

/** One unit of a copy or fill is this much of one row. */
export const PIECE_BYTES = 2 ** 18;

export type Message =
  | {
      readonly kind: 'start';
      readonly memory: WebAssembly.Memory;
      readonly index: number;
      readonly threads: number;
      /** On the clock of `performance.timeOrigin`. */
      readonly origin: number;
    }
  | { readonly kind: 'add'; readonly id: number; readonly module: WebAssembly.Module }
  | { readonly kind: 'remove'; readonly id: number };

/** Polls until the word is no longer `value`, for at most `milliseconds`. Says whether it changed. */
export function poll(control: Int32Array, index: number, value: number, milliseconds: number): boolean {
  if (Atomics.load(control, index) !== value) return true;
  const deadline = performance.now() + milliseconds;
  do {
    for (let turn = 0; turn < 32; turn++) if (Atomics.load(control, index) !== value) return true;
  } while (performance.now() < deadline);
  return false;
}
