// Built programs on disk, shared between processes without locks. The cache only ever saves time: whatever goes wrong
// with it is a miss.
import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { FORMAT, pack, type StoredProgram, sha256, unpack } from './binary.js';
import type { Recipe } from './compile.js';

/** Entries, and the partial files of writers that died. Nothing else in the folder is ours to delete. */
const OUR_FILES = /^[0-9a-f]{64}\.bin(\.[0-9a-f-]{36})?$/;

/** Each write looks at every entry. */
const MAX_ENTRIES = 2048;

const ignore = () => undefined;

export class BinaryCache {
  readonly #folder: string;
  readonly #maxSize: number;

  constructor(root = process.env.CLSDK_CACHE_DIR || envPaths('clsdk', { suffix: '' }).cache, maxSize = 256 * 2 ** 20) {
    this.#folder = resolve(root, `opencl-${FORMAT}`);
    this.#maxSize = maxSize;
  }

  async read(recipe: Recipe, devices: readonly string[]): Promise<StoredProgram | undefined> {
    const path = await this.#path(recipe, devices);
    const stored = await readFile(path).then(unpack).catch(ignore);
    if (stored) await utimes(path, new Date(), new Date()).catch(ignore);
    return stored;
  }

  async write(stored: StoredProgram): Promise<void> {
    const path = await this.#path(stored.recipe, stored.devices);
    const partial = `${path}.${randomUUID()}`;
    try {
      // Entries hold the user's source, and code that will be run.
      await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      await writeFile(partial, await pack(stored));
      await rename(partial, path);
      await this.#trim();
    } catch {
      await rm(partial, { force: true }).catch(ignore);
    }
  }

  async #path(recipe: Recipe, devices: readonly string[]): Promise<string> {
    const key = await sha256(Buffer.from(JSON.stringify([recipe, devices])));
    return join(this.#folder, `${key.toString('hex')}.bin`);
  }

  /** The entries used longest ago go first. */
  async #trim(): Promise<void> {
    const entries: { path: string; size: number; used: number }[] = [];
    for (const name of await readdir(this.#folder)) {
      const path = join(this.#folder, name);
      const found = OUR_FILES.test(name) ? await stat(path).catch(ignore) : undefined;
      if (found) entries.push({ path, size: found.size, used: found.mtimeMs });
    }
    let total = 0;
    for (const [rank, { path, size }] of entries.sort((a, b) => b.used - a.used).entries()) {
      total += size;
      if (total > this.#maxSize || rank >= MAX_ENTRIES) await rm(path, { force: true });
    }
  }
}
