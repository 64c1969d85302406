import { type ImageCommand, pixelSize, type Triple } from '../backend/index.js';
import type { Resource, Scope } from '../context/resource.js';
import { allocate, type HostData, type TypedArray } from '../memory/arrays.js';
import { checkTriple, volume } from '../memory/boxes.js';
import { checkBuffer, type DeviceBuffer, locate } from '../memory/buffer.js';
import { checkImage, checkPixels, type DeviceImage } from '../memory/image.js';
import { type Color, encodePixel } from '../memory/pixels.js';
import { checkOptions, invalid } from '../validation.js';
import type { Into } from './buffer-commands.js';
import { type CommandOptions, optionKeys, type Work } from './work.js';

/** In pixels. An array's layer follows the last spatial coordinate. */
export interface ImageRegionOptions extends CommandOptions {
  readonly origin?: readonly number[];
  /** By default, the rest of the image. A coordinate that is left out is 1. */
  readonly region?: readonly number[];
}

export interface ImageBufferOptions extends ImageRegionOptions {
  /** Where the tightly packed pixels start, in elements of the buffer. */
  readonly offset?: number;
}

export interface CopyImageOptions extends CommandOptions {
  readonly sourceOrigin?: readonly number[];
  readonly targetOrigin?: readonly number[];
  readonly region?: readonly number[];
}

export function readImage(scope: Scope, image: DeviceImage, options: ImageRegionOptions & Into): Work<TypedArray> {
  checkOptions(options, optionKeys('origin', 'region', 'into'), 'readImage');
  const part = select(scope, image, options.origin, options.region);
  const { element, format } = image;
  const result = options.into ?? allocate(element, (volume(part.extent) * pixelSize(format)) / element.size);
  const host = checkPixels(result, format, part.extent, 'into');
  return { ...work({ kind: 'readImage', ...part, host }, image), result };
}

export function writeImage(scope: Scope, image: DeviceImage, data: HostData, options: ImageRegionOptions): Work {
  checkOptions(options, optionKeys('origin', 'region'), 'writeImage');
  const part = select(scope, image, options.origin, options.region);
  return work({ kind: 'writeImage', ...part, host: checkPixels(data, image.format, part.extent, 'The data') }, image);
}

export function fillImage(scope: Scope, image: DeviceImage, color: Color, options: ImageRegionOptions): Work {
  checkOptions(options, optionKeys('origin', 'region'), 'fillImage');
  const part = select(scope, image, options.origin, options.region);
  return work({ kind: 'fillImage', ...part, pixel: encodePixel(image.format, color) }, image);
}

export function copyImage(scope: Scope, source: DeviceImage, target: DeviceImage, options: CopyImageOptions): Work {
  checkOptions(options, optionKeys('sourceOrigin', 'targetOrigin', 'region'), 'copyImage');
  const part = select(scope, source, options.sourceOrigin, options.region);
  const targetOrigin = select(scope, target, options.targetOrigin, part.extent).origin;
  const [from, to] = [source, target].map(({ format }) => `${format.order} ${format.type}`);
  if (from !== to) throw invalid(`copyImage needs images of one format, but got ${from} and ${to}.`);
  if (
    source === target &&
    part.extent.every((size, axis) => Math.abs(part.origin[axis]! - targetOrigin[axis]!) < size)
  ) {
    throw invalid("The copy's source and target overlap. Copy through another image.");
  }
  return work({ kind: 'copyImage', ...part, target: target.object, targetOrigin }, source, target);
}

export function copyWithBuffer(
  kind: 'imageToBuffer' | 'bufferToImage',
  scope: Scope,
  image: DeviceImage,
  buffer: DeviceBuffer,
  options: ImageBufferOptions,
): Work {
  checkOptions(options, optionKeys('origin', 'region', 'offset'), 'a copy between an image and a buffer');
  const part = select(scope, image, options.origin, options.region);
  const { element, storage, raw } = checkBuffer(buffer, scope, 'The buffer');
  if (!raw && element.family !== image.element.family) {
    throw invalid(`The image holds a ${image.element.type.name}, but the buffer a ${element.type.name}.`);
  }
  if (image.base && (image.base as DeviceBuffer).storage.root === storage.root) {
    throw invalid('The image lies in the memory of this same buffer. Use copy on the buffer.');
  }
  const length = (volume(part.extent) * pixelSize(image.format)) / element.size;
  const offset = locate(buffer, options.offset, length, 'The copy').start;
  return work({ kind, ...part, buffer: storage.object!, offset }, image, buffer);
}

function select(scope: Scope, image: DeviceImage, start: readonly number[] = [0], region?: readonly number[]) {
  const whole = checkImage(image, scope, 'The image').extent;
  const origin = checkTriple(start, [0, 0, 0], 'origin');
  const rest = whole.map((size, axis) => Math.max(size - origin[axis]!, 0));
  const extent: Triple = checkTriple(region ?? rest, [1, 1, 1], 'region');
  if (whole.some((size, axis) => origin[axis]! + extent[axis]! > size)) {
    throw invalid(`The region [${extent}] from [${origin}] does not fit in an image of ${whole.join(' x ')} pixels.`);
  }
  return { image: image.object, origin, extent };
}

function work(command: ImageCommand, ...uses: Resource[]): Work<never> {
  return { commands: volume(command.extent) > 0 ? [command] : [], uses };
}
