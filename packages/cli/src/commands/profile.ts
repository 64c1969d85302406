import { type Profile, profile as profileJobs, type Summary, summarize, toChromeTrace } from '@sdk/tools';
import type { LaunchOptions } from '../arguments/job.js';
import { readJobs, withTuning } from '../arguments/jobs.js';
import { type BackendOptions, chooseDevice, chooseDevices, describeDevice, loadBackends } from '../backends.js';
import { save } from '../output/files.js';
import { bytes, table } from '../output/format.js';
import { progress, type Report } from '../output/report.js';

interface ProfileOptions extends LaunchOptions, BackendOptions {
  readonly device?: string[];
  readonly runs: number;
  readonly trace?: string;
  readonly tuned?: boolean;
}

export async function profile(file: string, words: string[], options: ProfileOptions): Promise<Report> {
  const backends = await loadBackends(options);
  const devices = options.device
    ? await chooseDevices(backends, options.device)
    : [await chooseDevice(backends, undefined)];
  const given = await readJobs(devices[0]!, file, words, options);
  const profiles: Profile[] = [];
  try {
    for (const device of devices) {
      progress(`Profiling on ${device.id}`);
      const jobs = options.tuned ? await Promise.all(given.map((job) => withTuning(device, job))) : given;
      profiles.push(await profileJobs(device, jobs, { runs: options.runs, seed: options.seed }));
    }
  } finally {
    progress('');
  }
  if (options.trace) await save(options.trace, JSON.stringify(toChromeTrace(...profiles)));

  const summaries = profiles.map(summarize);
  const data = summaries.map(({ commands, timers }, index) => ({
    ...describeDevice(devices[index]!),
    commands: commands.map(({ device, ...row }) => row),
    timers,
  }));
  const sections = summaries.map(
    (summary, index) => `${devices[index]!.id} (${devices[index]!.name})\n\n${toText(summary)}\n`,
  );
  const traced = options.trace ? [`The trace is in ${options.trace}. Open it in Perfetto.`] : [];
  return {
    ok: true,
    data: { devices: data, trace: options.trace },
    text: () =>
      [
        ...sections,
        "Times are in ms. Commands are timed by the device, and timers by the host's clock.",
        ...traced,
      ].join('\n'),
  };
}

const time = (milliseconds: number) => milliseconds.toFixed(3);

function toText({ commands, timers }: Summary): string {
  const commandRows = commands.map((row) => [
    ...[row.name, String(row.count), time(row.median), time(row.total), `${(100 * row.share).toFixed(1)}%`],
    ...[
      row.bytes === undefined ? '' : bytes(row.bytes),
      row.bandwidth === undefined ? '' : (row.bandwidth / 1e9).toFixed(2),
    ],
  ]);
  const timerRows = timers.map((row) => [
    row.name,
    String(row.count),
    ...[row.median, row.total, row.deviceTime].map(time),
  ]);
  return [
    table([['command', 'count', 'median', 'total', 'share', 'moved', 'GB/s'], ...commandRows], [1, 2, 3, 4, 5, 6]),
    table([['timer', 'count', 'median', 'total', 'on the device'], ...timerRows], [1, 2, 3, 4]),
  ].join('\n\n');
}
