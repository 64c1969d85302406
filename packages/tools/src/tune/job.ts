import { type Device, local, SCALAR_ARRAYS } from '@sdk/core';
import { fillJob } from '../fills.js';
import { isBufferArgument, type Job, type JobArgument } from '../job.js';
import { createArgument, inContext } from '../run.js';
import type { Candidate } from './space.js';
import { type TuneOptions, type TuneResult, tune } from './tune.js';

export interface TuneJobOptions extends Partial<Omit<TuneOptions, 'source' | 'kernel' | 'build' | 'args' | 'offset'>> {
  readonly seed?: number;
  /** By parameter index: the length of a `__local` argument for each candidate, in place of the job's. */
  readonly localLengths?: Readonly<Record<number, (candidate: Candidate) => number>>;
}

/** Tunes a job in a context of its own. A job's own local size is the only one tried, unless `locals` says otherwise. */
export function tuneJob(
  device: Device,
  job: Job,
  { seed, localLengths = {}, ...options }: TuneJobOptions = {},
): Promise<TuneResult> {
  return inContext(device, (context) => {
    const queue = context.createQueue();
    const create = (argument: JobArgument, index: number) => {
      const lengthFor = localLengths[index];
      if (lengthFor && typeof argument === 'object' && argument && 'local' in argument)
        return (candidate: Candidate) => local(SCALAR_ARRAYS[argument.local], lengthFor(candidate));
      return isBufferArgument(argument) && typeof argument.fill === 'object'
        ? context.createBuffer(argument.fill)
        : createArgument(context, argument);
    };
    const { source, kernel, build, offset } = job;
    return tune(queue, {
      ...options,
      ...{ source, kernel, build, offset, args: fillJob(job, seed).args.map(create) },
      global: options.global ?? job.global,
      locals: options.locals ?? (job.local === undefined ? undefined : [job.local]),
      tolerance: options.tolerance ?? job.tolerance,
    });
  });
}
