// One file for each entry, so writers of different entries never meet, and a rename settles those of the same one.
import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import type { Shelf } from './shelf.js';

const PARTIAL = /\.[0-9a-f-]{36}\.partial$/;

/** A partial file of this age, in milliseconds, has lost its writer. */
const ABANDONED = 3_600_000;

export function openShelf(given: string | undefined): Shelf {
  const location = resolve(
    given ?? (process.env.CLSDK_TUNING_DIR || join(envPaths('clsdk', { suffix: '' }).data, 'tuning')),
  );
  const pathOf = (group: string, name: string) => join(location, group, `${name}.json`);
  return {
    location,
    async list(group) {
      const files = await readdir(join(location, group));
      return files.filter((file) => file.endsWith('.json')).map((file) => file.slice(0, -'.json'.length));
    },
    read: (group, name) => readFile(pathOf(group, name), 'utf8'),
    async write(group, name, text) {
      const partial = `${pathOf(group, name)}.${randomUUID()}.partial`;
      await mkdir(join(location, group), { recursive: true });
      await sweep(join(location, group));
      await writeFile(partial, text, { flush: true });
      await rename(partial, pathOf(group, name));
    },
    remove: (group, name) => rm(pathOf(group, name), { force: true }),
  };
}

async function sweep(folder: string): Promise<void> {
  for (const file of await readdir(folder)) {
    // Its writer may rename it at any moment.
    const found = PARTIAL.test(file) && (await stat(join(folder, file)).catch(() => undefined));
    if (found && Date.now() - found.mtimeMs > ABANDONED) await rm(join(folder, file), { force: true });
  }
}
