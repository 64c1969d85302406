import { BUFFER, MAP_READ } from '../flags.js';
import { alignUp } from '../variant.js';
import { allocate, uniformSize } from './memory.js';
import type { Recorder } from './recorder.js';

/** Bytes that a transfer moves at once: few enough that copying them does not hold the event loop. */
export const PIECE = 2 ** 22;
/** Pieces on their way together. */
export const WINDOW = 4;

/** The host can read only a buffer that nothing else may use, so reads go through a pool of those. */
export class Staging {
  readonly #device: GPUDevice;
  readonly #recorder: Recorder;
  readonly #idle = new Map<number, GPUBuffer[]>();

  constructor(device: GPUDevice, recorder: Recorder) {
    this.#device = device;
    this.#recorder = recorder;
  }

  /** Shows `take` each piece of the bytes, with its place among them. A piece is gone when `take` returns. */
  async read(buffer: GPUBuffer, offset: number, size: number, take: (bytes: Uint8Array, at: number) => void) {
    let next = 0;
    const work = async () => {
      while (next < size) {
        const [at, length] = [next, Math.min(size - next, PIECE - ((offset + next) % 4))];
        next += length;
        await this.#readPiece(buffer, offset + at, length, (bytes) => take(bytes, at));
      }
    };
    const outcomes = await Promise.allSettled(Array.from({ length: Math.min(WINDOW, Math.ceil(size / PIECE)) }, work));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  async #readPiece(buffer: GPUBuffer, offset: number, size: number, take: (bytes: Uint8Array) => void) {
    const skipped = offset % 4;
    const whole = alignUp(skipped + size, 4);
    const capacity = uniformSize(whole);
    const idle = this.#idle.get(capacity) ?? [];
    this.#idle.set(capacity, idle);
    const stage = idle.pop() ?? (await this.#create(capacity));
    this.#recorder.encoder.copyBufferToBuffer(buffer, offset - skipped, stage, 0, whole);
    this.#recorder.submit();
    await stage.mapAsync(MAP_READ, 0, whole);
    try {
      take(new Uint8Array(stage.getMappedRange(0, whole), skipped, size));
    } finally {
      stage.unmap();
      idle.push(stage);
    }
  }

  async #create(size: number): Promise<GPUBuffer> {
    const { buffer, check } = allocate(this.#device, size, BUFFER.mapRead | BUFFER.copyTarget);
    await check;
    return buffer;
  }

  release(): void {
    for (const stage of [...this.#idle.values()].flat()) stage.destroy();
  }
}
