import type { Placement, TransferCommand, Triple } from '../backend/index.js';
import type { Scope } from '../context/resource.js';
import { allocate, bytesOf, checkHostData, type HostData, MAX_HOST_BYTES, type TypedArray } from '../memory/arrays.js';
import { type Box, checkTriple, endOf, extentOf, linear, overlap, place, volume } from '../memory/boxes.js';
import { checkBuffer, type DeviceBuffer, locate, type Span } from '../memory/buffer.js';
import { checkOptions, invalid } from '../validation.js';
import { createEncoder, refusalError } from '../values/encoding.js';
import { type CommandOptions, optionKeys, type Work } from './work.js';

export interface ReadOptions extends Span, CommandOptions {}

export interface WriteOptions extends CommandOptions {
  readonly offset?: number;
}

export interface CopyOptions extends CommandOptions {
  readonly sourceOffset?: number;
  readonly targetOffset?: number;
  /** In elements of the source. By default, the rest of it. */
  readonly length?: number;
}

export interface RectOptions extends CommandOptions {
  /** Elements in a row, rows and slices. */
  readonly region: readonly number[];
  readonly buffer?: Box;
  readonly host?: Box;
}

export interface CopyRectOptions extends CommandOptions {
  readonly region: readonly number[];
  readonly source?: Box;
  readonly target?: Box;
}

/** One element, or a run of them whose size is a power of two up to 128 bytes. */
export type FillPattern = number | bigint | readonly (number | bigint)[] | HostData;

export interface Into<T = TypedArray> {
  /** The array to fill, which is then the result. It is the command's until the command ends. */
  readonly into?: T;
}

export function read(scope: Scope, buffer: DeviceBuffer, options: ReadOptions & Into): Work<TypedArray> {
  checkOptions(options, optionKeys('offset', 'length', 'into'), 'read');
  const { element } = checkBuffer(buffer, scope, 'The buffer to read');
  const { into } = options;
  const room = into === undefined ? undefined : checkHostData(into, buffer, 'into').byteLength / element.size;
  const { start, size } = locate(buffer, options.offset, options.length ?? room, 'The read');
  if (room !== undefined && room * element.size < size) {
    throw invalid(`into has room for ${room} elements, but the read covers ${options.length}.`);
  }
  const result = into ?? allocate(element, size / element.size);
  const host = checkHostData(result, buffer, 'into');
  return { commands: transfer('read', buffer, start, host, size), uses: [buffer], result };
}

export function write(scope: Scope, buffer: DeviceBuffer, data: HostData, options: WriteOptions): Work {
  checkOptions(options, optionKeys('offset'), 'write');
  const { element } = checkBuffer(buffer, scope, 'The buffer to write');
  const host = checkHostData(data, buffer, 'The data to write');
  const { start, size } = locate(buffer, options.offset, host.byteLength / element.size, 'The write');
  return { commands: transfer('write', buffer, start, host, size), uses: [buffer] };
}

export function readRect(scope: Scope, buffer: DeviceBuffer, options: RectOptions & Into): Work<TypedArray> {
  checkOptions(options, optionKeys('region', 'buffer', 'host', 'into'), 'readRect');
  const { element } = checkBuffer(buffer, scope, 'The buffer to read');
  const region = checkRegion(options.region);
  place(options.buffer, region, element.size, buffer.byteLength, 'buffer');
  const needed = endOf(place(options.host, region, 1, Number.POSITIVE_INFINITY, 'host'), region);
  const result = options.into ?? allocate(element, needed);
  return { ...transferRect('read', buffer, checkHostData(result, buffer, 'into'), options), result };
}

export function writeRect(scope: Scope, buffer: DeviceBuffer, data: HostData, options: RectOptions): Work {
  checkOptions(options, optionKeys('region', 'buffer', 'host'), 'writeRect');
  checkBuffer(buffer, scope, 'The buffer to write');
  return transferRect('write', buffer, checkHostData(data, buffer, 'The data to write'), options);
}

export function copy(scope: Scope, source: DeviceBuffer, target: DeviceBuffer, options: CopyOptions): Work {
  checkOptions(options, optionKeys('sourceOffset', 'targetOffset', 'length'), 'copy');
  checkPair(scope, source, target);
  const { start, size } = locate(source, options.sourceOffset, options.length, "The copy's source");
  if (size % target.element.size !== 0) {
    throw invalid(`The copy covers ${size} bytes, which is no whole number of ${target.arrayType.name} elements.`);
  }
  const inTarget = locate(target, options.targetOffset, size / target.element.size, "The copy's target");
  return copyBox(source, linear(start, size), target, linear(inTarget.start, size), [size, 1, 1]);
}

export function copyRect(scope: Scope, source: DeviceBuffer, target: DeviceBuffer, options: CopyRectOptions): Work {
  checkOptions(options, optionKeys('region', 'source', 'target'), 'copyRect');
  checkPair(scope, source, target);
  const { size } = source.element;
  if (size !== target.element.size) {
    throw invalid('copyRect needs buffers with elements of one size. Reinterpret one with buffer.as(Type).');
  }
  const region = checkRegion(options.region);
  const inSource = place(options.source, region, size, source.byteLength, 'source');
  const inTarget = place(options.target, region, size, target.byteLength, 'target');
  return copyBox(source, inSource, target, inTarget, extentOf(region, size));
}

export function fill(scope: Scope, buffer: DeviceBuffer, value: FillPattern, options: ReadOptions): Work {
  checkOptions(options, optionKeys('offset', 'length'), 'fill');
  const { storage, element } = checkBuffer(buffer, scope, 'The buffer to fill');
  const pattern = encodePattern(buffer, value);
  if (pattern.length > 128 || !Number.isInteger(Math.log2(pattern.length))) {
    throw invalid(`A fill pattern must have 1, 2, 4, 8, 16, 32, 64 or 128 bytes, but this has ${pattern.length}.`);
  }
  const { start: offset, size } = locate(buffer, options.offset, options.length, 'The fill');
  if (offset % pattern.length !== 0 || size % pattern.length !== 0) {
    throw invalid(`A fill's offset and length must be multiples of its pattern's, ${pattern.length / element.size}.`);
  }
  const commands = size > 0 ? [{ kind: 'fill', buffer: storage.object!, pattern, offset, size } as const] : [];
  return { commands, uses: [buffer] };
}

function checkRegion(region: readonly number[]): Triple {
  return checkTriple(region, [1, 1, 1], 'region');
}

function transfer(kind: 'read' | 'write', buffer: DeviceBuffer, start: number, host: ArrayBufferView, size: number) {
  const commands: TransferCommand[] = [];
  for (let done = 0; done < size; done += MAX_HOST_BYTES) {
    const piece = Math.min(size - done, MAX_HOST_BYTES);
    commands.push({
      kind,
      buffer: buffer.storage.object!,
      inBuffer: linear(start + done, piece),
      host: bytesOf(host, done, piece),
      inHost: linear(0, piece),
      extent: [piece, 1, 1],
    });
  }
  return commands;
}

function transferRect(kind: 'read' | 'write', buffer: DeviceBuffer, view: ArrayBufferView, options: RectOptions): Work {
  const { size } = buffer.element;
  const region = checkRegion(options.region);
  const inBuffer = place(options.buffer, region, size, buffer.byteLength, 'buffer');
  const inHost = place(options.host, region, size, view.byteLength, 'host');
  const extent = extentOf(region, size);
  const command = { kind, buffer: buffer.storage.object!, inBuffer, host: bytesOf(view), inHost, extent };
  return { commands: volume(region) > 0 ? [command] : [], uses: [buffer] };
}

function checkPair(scope: Scope, source: DeviceBuffer, target: DeviceBuffer): void {
  checkBuffer(source, scope, 'The source');
  checkBuffer(target, scope, 'The target');
  if (source.raw || target.raw || source.element.family === target.element.family) return;
  throw invalid(
    `A copy does not convert ${source.arrayType.name} to ${target.arrayType.name}. ` +
      'To copy the bytes as they are, reinterpret one buffer with buffer.as(Type).',
  );
}

function copyBox(source: DeviceBuffer, inSource: Placement, target: DeviceBuffer, inTarget: Placement, extent: Triple) {
  const uses = [source, target];
  if (volume(extent) === 0) return { commands: [], uses };
  const from = source.storage;
  const to = target.storage;
  if (from.root === to.root) {
    const distance = to.offset + inTarget.offset - (from.offset + inSource.offset);
    const alike = inSource.rowPitch === inTarget.rowPitch && inSource.slicePitch === inTarget.slicePitch;
    const apart = from.offset + from.size <= to.offset || to.offset + to.size <= from.offset;
    if (!alike && !apart) throw invalid('A copy within one buffer needs the same pitches for source and target.');
    if (!apart && overlap(distance, inSource, extent)) {
      throw invalid("The copy's source and target overlap. Copy through another buffer.");
    }
  }
  const command = { kind: 'copy', source: from.object!, inSource, target: to.object!, inTarget, extent } as const;
  return { commands: [command], uses };
}

function encodePattern(buffer: DeviceBuffer, value: FillPattern): Uint8Array {
  const what = 'The value to fill with';
  if (typeof value === 'object' && !Array.isArray(value)) {
    return bytesOf(checkHostData(value, buffer, what)).slice();
  }
  const { scalar, size } = buffer.element;
  const length = Array.isArray(value) ? value.length : 1;
  const pattern = new Uint8Array(length * size);
  const encode = createEncoder(
    Array.isArray(value) ? { kind: 'vector', scalar, length, size: pattern.length } : { kind: 'scalar', scalar, size },
  );
  const refusal = encode(new DataView(pattern.buffer), 0, value);
  if (refusal) throw refusalError(what, refusal);
  return pattern;
}
