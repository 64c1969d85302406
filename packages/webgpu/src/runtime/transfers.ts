// Every command but a launch moves a box of bytes.
import { host as surroundings } from '@sdk/compiler/host';
import {
  type Command,
  type ImageCommand,
  type LaunchCommand,
  type Placement,
  pixelSize,
  shrunkArray,
  type Triple,
} from '@sdk/core/backend';
import { alignUp } from '../variant.js';
import { isRun, type MoveBox, packed, type Side, volumeOf } from './boxes.js';
import type { Machine } from './machine.js';
import { createBuffer, type GpuBuffer, type GpuImage, isBuffer, isTexture, writePadded } from './memory.js';
import { checkUsage } from './sharing.js';
import { PIECE, WINDOW } from './staging.js';

/** Nothing, if it was all recorded at once. */
type Work = Promise<unknown> | undefined;

/** Rows that go to or from a texture are this far apart, or a multiple. */
const TEXTURE_PITCH = 256;

const startOf = ({ memory, offset }: Side) => memory.offset + offset;

/** Whether WebGPU can move the box itself. */
const isWords = (side: Side, extent: Triple) =>
  isRun(side, extent) && side.offset % 4 === 0 && volumeOf(extent) % 4 === 0;

export class Transfers {
  readonly #machine: Machine;
  readonly #moveBox: MoveBox;

  constructor(machine: Machine, moveBox: MoveBox) {
    this.#machine = machine;
    this.#moveBox = moveBox;
  }

  perform(command: Exclude<Command, LaunchCommand>): Work {
    const memories = Object.values(command).filter(isBuffer);
    const checks = memories.flatMap(({ allocation }) => allocation.check ?? []);
    return checks.length > 0 ? Promise.all(checks).then(() => this.#start(command)) : this.#start(command);
  }

  #start(command: Exclude<Command, LaunchCommand>): Work {
    const side = (memory: unknown, placement: Placement): Side => ({ ...placement, memory: memory as GpuBuffer });
    switch (command.kind) {
      case 'read':
        return this.#read(side(command.buffer, command.inBuffer), command.host, command.inHost, command.extent);
      case 'write':
        return this.#write(side(command.buffer, command.inBuffer), command.host, command.inHost, command.extent);
      case 'copy':
        return this.#copy(
          side(command.target, command.inTarget),
          side(command.source, command.inSource),
          command.extent,
        );
      case 'fill': {
        const extent = [command.size, 1, 1] as const;
        return this.#fill(packed(command.buffer as GpuBuffer, extent, command.offset), command.pattern, extent);
      }
      default:
        return this.#startImage(command);
    }
  }

  #startImage(command: ImageCommand): Work {
    const image = command.image as GpuImage;
    const [width, rows, slices] = command.extent;
    const extent = [width * pixelSize(image.description.format), rows, slices] as const;
    const inHost = { offset: 0, rowPitch: extent[0], slicePitch: extent[0] * rows };
    const from = (use: (side: Side) => Work) => this.#withImage(image, command.origin, command.extent, false, use);
    const to = (use: (side: Side) => Work) => this.#withImage(image, command.origin, command.extent, true, use);
    switch (command.kind) {
      case 'readImage':
        return from((side) => this.#read(side, command.host, inHost, extent));
      case 'writeImage':
        return to((side) => this.#write(side, command.host, inHost, extent));
      case 'imageToBuffer':
        return from((side) => this.#copy(packed(command.buffer as GpuBuffer, extent, command.offset), side, extent));
      case 'bufferToImage':
        return to((side) => this.#copy(side, packed(command.buffer as GpuBuffer, extent, command.offset), extent));
      case 'fillImage':
        return to((side) => this.#fill(side, command.pixel, extent));
      case 'copyImage':
        return from((source) =>
          this.#withImage(command.target as GpuImage, command.targetOrigin, command.extent, true, (target) =>
            this.#copy(target, source, extent),
          ),
        );
    }
  }

  /** Lets `use` treat a region of an image as a box of a buffer, which for a texture is a copy. */
  #withImage(image: GpuImage, origin: Triple, region: Triple, writes: boolean, use: (side: Side) => Work): Work {
    const { format, extent } = image.description;
    const pixel = pixelSize(format);
    if (!isTexture(image)) {
      const offset = ((origin[2] * extent[1] + origin[1]) * extent[0] + origin[0]) * pixel;
      return use(packed(image, [extent[0] * pixel, extent[1], extent[2]], offset));
    }
    checkUsage(image, writes ? 'copyTarget' : 'copySource');
    const { recorder } = this.#machine;
    const bytesPerRow = alignUp(region[0] * pixel, TEXTURE_PITCH);
    return this.#withScratch([bytesPerRow, region[1], 1], async (side) => {
      const inBuffer = { buffer: side.memory.allocation.buffer, bytesPerRow };
      const inTexture = { texture: image.texture, origin: [...origin] };
      if (!writes) recorder.encoder.copyTextureToBuffer(inTexture, inBuffer, [...region]);
      await use(side);
      if (writes) recorder.encoder.copyBufferToTexture(inBuffer, inTexture, [...region]);
    });
  }

  async #withScratch(extent: Triple, use: (side: Side) => Work): Promise<void> {
    const scratch = createBuffer(this.#machine.device, volumeOf(extent));
    try {
      await scratch.allocation.check;
      await use(packed(scratch, extent));
    } finally {
      this.#machine.recorder.discard(scratch);
    }
  }

  #copy(target: Side, source: Side, extent: Triple): Work {
    const [to, from] = [target.memory.allocation.buffer, source.memory.allocation.buffer];
    if (to === from || !isWords(target, extent) || !isWords(source, extent))
      return this.#moveBox(target, source, extent);
    return void this.#machine.recorder.encoder.copyBufferToBuffer(
      from,
      startOf(source),
      to,
      startOf(target),
      volumeOf(extent),
    );
  }

  #fill(target: Side, pattern: Uint8Array, extent: Triple): Work {
    if (pattern.some(Boolean) || !isWords(target, extent)) return this.#moveBox(target, pattern, extent);
    return void this.#machine.recorder.encoder.clearBuffer(
      target.memory.allocation.buffer,
      startOf(target),
      volumeOf(extent),
    );
  }

  #read(source: Side, host: Uint8Array, inHost: Placement, extent: Triple): Work {
    if (!isRun(source, extent)) {
      return this.#withScratch(extent, async (scratch) => {
        await this.#copy(scratch, source, extent);
        await this.#read(scratch, host, inHost, extent);
      });
    }
    return this.#machine.staging.read(
      source.memory.allocation.buffer,
      startOf(source),
      volumeOf(extent),
      (bytes, at) => {
        let done = 0;
        for (const run of hostRuns(host, inHost, extent, at, bytes.length)) {
          run.set(bytes.subarray(done, done + run.length));
          done += run.length;
        }
      },
    );
  }

  #write(target: Side, host: Uint8Array, inHost: Placement, extent: Triple): Work {
    if (isWords(target, extent)) return this.#upload(target, host, inHost, extent);
    return this.#withScratch(extent, async (scratch) => {
      await this.#upload(scratch, host, inHost, extent);
      await this.#copy(target, scratch, extent);
    });
  }

  /** To one run of bytes, with room to round it up to words. */
  #upload(target: Side, host: Uint8Array, inHost: Placement, extent: Triple): Work {
    const { device, recorder } = this.#machine;
    const size = volumeOf(extent);
    const send = (at: number) => {
      const length = Math.min(PIECE, size - at);
      const runs = hostRuns(host, inHost, extent, at, length);
      const bytes = runs.length === 1 ? runs[0]! : new Uint8Array(length);
      if (runs.length > 1) {
        let done = 0;
        for (const run of runs) {
          bytes.set(run, done);
          done += run.length;
        }
      }
      // A write goes ahead of commands that are only recorded.
      recorder.submit();
      writePadded(device, target.memory.allocation.buffer, startOf(target) + at, bytes);
    };
    if (size <= PIECE / WINDOW) return void send(0);
    return (async () => {
      const pending: Promise<unknown>[] = [];
      for (let at = 0; at < size; at += PIECE) {
        send(at);
        pending.push(device.queue.onSubmittedWorkDone().catch(() => {}));
        await (pending.length >= WINDOW ? pending.shift() : new Promise<void>(surroundings.nextTurn));
      }
    })();
  }
}

/** The parts of a host's box that hold `length` of its bytes from `at`, counted as if it were tightly packed. */
function hostRuns(host: Uint8Array, inHost: Placement, extent: Triple, at: number, length: number): Uint8Array[] {
  const [width, rows] = isRun(inHost, extent) ? [volumeOf(extent), 1] : extent;
  const runs: Uint8Array[] = [];
  for (let next = at; next < at + length; next += runs.at(-1)!.length) {
    const line = Math.floor(next / width);
    const start =
      inHost.offset + Math.floor(line / rows) * inHost.slicePitch + (line % rows) * inHost.rowPitch + (next % width);
    const end = start + Math.min(width - (next % width), at + length - next);
    if (end > host.length) throw shrunkArray();
    runs.push(host.subarray(start, end));
  }
  return runs;
}
