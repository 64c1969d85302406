// Encodes a command as words. native/operations.cc reads the same fields in the same order.
import type { FillCommand, LaunchCommand, SamplerDescription } from '@sdk/core/backend';
import type { Images } from '../images.js';
import type { Memory } from '../memory.js';
import type { Kernel } from '../program/kernels.js';
import { locate, splitBoxes } from './boxes.js';
import type { Step } from './image-steps.js';

const OPERATION = {
  launch: 0,
  transferBuffer: 1,
  copyBuffer: 2,
  fillBuffer: 3,
  transferImage: 4,
  copyImage: 5,
  imageToBuffer: 6,
  bufferToImage: 7,
};
const ARGUMENT = { bytes: 0, memory: 1, local: 2, handle: 3 };
const ANY_LOCAL_SIZE = [0, 0, 0] as const;

const resource = (memory: object) => (memory as Memory).resource;

export class Encoder {
  words = new Float64Array(256);
  count = 0;
  #bytes = new Uint8Array(this.words.buffer);
  readonly #images: Images | undefined;

  constructor(images: Images | undefined) {
    this.#images = images;
  }

  /** Adds to the words already there. */
  encode(command: Step): void {
    switch (command.kind) {
      case 'launch':
        this.#launch(command);
        break;
      case 'read':
      case 'write': {
        const head = [OPERATION.transferBuffer, Number(command.kind === 'write'), resource(command.buffer)];
        for (const [inBuffer, inHost, extent] of splitBoxes(
          [command.inBuffer, command.inHost, command.extent],
          false,
        )) {
          const slicePitch = extent[2] > 1 ? inHost.slicePitch : 0;
          this.#add(...head, ...locate(inBuffer, extent), inHost.offset, inHost.rowPitch, slicePitch, ...extent);
        }
        break;
      }
      case 'copy': {
        const [source, target] = [command.source as Memory, command.target as Memory];
        const boxes = splitBoxes([command.inSource, command.inTarget, command.extent], source.root === target.root);
        for (const [from, to, extent] of boxes) {
          this.#add(OPERATION.copyBuffer, source.resource, ...locate(from, extent));
          this.#add(target.resource, ...locate(to, extent), ...extent);
        }
        break;
      }
      case 'fill':
        this.#fill(command);
        break;
      case 'readImage':
      case 'writeImage':
        this.#add(OPERATION.transferImage, Number(command.kind === 'writeImage'), resource(command.image));
        this.#add(...command.origin, ...command.extent);
        break;
      default:
        this.#add(OPERATION[command.kind], resource(command.image), ...command.origin, ...command.extent);
        if (command.kind === 'copyImage') this.#add(resource(command.target), ...command.targetOrigin);
        else if ('buffer' in command) this.#add(resource(command.buffer), command.offset, 0, 0);
    }
  }

  #launch(command: LaunchCommand): void {
    const { bindings, global, local = ANY_LOCAL_SIZE, offset } = command;
    const { resource: kernel, signature, valueOffsets } = command.kernel as Kernel;
    const { params } = signature;
    let at = this.#reserve(13);
    const { words } = this;
    words[at++] = OPERATION.launch;
    words[at++] = kernel;
    words[at++] = command.dimensions;
    for (let axis = 0; axis < 3; axis++) {
      words[at + axis] = global[axis]!;
      words[at + 3 + axis] = local[axis]!;
      words[at + 6 + axis] = offset[axis]!;
    }
    words[at + 9] = params.length;

    for (let index = 0; index < params.length; index++) {
      const parameter = params[index]!;
      const binding = bindings[index];
      if (parameter.kind === 'value') {
        const given = binding as Uint8Array | null;
        const size = given ? given.length : parameter.layout.size;
        this.#argument(ARGUMENT.bytes, size);
        this.#addBytes(given ?? command.values, given ? 0 : command.valuesAt + valueOffsets[index]!, size);
      } else if (parameter.kind === 'sampler') {
        this.#argument(ARGUMENT.handle, this.#images!.sampler(binding as SamplerDescription));
      } else if (typeof binding === 'number') this.#argument(ARGUMENT.local, binding);
      else if (binding) this.#argument(ARGUMENT.memory, resource(binding));
      else this.#argument(ARGUMENT.handle, 0);
    }
  }

  #fill({ buffer, pattern, offset, size }: FillCommand): void {
    this.#add(OPERATION.fillBuffer, resource(buffer), offset, size, pattern.length);
    this.#addBytes(pattern, 0, pattern.length);
  }

  #argument(kind: number, value: number): void {
    const at = this.#reserve(2);
    this.words[at] = kind;
    this.words[at + 1] = value;
  }

  #add(...values: number[]): void {
    const at = this.#reserve(values.length);
    this.words.set(values, at);
  }

  #addBytes(source: Uint8Array, from: number, size: number): void {
    const at = 8 * this.#reserve(Math.ceil(size / 8));
    const bytes = this.#bytes;
    for (let index = 0; index < size; index++) bytes[at + index] = source[from + index]!;
  }

  /** May replace `words`. Returns where the new ones start. */
  #reserve(count: number): number {
    const at = this.count;
    this.count += count;
    if (this.count > this.words.length) {
      const bytes = new Uint8Array(16 * this.count);
      bytes.set(this.#bytes);
      this.#bytes = bytes;
      this.words = new Float64Array(bytes.buffer);
    }
    return at;
  }
}
