// What the tuner keeps of a winner, and how it is found again.
import { type BuildOptions, type Device, type Extents, readSource, SCALAR_ARRAYS } from '@sdk/core';
import { openTuningStore, type TuningKey, type TuningStore } from '@sdk/tuning';
import type { Job } from '../job.js';
import { findIncludes } from '../source/includes.js';
import type { Candidate } from './space.js';

export interface TunedSettings extends Candidate {
  readonly global: readonly number[];
  /** By parameter index: the bytes of each `__local` argument. */
  readonly localMemory: Readonly<Record<number, number>>;
}

export interface TunedKernel {
  readonly source: string | URL;
  readonly kernel: string;
  /** Without the macros that are tuned. */
  readonly build?: BuildOptions;
}

/** Any change to the source, a file that it includes or its build options makes another key. Moving the files does not. */
export async function keyOf(
  device: Device,
  { source, kernel, build = {} }: TunedKernel,
  size: Extents,
): Promise<TuningKey> {
  const unit = await readSource(source, build);
  const texts = [...findIncludes(unit).files.values()].map(({ text }) => text.replaceAll('\r\n', '\n'));
  return { kernel, revision: JSON.stringify([texts, unit.defines, unit.flags]), device, size: [size].flat() };
}

/** The stored winner for a kernel on a device. `global` is the range of the search's first candidate. */
export async function findTuned(
  device: Device,
  launch: TunedKernel & { readonly global: Extents },
  store: TuningStore = openTuningStore(),
): Promise<TunedSettings | undefined> {
  return (await store.get<TunedSettings>(await keyOf(device, launch, launch.global)))?.settings;
}

/** Later definitions would clash with earlier ones, so a tuned macro replaces any `-D` flag of its name. */
export function withDefines(build: BuildOptions = {}, defines: Candidate['defines']): BuildOptions {
  const isTuned = (flag: string) => Object.hasOwn(defines, /^-D\s*(\w+)(=\S*)?$/.exec(flag)?.[1] ?? '');
  return {
    ...build,
    defines: { ...build.defines, ...defines },
    options: build.options?.filter((flag) => !isTuned(flag)),
  };
}

export function applyTuned<T extends Job>(job: T, { defines, global, local, localMemory }: TunedSettings): T {
  const args = job.args.map((argument, index) => {
    if (typeof argument !== 'object' || argument === null || !('local' in argument)) return argument;
    return { ...argument, length: localMemory[index]! / SCALAR_ARRAYS[argument.local].BYTES_PER_ELEMENT };
  });
  return { ...job, build: withDefines(job.build, defines), global, local, args };
}
