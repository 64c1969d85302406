import { writeFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { usage } from '../usage.js';

export async function save(path: string, text: string): Promise<void> {
  await writeFile(path, text).catch((cause: Error) =>
    Promise.reject(usage(`Cannot write ${path}: ${cause.message}.`, cause)),
  );
}

/** The same with its file named from the working folder, if it lies within. */
export function nearby<T extends { readonly file: string }>(place: T): T {
  const file = relative('', place.file);
  return file.startsWith('..') ? place : { ...place, file };
}
