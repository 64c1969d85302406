// Writes the module of a `.cl` file, once or whenever it changes.
import { unwatchFile, watchFile } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { type BuildOptions, ComputeError, readSource } from '@sdk/core';
import { findIncludes, readText } from '../source/includes.js';
import { BANNER, generateTypes } from './generate.js';

export interface TypesOptions {
  /** By default the source's path with `.ts` added. */
  readonly output?: string;
  readonly build?: BuildOptions;
}

export interface WrittenTypes {
  readonly output: string;
  /** A module that is up to date is left alone, so that other watchers stay asleep. */
  readonly changed: boolean;
}

export async function writeTypes(
  file: string,
  { output = `${file}.ts`, build }: TypesOptions = {},
): Promise<WrittenTypes> {
  const text = await generateTypes(pathToFileURL(file), build);
  const before = readText(output);
  const refuse = (problem: string, cause?: unknown) =>
    new ComputeError('INVALID_ARGUMENT', `Cannot write ${output}: ${problem}`, { cause });
  if (before && !before.includes(BANNER))
    throw refuse('clsdk types did not make the file that is there. Remove it, or choose another.');
  const changed = before?.replaceAll('\r\n', '\n') !== text;
  if (changed) await writeFile(output, text).catch((cause: Error) => Promise.reject(refuse(cause.message, cause)));
  return { output, changed };
}

export interface WatchOptions extends TypesOptions {
  /** After each attempt. A failure leaves the last good module in place. */
  readonly onResult?: (result: WrittenTypes | ComputeError) => void;
  /** Ends the watch. */
  readonly signal?: AbortSignal;
}

/** Milliseconds between looks. Polling also sees files that an editor replaces, and those that do not exist yet. */
const INTERVAL = 100;

/** Writes the module now, and again whenever the file or one that it includes changes. It resolves once aborted. */
export async function watchTypes(file: string, { onResult, signal, ...options }: WatchOptions = {}): Promise<void> {
  let watched = new Set<string>();
  let stale = true;
  const onChange = () => {
    stale = true;
  };
  const watch = (paths: Set<string>) => {
    for (const path of watched) if (!paths.has(path)) unwatchFile(path, onChange);
    for (const path of paths) if (!watched.has(path)) watchFile(path, { interval: INTERVAL }, onChange);
    watched = paths;
  };
  try {
    for (; !signal?.aborted; await sleep(INTERVAL)) {
      if (!stale) continue;
      stale = false;
      const unit = await readSource(pathToFileURL(file), options.build ?? {}).catch(() => undefined);
      watch(new Set([resolve(file), ...(unit ? findIncludes(unit).sought : [])]));
      const result = await writeTypes(file, options).catch((error: ComputeError) => error);
      onResult?.(result);
    }
  } finally {
    watch(new Set());
  }
}
