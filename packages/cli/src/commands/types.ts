import { ComputeError } from '@sdk/core';
import { type WrittenTypes, watchTypes, writeTypes } from '@sdk/tools';
import { buildOptionsOf, type SourceOptions } from '../arguments/job.js';
import type { Report } from '../output/report.js';
import { usage } from '../usage.js';

interface TypesOptions extends SourceOptions {
  readonly output?: string;
  readonly watch?: boolean;
  readonly json?: boolean;
}

const describe = ({ output, changed }: WrittenTypes) => (changed ? `Wrote ${output}.` : `${output} is up to date.`);

export async function types(files: string[], options: TypesOptions): Promise<Report> {
  if (options.output && files.length > 1) throw usage('--output names one module, so give one .cl file with it.');
  if (options.watch && options.json) throw usage('--watch never ends, so it has no one value for --json.');
  const settings = { output: options.output, build: buildOptionsOf(options) };
  if (options.watch) {
    const onResult = (result: WrittenTypes | ComputeError) =>
      result instanceof ComputeError
        ? console.error(`clsdk: ${result.code}: ${result.message}`)
        : console.log(describe(result));
    await Promise.all(files.map((file) => watchTypes(file, { ...settings, onResult })));
  }
  const modules: WrittenTypes[] = [];
  for (const file of files) modules.push(await writeTypes(file, settings));
  return { ok: true, data: { modules }, text: () => modules.map(describe).join('\n') };
}
