// Every command but a launch moves a box of bytes.
import {
  type Command,
  type LaunchCommand,
  type Placement,
  pixelSize,
  shrunkArray,
  type Triple,
} from '@sdk/core/backend';
import type { Allocation, Heap } from './heap.js';
import type { CpuBuffer, CpuImage } from './memory.js';
import { BOX, type Box, COPY, FILL, PIECE_BYTES } from './protocol.js';
import type { Job } from './ring.js';
import type { DeviceTask, HostTask, Task } from './tasks.js';

/** A box's place in a buffer or image. */
interface Side extends Placement {
  readonly memory: CpuBuffer;
}

export function moveTask(heap: Heap, command: Exclude<Command, LaunchCommand>): Task {
  const side = (memory: unknown, placement: Placement): Side => ({ ...placement, memory: memory as CpuBuffer });
  switch (command.kind) {
    case 'read':
    case 'write': {
      const { kind, buffer, inBuffer, host, inHost, extent } = command;
      return transferTask(heap, kind === 'write', side(buffer, inBuffer), host, inHost, extent);
    }
    case 'copy':
      return copyTask(
        heap,
        side(command.source, command.inSource),
        side(command.target, command.inTarget),
        command.extent,
      );
    case 'fill': {
      const extent = [command.size, 1, 1] as const;
      return fillTask(heap, side(command.buffer, packed(extent, command.offset)), extent, command.pattern);
    }
  }
  const image = imageSide(command.image as CpuImage, command.origin);
  const [width, rows, slices] = command.extent;
  const extent = [width * pixelSize((command.image as CpuImage).description.format), rows, slices] as const;
  switch (command.kind) {
    case 'readImage':
    case 'writeImage':
      return transferTask(heap, command.kind === 'writeImage', image, command.host, packed(extent, 0), extent);
    case 'imageToBuffer':
      return copyTask(heap, image, side(command.buffer, packed(extent, command.offset)), extent);
    case 'bufferToImage':
      return copyTask(heap, side(command.buffer, packed(extent, command.offset)), image, extent);
    case 'copyImage':
      return copyTask(heap, image, imageSide(command.target as CpuImage, command.targetOrigin), extent);
    case 'fillImage':
      return fillTask(heap, image, extent, command.pixel);
  }
}

function packed([rowPitch, rows]: Triple, offset: number): Placement {
  return { offset, rowPitch, slicePitch: rowPitch * rows };
}

function imageSide(memory: CpuImage, [x, y, z]: Triple): Side {
  const { format, extent } = memory.description;
  const rowPitch = extent[0] * pixelSize(format);
  const slicePitch = rowPitch * extent[1];
  return { memory, rowPitch, slicePitch, offset: x * pixelSize(format) + y * rowPitch + z * slicePitch };
}

const startOf = ({ memory, offset }: Side) => memory.address + offset;

/** `source` is a placement in the heap, or a pattern. */
function boxJob(heap: Heap, source: Placement | Uint8Array, target: Placement, [rowBytes, rows, slices]: Triple): Job {
  const isPattern = source instanceof Uint8Array;
  return {
    routine: isPattern ? FILL : COPY,
    units: Math.ceil(rowBytes / PIECE_BYTES) * rows * slices,
    payloadSize: 8 * BOX.length + (isPattern ? source.length : 0),
    threadSize: 0,
    write(payload) {
      const from = isPattern ? { offset: payload + 8 * BOX.length, rowPitch: source.length, slicePitch: 0 } : source;
      if (isPattern) heap.bytes.set(source, from.offset);
      const box: Box = {
        ...{ rowBytes, rows },
        ...{ source: from.offset, sourceRowPitch: from.rowPitch, sourceSlicePitch: from.slicePitch },
        ...{ target: target.offset, targetRowPitch: target.rowPitch, targetSlicePitch: target.slicePitch },
      };
      for (const [index, name] of BOX.entries()) heap.view.setFloat64(payload + 8 * index, box[name], true);
    },
  };
}

export function clearingJob(heap: Heap, { address, size }: Allocation): Job {
  return boxJob(heap, new Uint8Array(1), packed([size, 1, 1], address), [size, 1, 1]);
}

function copyTask(heap: Heap, source: Side, target: Side, extent: Triple): DeviceTask {
  const job = boxJob(heap, { ...source, offset: startOf(source) }, { ...target, offset: startOf(target) }, extent);
  return { kind: 'device', uses: [source.memory.allocation, target.memory.allocation], job: () => job };
}

function fillTask(heap: Heap, target: Side, extent: Triple, pattern: Uint8Array): DeviceTask {
  const shortest = pattern.every((byte) => byte === pattern[0]) ? pattern.subarray(0, 1) : pattern;
  const job = boxJob(heap, shortest, { ...target, offset: startOf(target) }, extent);
  return { kind: 'device', uses: [target.memory.allocation], job: () => job };
}

/** A row costs about as much as copying this many bytes. */
const ROW_COST = 1024;

function transferTask(
  heap: Heap,
  writes: boolean,
  device: Side,
  host: Uint8Array,
  inHost: Placement,
  extent: Triple,
): HostTask {
  const [rowBytes, rows, slices] = extent;
  const { memory } = device;
  const whole = writes && rowBytes === memory.size && rows * slices === 1 && memory.size === memory.allocation.wanted;
  const hostSize = host.length;
  let line = 0;
  let done = 0;
  const step = () => {
    if (host.length < hostSize) throw shrunkArray();
    for (let budget = PIECE_BYTES; budget > 0 && line < rows * slices; ) {
      const size = Math.min(rowBytes - done, PIECE_BYTES);
      const within = ({ rowPitch, slicePitch }: Placement) =>
        Math.floor(line / rows) * slicePitch + (line % rows) * rowPitch + done;
      const inHeap = startOf(device) + within(device);
      const inArray = inHost.offset + within(inHost);
      if (writes) heap.bytes.set(host.subarray(inArray, inArray + size), inHeap);
      else host.set(heap.bytes.subarray(inHeap, inHeap + size), inArray);
      budget -= size + ROW_COST;
      done = (done + size) % rowBytes;
      if (done === 0) line++;
    }
    return line === rows * slices;
  };
  return { kind: 'host', uses: [memory.allocation], replaces: whole ? memory.allocation : undefined, step };
}
