import { inspect } from 'node:util';
import { type Parameter, unpackStructs } from '@sdk/core';
import { type Output, runJob, valuesOf, writeNpy } from '@sdk/tools';
import type { ShapedBuffer } from '../arguments/buffers.js';
import { type LaunchOptions, readJob } from '../arguments/job.js';
import { withTuning } from '../arguments/jobs.js';
import { type BackendOptions, chooseDevice, describeDevice, loadBackends } from '../backends.js';
import { milliseconds, shortestFloat } from '../output/format.js';
import type { Report } from '../output/report.js';

interface RunOptions extends LaunchOptions, BackendOptions {
  readonly device?: string;
  readonly output?: string[];
  readonly tuned?: boolean;
}

/** How many elements of a buffer the terminal shows. */
const SHOWN = 100;

export async function run(file: string, words: string[], options: RunOptions): Promise<Report> {
  const device = await chooseDevice(await loadBackends(options), options.device);
  const targets = options.output?.map((output) => output.split(/=(.*)/s) as [name: string, path?: string]);
  const names = targets?.map(([name]) => name);
  const given = await readJob(device, file, words, options, names);
  const job = options.tuned ? await withTuning(device, given) : given;
  if (job.log) console.error(job.log);
  const { outputs, times } = await runJob(device, job, { runs: 1, warmups: 0, seed: options.seed });

  const results = outputs.flatMap((output) => {
    const { shape } = job.args[output.index] as ShapedBuffer;
    const paths = targets?.filter(([name]) => name === output.name).map(([, path]) => path) ?? [undefined];
    return paths.map((path) => ({ ...output, shape, path, parameter: job.params[output.index]! }));
  });
  for (const result of results) if (result.path !== undefined) await writeNpy(result.path, result);

  return {
    ok: true,
    get data() {
      const described = results.map(({ name, scalar, shape, path, parameter, ...output }) => {
        const contents = path === undefined ? { values: elements({ ...output, scalar }, parameter) } : { file: path };
        return { name, type: scalar, shape, ...contents };
      });
      return { device: describeDevice(device), kernel: job.kernel, times, outputs: described };
    },
    text() {
      const lines = results.map(({ name, shape, path, parameter, ...output }) => {
        const heading = `${name}: ${output.scalar}[${shape.join(', ')}]`;
        if (path !== undefined) return `${heading} saved to ${path}`;
        const shown = elements(output, parameter, SHOWN + 1);
        const more = shown.length > SHOWN ? `\n(the first ${SHOWN}: save them all with --output ${name}=FILE.npy)` : '';
        return `${heading} = ${inspect(shown.slice(0, SHOWN), { depth: null, breakLength: 100 })}${more}`;
      });
      return [`${job.kernel} on ${device.id} (${device.name}): ${milliseconds(times.kernel)} ms`, ...lines].join('\n');
    },
  };
}

/** Up to `limit` of a buffer's numbers, or of its structs. */
function elements(output: Pick<Output, 'scalar' | 'data'>, parameter: Parameter, limit = Infinity): unknown[] {
  const { scalar, data } = output;
  if (parameter.kind === 'pointer' && 'fields' in parameter.pointee) {
    const { size } = parameter.pointee;
    const count = Math.min(Math.floor(data.byteLength / size), limit);
    return unpackStructs(parameter, new DataView(data.buffer, data.byteOffset, count * size));
  }
  const values = valuesOf({ scalar, data: data.subarray(0, limit) });
  return Array.from(values, (value) => (scalar === 'float' ? shortestFloat(value as number) : value));
}
