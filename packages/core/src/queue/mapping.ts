import type { Scope } from '../context/resource.js';
import type { TypedArray } from '../memory/arrays.js';
import type { DeviceBuffer } from '../memory/buffer.js';
import type { DeviceImage } from '../memory/image.js';
import { checkChoice, checkOptions, invalid } from '../validation.js';
import { type ReadOptions, read, write } from './buffer-commands.js';
import { type ImageRegionOptions, readImage, writeImage } from './image-commands.js';
import { type CommandOptions, optionKeys, type Work } from './work.js';

export interface MapMode {
  /** By default `read-write`. The view holds the contents in every mode, and `read` saves the write-back. */
  readonly mode?: 'read' | 'write' | 'read-write';
}

/** A mapping is a read and a later write-back, so a view is an ordinary array that can never dangle. */
const writeBacks = new WeakMap<TypedArray, (scope: Scope, view: TypedArray) => Work>();

export function map(scope: Scope, buffer: DeviceBuffer, options: ReadOptions & MapMode): Work<TypedArray> {
  checkOptions(options, optionKeys('offset', 'length', 'mode'), 'map');
  const { offset, length } = options;
  const work = read(scope, buffer, { offset, length });
  return remember(work, options, (scope, view) => write(scope, buffer, view, { offset }));
}

export function mapImage(scope: Scope, image: DeviceImage, options: ImageRegionOptions & MapMode): Work<TypedArray> {
  checkOptions(options, optionKeys('origin', 'region', 'mode'), 'mapImage');
  const work = readImage(scope, image, { origin: options.origin, region: options.region });
  const part = { origin: options.origin?.slice(), region: options.region?.slice() };
  return remember(work, options, (scope, view) => writeImage(scope, image, view, part));
}

/** The view stays mapped until `forgetMapping`, so that a call that throws loses no changes. */
export function unmap(scope: Scope, view: TypedArray, options: CommandOptions): Work {
  checkOptions(options, optionKeys(), 'unmap');
  const writeBack = writeBacks.get(view);
  if (!writeBack) throw invalid('unmap takes the very array that map gave, and takes it once.');
  return writeBack(scope, view);
}

export function forgetMapping(view: TypedArray): void {
  writeBacks.delete(view);
}

function remember(work: Work<TypedArray>, { mode }: MapMode, writeBack: (scope: Scope, view: TypedArray) => Work) {
  const writes = checkChoice(mode ?? 'read-write', ['read', 'write', 'read-write'], 'mode') !== 'read';
  writeBacks.set(work.result!, writes ? writeBack : () => ({ commands: [], uses: [] }));
  return work;
}
