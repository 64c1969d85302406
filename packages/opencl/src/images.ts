import {
  CHANNEL_ORDERS,
  CHANNEL_TYPES,
  type ImageDescription,
  type ImageFormat,
  type ImageSupport,
  type ImageType,
  type SamplerDescription,
} from '@sdk/core/backend';
import type { Handle } from './driver/addon.js';
import type { Owned } from './driver/driver.js';
import { Memory } from './memory.js';
import type { Session } from './session.js';

const READ_WRITE = 1;

/** `layers` is the coordinate of the extent that counts an array's layers. */
const IMAGE_TYPES: Readonly<Record<ImageType, { code: number; layers?: number }>> = {
  image2d: { code: 0x10f1 },
  image3d: { code: 0x10f2 },
  image2d_array: { code: 0x10f3, layers: 2 },
  image1d: { code: 0x10f4 },
  image1d_array: { code: 0x10f5, layers: 1 },
  image1d_buffer: { code: 0x10f6 },
};
const ADDRESSING = { none: 0x1130, 'clamp-to-edge': 0x1131, clamp: 0x1132, repeat: 0x1133, 'mirrored-repeat': 0x1134 };
const FILTERS = { nearest: 0x1140, linear: 0x1141 };

const keysOf = <T extends object>(table: T) => Object.keys(table) as (keyof T)[];

export const isImageType = (name: string): name is ImageType => Object.hasOwn(IMAGE_TYPES, name);

export interface Image extends Memory {
  readonly description: ImageDescription;
}

/** The seam asks for formats and samplers without waiting, so all are fetched with the context. */
export class Images implements ImageSupport {
  readonly #session: Session;
  readonly #formats = new Map<ImageType, ImageFormat[]>();
  readonly #samplers = new Map<string, Owned>();

  private constructor(session: Session) {
    this.#session = session;
  }

  static async create(session: Session): Promise<Images> {
    const images = new Images(session);
    await Promise.all(keysOf(IMAGE_TYPES).map((type) => images.#listFormats(type)));
    for (const normalized of [0, 1]) {
      for (const addressing of Object.values(ADDRESSING)) {
        await Promise.all(
          Object.values(FILTERS).map((filter) => images.#createSampler(normalized, addressing, filter)),
        );
      }
    }
    return images;
  }

  formats(type: ImageType): readonly ImageFormat[] {
    return this.#formats.get(type)!;
  }

  createImage(description: ImageDescription, initial?: Uint8Array): Image {
    const { type, format, extent, buffer } = description;
    const { driver } = this.#session;
    const { code, layers } = IMAGE_TYPES[type];
    const size = extent.map((length, axis) => (axis === layers ? 1 : length));
    const fields = [CHANNEL_ORDERS[format.order].code, CHANNEL_TYPES[format.type].code, code, ...size];
    fields.push(layers ? extent[layers]! : 0, ...extent);
    const parent = (buffer as Memory | undefined)?.resource ?? 0;
    const resource = driver.addon.createImage(driver.loader, parent, initial, fields);
    return Object.assign(new Memory(driver, resource), { description });
  }

  /** 0 for one that the driver refuses, which then fails the launch. */
  sampler({ normalized, addressing, filter }: SamplerDescription): Handle {
    return this.#samplers.get([Number(normalized), ADDRESSING[addressing], FILTERS[filter]].join())!.handle;
  }

  release(): void {
    for (const { resource } of this.#samplers.values()) this.#session.driver.release(resource);
  }

  async #createSampler(...settings: number[]): Promise<void> {
    const { driver, context } = this.#session;
    const sampler = await driver.attempt('clCreateSampler', 'clReleaseSampler', context.handle, ...settings);
    this.#samplers.set(settings.join(), sampler);
  }

  async #listFormats(type: ImageType): Promise<void> {
    const { driver, context, devices } = this.#session;
    const query = ['clGetSupportedImageFormats', context.handle, READ_WRITE, IMAGE_TYPES[type].code] as const;
    const count = new Uint32Array(1);
    // PoCL 3 lists formats for this type, and crashes when a kernel is given such an image.
    const broken = type === 'image1d_buffer' && devices.some(({ pocl }) => pocl !== undefined && pocl <= 3);
    if (!broken) await driver.call(...query, 0, 0, count);
    const codes = new Uint32Array(2 * count[0]!);
    if (codes.length > 0) await driver.call(...query, count[0]!, codes);

    const formats: ImageFormat[] = [];
    for (let at = 0; at < codes.length; at += 2) {
      const order = keysOf(CHANNEL_ORDERS).find((name) => CHANNEL_ORDERS[name].code === codes[at]);
      const channel = keysOf(CHANNEL_TYPES).find((name) => CHANNEL_TYPES[name].code === codes[at + 1]);
      if (order && channel) formats.push({ order, type: channel });
    }
    this.#formats.set(type, formats);
  }
}
