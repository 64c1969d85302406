import { ComputeError, type Device, probeBackends } from '@sdk/core';
import { type Comparison, compare as compareJob, comparisonPage, type DeviceComparison, type Job } from '@sdk/tools';
import { type LaunchOptions, readJob } from '../arguments/job.js';
import { isJobFile, listedJobs } from '../arguments/jobs.js';
import { type BackendOptions, chooseDevices, describeDevice, loadBackends } from '../backends.js';
import { save } from '../output/files.js';
import { indent, milliseconds, table } from '../output/format.js';
import { describeError, progress, type Report } from '../output/report.js';
import { usage } from '../usage.js';

interface CompareOptions extends LaunchOptions, BackendOptions {
  readonly device?: string[];
  readonly output?: string[];
  readonly tolerance?: number;
  readonly runs: number;
  readonly html?: string;
  /** `false`, or what the ids of the page's conformance cases contain. */
  readonly conformance?: string | false;
}

export async function compare(file: string, words: string[], options: CompareOptions): Promise<Report> {
  const { html, runs, seed } = options;
  if (options.conformance !== undefined && !html)
    throw usage('The conformance matrix is for the page. Add --html FILE.');
  const backends = await loadBackends(options);
  const devices = await chooseDevices(backends, options.device);
  const jobs = isJobFile(file)
    ? await listedJobs(file, words, options)
    : [{ ...(await commandLineJob(devices, file, words, options)), tolerance: 1e-5 }];
  const comparisons: Comparison[] = [];
  try {
    for (const job of jobs) {
      progress(`Running ${job.kernel} (${comparisons.length + 1} of ${jobs.length})`);
      const tolerance = options.tolerance ?? job.tolerance;
      comparisons.push(await compareJob(devices, { ...job, tolerance }, { runs, seed, maps: Boolean(html) }));
    }
  } finally {
    progress('');
  }
  if (html) {
    // Written twice, so that a bad path shows before the slow suite, and a driver that crashes in it loses no chart.
    await save(html, await comparisonPage({ comparisons }));
    if (options.conformance !== false) {
      const conformance = await (await import('./conformance.js')).runSuite(devices, { filter: options.conformance });
      await save(html, await comparisonPage({ comparisons, conformance }));
    }
  }
  const reports = options.device ? [] : await probeBackends(backends);
  const absent = reports.flatMap(({ backend, error }) => (error ? [`${backend}: no device. ${error.message}`] : []));
  const agree = comparisons.every((comparison) => comparison.agree);
  return {
    ok: agree,
    data: { agree, devices: devices.map(describeDevice), comparisons: comparisons.map(toData), html },
    text: () => [toText(devices, comparisons), ...absent, ...(html ? [`The page is in ${html}.`] : [])].join('\n'),
  };
}

/** Takes the signature from the first device that builds the kernel: one that does not is a difference to report. */
async function commandLineJob(devices: Device[], file: string, words: string[], options: CompareOptions): Promise<Job> {
  const errors: ComputeError[] = [];
  for (const device of devices) {
    try {
      return await readJob(device, file, words, options, options.output);
    } catch (error) {
      if (!(error instanceof ComputeError) || error.code === 'INVALID_ARGUMENT') throw error;
      errors.push(error);
    }
  }
  throw errors[0];
}

function toData({ reference, source, results, ...comparison }: Comparison) {
  return {
    ...comparison,
    reference: reference?.id,
    results: results.map((result) => ({
      ...result,
      device: result.device.id,
      differences: result.error ? undefined : result.differences.map(({ map, ...difference }) => difference),
      error: result.error && describeError(result.error),
    })),
  };
}

function toText(devices: Device[], comparisons: Comparison[]): string {
  const heading = ['kernel', 'device', 'build', 'write', 'kernel', 'read', 'speed', 'result', 'error', 'largest'];
  const rows = comparisons.flatMap((comparison) =>
    comparison.results.map((result, index) => [index ? '' : comparison.kernel, ...toCells(result, comparison)]),
  );
  const errors = comparisons.flatMap(({ kernel, results }) =>
    results.flatMap(({ device, error }) => (error ? [`${kernel} on ${device.id}:\n${indent(error.message)}\n`] : [])),
  );
  const explanations = comparisons.flatMap(({ kernel, results }) =>
    results.flatMap((result) =>
      (result.error ? [] : result.differences).flatMap(({ name, explanation }) =>
        explanation ? [`${name} of ${kernel} on ${result.device.id}:\n${indent(explanation)}\n`] : [],
      ),
    ),
  );
  const failed = comparisons.filter((comparison) => !comparison.agree).map((comparison) => comparison.kernel);
  const verdict = devices.length > 1 ? 'The devices agree.' : 'There is one device, so there was nothing to compare.';
  return [
    `${table(devices.map((device) => [device.id, device.name]))}\n`,
    table([heading, ...rows], [2, 3, 4, 5, 6]),
    "Times are in ms. Speed is the reference's kernel time over the device's, and error is ‖a − b‖ / ‖b‖.\n",
    ...errors,
    ...explanations,
    failed.length > 0 ? `Failed: ${failed.join(', ')}.` : verdict,
  ].join('\n');
}

function toCells(result: DeviceComparison, { results, tolerance }: Comparison): string[] {
  if (result.error) return [result.device.id, '', '', '', '', '', result.error.code];
  const reference = results.find((other) => !other.error) as typeof result;
  const { build, write, kernel, read } = result.times;
  const speed = `${(reference.times.kernel / kernel).toFixed(2)}x`;
  const cells = [result.device.id, ...[build, write, kernel, read].map(milliseconds), speed];
  if (result === reference) return [...cells, 'reference'];
  const { name, relativeError, largestError, worst } = result.differences.reduce((a, b) =>
    b.relativeError > a.relativeError ? b : a,
  );
  if (!worst) return [...cells, 'identical'];
  const error = relativeError.toExponential(1);
  const where = `${largestError.toExponential(1)} at ${name}[${worst.index}]`;
  if (result.agree) return [...cells, 'agrees', error, where];
  return [...cells, 'DIFFERS', `${error} > ${tolerance}`, `${where}: ${worst.actual}, not ${worst.expected}`];
}
