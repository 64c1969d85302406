import {
  type BackendImage,
  CHANNEL_ORDERS,
  CHANNEL_TYPES,
  type DeviceLimits,
  type ImageDescription,
  type ImageFormat,
  type ImageType,
  pixelSize,
  type Triple,
} from '../backend/index.js';
import type { Context } from '../context/context.js';
import { Handle } from '../context/handle.js';
import { PIXEL_SIZES } from '../context/observers.js';
import { Resource, resourceCheck } from '../context/resource.js';
import { checkChoice, checkCount, checkOptions, invalid } from '../validation.js';
import {
  type ArrayOf,
  type ArrayType,
  bytesOf,
  checkHostData,
  type Element,
  elementOfType,
  type HostData,
  type TypedArray,
} from './arrays.js';
import { volume } from './boxes.js';
import { checkBuffer, type DeviceBuffer } from './buffer.js';

/** The image's type follows from which of `height`, `depth`, `layers` and `buffer` are given. */
export interface ImageOptions<F extends ImageFormat = ImageFormat> {
  readonly format: F;
  readonly width: number;
  readonly height?: number;
  readonly depth?: number;
  /** Makes it an array of 1D or 2D images. */
  readonly layers?: number;
  /** Makes it an `image1d_buffer` over this buffer's memory. */
  readonly buffer?: DeviceBuffer;
  /** Tightly packed pixels, copied before the call returns. Without them the image holds zeros. */
  readonly data?: HostData;
}

/** The array that holds the channels of a format on the host. */
export type ChannelArray<F extends ImageFormat> = ArrayOf<(typeof CHANNEL_TYPES)[F['type']]['array']['prototype']>;

/** An image whose channels read back as a `T`. */
export class DeviceImage<T extends TypedArray = TypedArray> extends Resource {
  readonly type: ImageType;
  readonly format: ImageFormat;
  readonly width: number;
  /** Each of these is 1 where the type does not have it. */
  readonly height: number;
  readonly depth: number;
  readonly layers: number;
  /** The region that covers it all: an array's layers follow its last spatial extent. */
  readonly extent: Triple;
  readonly arrayType: new (
    length: number,
  ) => T;
  /** @internal */
  readonly element: Element;
  /** @internal */
  readonly raw = false;
  /** @internal */
  readonly object: BackendImage;

  /** @internal */
  constructor(context: Context, object: BackendImage, description: ImageDescription, options: ImageOptions) {
    const size = options.buffer ? 0 : volume(description.extent) * pixelSize(description.format);
    super(context, new Handle(options.buffer?.handle ?? context.state.handle, object, size), options.buffer);
    this.object = object;
    PIXEL_SIZES.set(object, pixelSize(description.format));
    this.type = description.type;
    this.format = description.format;
    this.extent = description.extent;
    this.width = options.width;
    this.height = options.height ?? 1;
    this.depth = options.depth ?? 1;
    this.layers = options.layers ?? 1;
    this.element = channelElement(this.format);
    this.arrayType = this.element.type as ArrayType<T>;
  }
}

export const checkImage = resourceCheck(
  (value): value is DeviceImage => value instanceof DeviceImage,
  'an image from context.createImage',
);

const SHAPE_KEYS = ['width', 'height', 'depth', 'layers', 'buffer'] as const;
type Axis = 'width' | 'height' | 'depth' | 'layers';

/** For each type, the options that make it, and the device limit on each of its extents. */
const SHAPES: Record<ImageType, Partial<Record<Axis, keyof DeviceLimits>> & { buffer?: undefined }> = {
  image1d: { width: 'maxImage2dSize' },
  image1d_buffer: { width: 'maxImageBufferSize', buffer: undefined },
  image1d_array: { width: 'maxImage2dSize', layers: 'maxImageArraySize' },
  image2d: { width: 'maxImage2dSize', height: 'maxImage2dSize' },
  image2d_array: { width: 'maxImage2dSize', height: 'maxImage2dSize', layers: 'maxImageArraySize' },
  image3d: { width: 'maxImage3dSize', height: 'maxImage3dSize', depth: 'maxImage3dSize' },
};

export function imageFormats(context: Context, type: ImageType): readonly ImageFormat[] {
  const { state } = context;
  state.checkOpen();
  checkChoice(type, keysOf(SHAPES), 'The image type');
  return state.backend.images?.formats(type) ?? [];
}

export function createImage(context: Context, options: ImageOptions): DeviceImage {
  checkOptions(options, ['format', ...SHAPE_KEYS, 'data'], 'createImage');
  const { state } = context;
  state.checkOpen();
  const { images } = state.backend;
  if (!images) throw context.unsupported('images', "Select a device with { features: ['images'] }.");
  const { type, extent } = readShape(context, options);
  const format = readFormat(options.format);
  if (!images.formats(type).some((known) => known.order === format.order && known.type === format.type)) {
    const what = `an ${type} of ${format.order} ${format.type}`;
    throw context.unsupported(what, `Choose a format from context.imageFormats('${type}').`);
  }
  const size = volume(extent) * pixelSize(format);
  state.checkAllocation(size, 'An image');

  const buffer = options.buffer === undefined ? undefined : checkBuffer(options.buffer, { context }, 'buffer');
  if (buffer && options.data) throw invalid('An image over a buffer takes no data. Write to the buffer instead.');
  if (buffer && buffer.byteLength < size) {
    throw invalid(`The image needs ${size} bytes, but its buffer has ${buffer.byteLength}.`);
  }
  const initial = options.data === undefined ? undefined : checkPixels(options.data, format, extent, 'data');
  const description = { type, format, extent, buffer: buffer?.storage.object };
  return new DeviceImage(context, images.createImage(description, initial), description, options);
}

/** Checks that host memory holds exactly the pixels of a region. */
export function checkPixels(data: unknown, format: ImageFormat, region: Triple, what: string): Uint8Array {
  const element = channelElement(format);
  const view = checkHostData(data, { element, raw: false }, what);
  const size = volume(region) * pixelSize(format);
  if (view.byteLength === size) return bytesOf(view);
  throw invalid(
    `${what} has ${view.byteLength / element.size} elements, but ${region.join(' x ')} ${format.order} pixels ` +
      `take ${size / element.size}.`,
  );
}

function channelElement(format: ImageFormat): Element {
  return elementOfType(CHANNEL_TYPES[format.type].array, 'The channel type');
}

function readFormat(format: ImageFormat): ImageFormat {
  checkOptions(format, ['order', 'type'], 'an image format');
  return {
    order: checkChoice(format.order, keysOf(CHANNEL_ORDERS), 'format.order'),
    type: checkChoice(format.type, keysOf(CHANNEL_TYPES), 'format.type'),
  };
}

function readShape({ state }: Context, options: ImageOptions): { type: ImageType; extent: Triple } {
  const given = SHAPE_KEYS.filter((key) => options[key] !== undefined);
  const type = keysOf(SHAPES).find((name) => keysOf(SHAPES[name]).join() === given.join());
  if (!type) {
    const shapes = Object.values(SHAPES).map((shape) => `{ ${keysOf(shape).join(', ')} }`);
    throw invalid(`No image has the shape { ${given.join(', ')} }. Give one of ${shapes.join(', ')}.`);
  }
  const [x, y = 1, z = 1] = given
    .filter((key) => key !== 'buffer')
    .map((key, axis) => {
      const count = checkCount(options[key], key, 1);
      const name = SHAPES[type][key]!;
      const limit = state.limit(({ [name]: value }) => (typeof value === 'number' ? value : value[axis]!));
      if (count > limit) throw invalid(`An image ${key} of ${count} is over the device's ${name} of ${limit}.`);
      return count;
    });
  return { type, extent: [x!, y, z] };
}

function keysOf<T extends object>(table: T): (keyof T & string)[] {
  return Object.keys(table) as (keyof T & string)[];
}
