import {
  type Argument,
  ComputeError,
  type Context,
  createContext,
  type Device,
  type DeviceBuffer,
  local,
  SCALAR_ARRAYS,
  type ScalarName,
  type TypedArray,
} from '@sdk/core';
import { fillJob } from './fills.js';
import { isBufferArgument, type Job, type JobArgument } from './job.js';
import { median } from './statistics.js';

export interface RunOptions {
  /** Timed runs, by default 5. */
  readonly runs?: number;
  /** Untimed runs before them, by default 1. */
  readonly warmups?: number;
  /** Launches in each run, by default 1. Many hide the cost of waiting for a fast device. The time is for one. */
  readonly launches?: number;
  readonly seed?: number;
}

export interface Output {
  /** The parameter's name and place. */
  readonly name: string;
  readonly index: number;
  readonly scalar: ScalarName;
  readonly data: TypedArray;
}

/** Milliseconds on the host's clock, from each call to the end of its commands. */
export interface Times {
  readonly build: number;
  /** The very first launch, in which some backends finish compiling. */
  readonly firstLaunch: number;
  /** These three are medians over the timed runs. */
  readonly write: number;
  readonly kernel: number;
  readonly read: number;
}

export interface JobResult {
  readonly device: Device;
  readonly outputs: readonly Output[];
  readonly times: Times;
}

/** Builds and runs a job in a context of its own. Every run starts from the same contents in every buffer. */
export async function runJob(device: Device, job: Job, options: RunOptions = {}): Promise<JobResult> {
  const filled = fillJob(job, options.seed);
  return { device, ...(await inContext(device, (context) => measure(context, filled, options))) };
}

export async function inContext<T>(device: Device, action: (context: Context) => Promise<T>): Promise<T> {
  const context = await createContext(device);
  try {
    return await action(context);
  } finally {
    await context.dispose();
  }
}

/** Runs one phase of a job, for a caller who wants to mark it. */
type Phase = <T>(name: 'build' | 'warm up' | 'run', action: () => Promise<T>) => Promise<T>;

/** `job` is filled. */
export async function measure(context: Context, job: Job, options: RunOptions, phase: Phase = (_, action) => action()) {
  const { runs = 5, warmups = 1, launches = 1 } = options;
  if (!Number.isInteger(runs) || runs < 1 || !Number.isInteger(warmups) || warmups < 0) {
    throw new ComputeError(
      'INVALID_ARGUMENT',
      `A job needs 1 or more runs and 0 or more warm-ups, not ${runs} and ${warmups}.`,
    );
  }
  if (!Number.isInteger(launches) || launches < 1)
    throw new ComputeError('INVALID_ARGUMENT', `A run needs 1 or more launches, not ${launches}.`);
  const queue = context.createQueue();
  const started = performance.now();
  const kernel = (await phase('build', () => context.buildProgram(job.source, job.build))).kernel(job.kernel);
  const build = performance.now() - started;

  const args = job.args.map((argument) => createArgument(context, argument));
  const buffers = job.args.flatMap((argument, index) =>
    isBufferArgument(argument) ? [{ ...argument, index, memory: args[index] as DeviceBuffer }] : [],
  );
  const outputs = buffers
    .filter(({ output }) => output)
    .map(({ index, buffer: scalar, length }) => {
      return { name: kernel.params[index]?.name ?? '', index, scalar, data: new SCALAR_ARRAYS[scalar](length) };
    });

  const time = async (enqueue: () => void) => {
    const start = performance.now();
    enqueue();
    await queue.finish();
    return performance.now() - start;
  };
  const launchAll = () => {
    for (let count = 0; count < launches; count++)
      queue.launch(kernel, args, { global: job.global, local: job.local, offset: job.offset });
  };
  const samples: { write: number; kernel: number; read: number }[] = [];
  const runOnce = async () => {
    for (const { memory, fill } of buffers) if (typeof fill !== 'object') queue.fill(memory.as(Uint8Array), 0);
    await queue.finish();
    samples.push({
      write: await time(() => {
        for (const { memory, fill } of buffers) if (typeof fill === 'object') queue.write(memory, fill);
      }),
      kernel: (await time(launchAll)) / launches,
      read: await time(() => {
        for (const { index, data } of outputs) queue.read(args[index] as DeviceBuffer, { into: data });
      }),
    });
  };
  for (let run = 0; run < warmups + runs; run++) await phase(run < warmups ? 'warm up' : 'run', runOnce);
  for (const { memory } of buffers) memory.dispose();
  const typical = (step: 'write' | 'kernel' | 'read') => median(samples.slice(warmups).map((sample) => sample[step]));
  const firstLaunch = samples[0]!.kernel * launches;
  return {
    outputs,
    times: { build, firstLaunch, write: typical('write'), kernel: typical('kernel'), read: typical('read') },
  };
}

export function createArgument(context: Context, argument: JobArgument): Argument {
  if (typeof argument !== 'object' || argument === null) return argument;
  if (isBufferArgument(argument)) return context.createBuffer(SCALAR_ARRAYS[argument.buffer], argument.length);
  if ('image' in argument) {
    const { image: format, width, height, fill } = argument;
    return context.createImage({ format, width, height, data: typeof fill === 'object' ? fill : undefined });
  }
  if ('local' in argument) return local(SCALAR_ARRAYS[argument.local], argument.length);
  return 'value' in argument ? argument.value : argument;
}
