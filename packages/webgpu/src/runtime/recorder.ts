import type { LaunchCommand, Triple } from '@sdk/core/backend';
import { BUFFER } from '../flags.js';
import { MOST_UNIFORM } from './memory.js';

/** All of a launch but its by-value arguments. */
export interface Dispatch {
  readonly pipeline: GPUComputePipeline;
  readonly bindGroup: GPUBindGroup;
  /** The launch block up to those arguments. */
  readonly header: Uint8Array;
  readonly valuesSize: number;
  readonly grid: Triple;
}

/** The launch blocks of one submission. Each starts at a multiple of the alignment that every device allows. */
const BLOCKS_SIZE = 2 ** 18;
const BLOCK_ALIGNMENT = 256;

/** Gathers commands into one submission, and launches that follow each other into one pass. */
export class Recorder {
  /** What binding 0 of every kernel is a part of. */
  readonly blocks: GPUBuffer;
  readonly #device: GPUDevice;
  readonly #onSubmit: (failure: Promise<GPUError | null>) => void;
  readonly #bytes = new Uint8Array(BLOCKS_SIZE + MOST_UNIFORM);
  readonly #offset = new Uint32Array(1);
  #used = 0;
  #encoder: GPUCommandEncoder | undefined;
  #pass: GPUComputePassEncoder | undefined;
  #last: Dispatch | undefined;
  #scratch: { release(): void }[] = [];

  constructor(device: GPUDevice, onSubmit: (failure: Promise<GPUError | null>) => void) {
    this.#device = device;
    this.#onSubmit = onSubmit;
    this.blocks = device.createBuffer({ size: this.#bytes.length, usage: BUFFER.uniform | BUFFER.copyTarget });
  }

  get encoder(): GPUCommandEncoder {
    this.#pass?.end();
    this.#pass = undefined;
    this.#last = undefined;
    this.#encoder ??= this.#device.createCommandEncoder();
    return this.#encoder;
  }

  get isEmpty(): boolean {
    return !this.#encoder;
  }

  dispatch(dispatch: Dispatch, { values, valuesAt }: Pick<LaunchCommand, 'values' | 'valuesAt'>): void {
    if (this.#used >= BLOCKS_SIZE) this.submit();
    const pass = this.#pass ?? this.encoder.beginComputePass();
    this.#pass = pass;
    const { pipeline, header, valuesSize, grid } = dispatch;
    const bytes = this.#bytes;
    // Each call into WebGPU costs more than all else here, so a launch like the last one keeps its block.
    let same = dispatch === this.#last;
    for (let at = 0, start = this.#offset[0]! + header.length; same && at < valuesSize; at++)
      same = bytes[start + at] === values[valuesAt + at];
    if (!same) {
      const start = this.#used + header.length;
      bytes.set(header, this.#used);
      for (let at = 0; at < valuesSize; at++) bytes[start + at] = values[valuesAt + at]!;
      this.#offset[0] = this.#used;
      this.#used = Math.ceil((start + valuesSize) / BLOCK_ALIGNMENT) * BLOCK_ALIGNMENT;
      if (pipeline !== this.#last?.pipeline) pass.setPipeline(pipeline);
      pass.setBindGroup(0, dispatch.bindGroup, this.#offset, 0, 1);
      this.#last = dispatch;
    }
    pass.dispatchWorkgroups(grid[0], grid[1], grid[2]);
  }

  /** Frees memory that recorded commands use, once they have been submitted. */
  discard(memory: { release(): void }): void {
    if (this.#encoder) this.#scratch.push(memory);
    else memory.release();
  }

  submit(): void {
    if (!this.#encoder) return;
    const device = this.#device;
    device.pushErrorScope('validation');
    if (this.#used > 0) device.queue.writeBuffer(this.blocks, 0, this.#bytes, 0, this.#used);
    device.queue.submit([this.encoder.finish()]);
    this.#encoder = undefined;
    this.#used = 0;
    for (const memory of this.#scratch.splice(0)) memory.release();
    this.#onSubmit(device.popErrorScope());
  }
}
