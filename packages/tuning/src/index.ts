// The settings that ran fastest, by kernel, device and size.
import { ComputeError, type Device } from '@sdk/core';
import { openShelf } from '#host';

export interface TuningKey {
  /** Any name for what was tuned, such as `blur` or `@sdk/blas/gemm/float`. */
  readonly kernel: string;
  /** Text that changes whenever old settings would no longer hold, such as the source. Only its hash is kept. */
  readonly revision?: string;
  readonly device: Device;
  /** The size of the problem: a range, or a library's own numbers such as `[m, n, k]`. */
  readonly size: readonly number[];
}

export interface Tuning<Settings> {
  /** Anything that JSON holds. */
  readonly settings: Settings;
  readonly milliseconds: number;
}

export interface StoredTuning<Settings> extends Tuning<Settings> {
  readonly size: readonly number[];
}

/** Reading never fails: an entry that is damaged, out of reach or of an unknown format is absent. */
export interface TuningStore {
  /** A folder, or in a browser the name of an IndexedDB database. */
  readonly location: string;
  get<Settings>(key: TuningKey): Promise<StoredTuning<Settings> | undefined>;
  /** The entry whose size is closest, by ratio. Its settings may not suit this size, so check them. */
  nearest<Settings>(key: TuningKey): Promise<StoredTuning<Settings> | undefined>;
  set<Settings>(key: TuningKey, tuning: Tuning<Settings>): Promise<void>;
  delete(key: TuningKey): Promise<void>;
}

/** It is part of each entry's name too, so releases of different formats never overwrite each other's. */
const FORMAT = 1;
const NAME = new RegExp(`^v${FORMAT}-(\\d+(?:x\\d+)*)$`);
const MOST_DIMENSIONS = 8;

const nameOf = (size: readonly number[]) => `v${FORMAT}-${size.join('x')}`;
const absent = () => undefined;

/** The default location is `CLSDK_TUNING_DIR`, or else the user's data folder. */
export function openTuningStore(location?: string): TuningStore {
  const shelf = openShelf(location);

  async function read<Settings>(group: string, size: readonly number[]): Promise<StoredTuning<Settings> | undefined> {
    const entry = await shelf
      .read(group, nameOf(size))
      .then((text) => JSON.parse(text!.replace(/^\uFEFF/, '')))
      .catch(absent);
    if (entry?.format !== FORMAT || entry.settings === undefined || typeof entry.milliseconds !== 'number')
      return undefined;
    return { settings: entry.settings, milliseconds: entry.milliseconds, size };
  }

  async function change(key: TuningKey, action: (group: string, name: string) => Promise<void>): Promise<void> {
    await action(await groupOf(key), nameOf(key.size)).catch((cause: Error) => {
      const message = `Cannot write to the tuning store at ${shelf.location}: ${cause.message}`;
      throw new ComputeError('INVALID_ARGUMENT', message, { cause });
    });
  }

  return {
    location: shelf.location,
    get: async (key) => read(await groupOf(key), key.size),
    async nearest<Settings>(key: TuningKey) {
      const group = await groupOf(key);
      const names = (await shelf.list(group).catch(absent)) ?? [];
      const sizes = names.map((name) => NAME.exec(name)?.[1]?.split('x').map(Number) ?? []);
      const distance = (size: number[]) =>
        Math.hypot(...size.map((one, at) => Math.log((one + 1) / (key.size[at]! + 1))));
      for (const size of sizes
        .filter(({ length }) => length === key.size.length)
        .sort((a, b) => distance(a) - distance(b))) {
        const found = await read<Settings>(group, size);
        if (found) return found;
      }
      return undefined;
    },
    set: (key, { settings, milliseconds }) =>
      change(key, async (group, name) => {
        if (settings === undefined || !Number.isFinite(milliseconds))
          throw new Error('it needs settings and milliseconds');
        const entry = {
          format: FORMAT,
          kernel: key.kernel,
          device: key.device.name,
          size: key.size,
          settings,
          milliseconds,
        };
        await shelf.write(group, name, `${JSON.stringify(entry, null, 2)}\n`);
      }),
    delete: (key) => change(key, shelf.remove),
  };
}

async function groupOf({ kernel, revision = '', device, size }: TuningKey): Promise<string> {
  const counts = Array.isArray(size) && size.every((one) => Number.isSafeInteger(one) && one >= 0);
  if (typeof kernel !== 'string' || !device?.limits || !counts || size.length < 1 || size.length > MOST_DIMENSIONS) {
    const message = `A tuning key has a kernel's name, a device, and a size of 1 to ${MOST_DIMENSIONS} whole numbers.`;
    throw new ComputeError('INVALID_ARGUMENT', message);
  }
  const { backend, vendor, name, driverVersion, limits } = device;
  const identity = JSON.stringify([kernel, revision, backend, vendor, name, driverVersion, limits.computeUnits]);
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(identity)), 0, 16);
  const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return `${kernel.replace(/\W+/g, '_').slice(0, 64)}-${hash}`;
}
