import type { BuildOptions, Context, Device, Program, Queue } from '@sdk/core';
import { openTuningStore, type TuningKey } from '@sdk/tuning';
import { perContext, remember } from './memo.js';

export type Defines = NonNullable<BuildOptions['defines']>;

export interface Library<File extends string> {
  /** Builds a file once for each context, `defines` and `generated`. It may include the library's files and those. */
  program(queue: Queue, file: File, defines?: Defines, generated?: Record<string, string>): Promise<Program>;
  /**
   * The stored settings nearest to `size`, over `defaults`. They may have been tuned at another size or edited, so they
   * count only if `suits` passes them. The store is read once for each context and power of two in size.
   */
  tuned<Settings extends object>(
    queue: Queue,
    routine: string,
    size: readonly number[],
    defaults: Settings,
    suits: (settings: Settings) => boolean,
  ): Promise<Settings>;
  /** Where a tuner stores what `tuned` reads. A change to any of the library's files retires old entries. */
  tuningKey(device: Device, routine: string, size: readonly number[]): TuningKey;
}

/** `files` holds the text of each `.cl` and `.h` file by its name. */
export function defineLibrary<File extends string>(name: string, files: Readonly<Record<File, string>>): Library<File> {
  const programs = perContext(() => new Map<string, Promise<Program>>());
  const tunings = perContext(() => new Map<string, Promise<object | undefined>>());

  const build = (context: Context, file: File, defines: Defines, generated?: Record<string, string>) =>
    context.buildProgram(`#line 1 "${file}"\n${files[file]}`, { defines, headers: { ...files, ...generated } });

  const tuningKey = (device: Device, routine: string, size: readonly number[]) => ({
    kernel: `${name}/${routine}`,
    revision: Object.values(files).join(),
    device,
    size,
  });

  return {
    tuningKey,
    program({ context }, file, defines = {}, generated) {
      let key: string = file;
      for (const macro in defines) key += `\n${macro}=${defines[macro]}`;
      for (const header in generated) key += `\0${header}\0${generated[header]}`;
      return remember(programs(context), key, () => build(context, file, defines, generated));
    },
    async tuned({ context, device }, routine, size, defaults, suits) {
      const key = `${device.id} ${routine} ${size.map((extent) => Math.round(Math.log2(extent)))}`;
      const stored = await remember(tunings(context), key, async () => {
        return (await openTuningStore().nearest<object>(tuningKey(device, routine, size)))?.settings;
      });
      const settings = stored && { ...defaults, ...stored };
      return settings && suits(settings) ? settings : defaults;
    },
  };
}
