// The jobs of a command that takes either a `.cl` file with arguments or a file of jobs.
import type { Device } from '@sdk/core';
import { applyTuned, findTuned, type Job, loadJobs } from '@sdk/tools';
import { usage } from '../usage.js';
import { type LaunchOptions, readJob } from './job.js';

const LAUNCH_KEYS = ['global', 'local', 'offset', 'define', 'include', 'buildOption', 'output'] as const;

export const isJobFile = (file: string) => /\.json$/i.test(file);

export async function listedJobs(
  file: string,
  words: string[],
  options: Partial<Record<(typeof LAUNCH_KEYS)[number], unknown>> & { kernel?: string },
): Promise<Job[]> {
  if (words.length > 0 || LAUNCH_KEYS.some((key) => options[key])) {
    throw usage('A file of jobs has its own arguments, ranges and build options. Give those only with a .cl file.');
  }
  const all = await loadJobs(file);
  const jobs = all.filter((job) => job.kernel === (options.kernel ?? job.kernel));
  if (jobs.length > 0) return jobs;
  throw usage(`${file} has no such job. It has ${all.map((job) => job.kernel).join(', ') || 'none'}.`);
}

export async function readJobs(device: Device, file: string, words: string[], options: LaunchOptions): Promise<Job[]> {
  return isJobFile(file) ? listedJobs(file, words, options) : [await readJob(device, file, words, options, undefined)];
}

export async function withTuning<T extends Job>(device: Device, job: T): Promise<T> {
  const settings = await findTuned(device, job);
  if (settings) return applyTuned(job, settings);
  throw usage(
    `${job.kernel} has not been tuned on ${device.id} for the range [${job.global}], with this source and these -D options. Run clsdk tune.`,
  );
}
