import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import {
  type BuildOptions,
  ComputeError,
  type Extents,
  type ImageFormat,
  type ScalarName,
  type TypedArray,
  type Value,
} from '@sdk/core';

/** One launch with all that it needs, which can be run on any device. */
export interface Job {
  readonly kernel: string;
  /** OpenCL C text, or the URL of a `.cl` file. */
  readonly source: string | URL;
  readonly build?: BuildOptions;
  readonly global: Extents;
  readonly local?: Extents;
  readonly offset?: Extents;
  /** The relative error within which outputs agree. By default they must be equal. */
  readonly tolerance?: number;
  readonly args: readonly JobArgument[];
}

export type JobArgument =
  | number
  | bigint
  | readonly number[]
  | null
  /** Any by-value argument, such as a struct. */
  | { readonly value: Value }
  | { readonly local: ScalarName; readonly length: number }
  | BufferArgument
  | ImageArgument;

/** A two-dimensional image for the kernel to read, filled as a buffer of its channels would be. */
export interface ImageArgument {
  readonly image: ImageFormat;
  readonly width: number;
  readonly height: number;
  readonly fill?: BufferArgument['fill'];
}

export interface BufferArgument {
  readonly buffer: ScalarName;
  readonly length: number;
  /** `random` is seeded: floats in [0, 1), and integers over their whole range. By default `zero`. */
  readonly fill?: 'zero' | 'random' | TypedArray;
  /** It is read back, and compared between devices. */
  readonly output?: boolean;
}

export function isBufferArgument(argument: JobArgument): argument is BufferArgument {
  return typeof argument === 'object' && argument !== null && 'buffer' in argument && 'length' in argument;
}

/** Reads a JSON array of jobs. A job's source is the file that its `source` names, or `<kernel>.cl`, beside it. */
export async function loadJobs(file: string | URL): Promise<Job[]> {
  const url = file instanceof URL ? file : pathToFileURL(file);
  const refuse = (problem: string, cause?: unknown) =>
    new ComputeError('INVALID_ARGUMENT', `Cannot load jobs from ${file}: ${problem}`, { cause });
  let entries: unknown;
  try {
    entries = JSON.parse(new TextDecoder().decode(await readFile(url)));
  } catch (cause) {
    throw refuse((cause as Error).message, cause);
  }
  if (!Array.isArray(entries)) throw refuse('it must hold an array of jobs.');
  return entries.map((entry: Job, index) => {
    if (typeof entry?.kernel !== 'string' || entry.global === undefined || !Array.isArray(entry.args)) {
      throw refuse(`job ${index} must have a "kernel" name, a "global" range and an array of "args".`);
    }
    const stray = Object.keys(entry).find((key) => !JOB_KEYS.includes(key));
    if (stray) throw refuse(`job ${index} has the unknown key "${stray}". A job's keys are ${JOB_KEYS.join(', ')}.`);
    const path = String(entry.source ?? `${entry.kernel}.cl`).replace(/[%#?]/g, encodeURIComponent);
    return { ...entry, source: new URL(path, url) };
  });
}

const JOB_KEYS = ['kernel', 'source', 'build', 'global', 'local', 'offset', 'tolerance', 'args'];
