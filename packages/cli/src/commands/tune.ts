import type { Device } from '@sdk/core';
import {
  type Candidate,
  type Job,
  readNpy,
  type Trial,
  type TuneJobOptions,
  type TuneProgress,
  type TuneResult,
  tuneJob,
  valuesOf,
} from '@sdk/tools';
import { openTuningStore } from '@sdk/tuning';
import { parseCondition, parseExtents, parseParameter } from '../arguments/expressions.js';
import { buildOptionsOf, type LaunchOptions, readJob } from '../arguments/job.js';
import { isJobFile, listedJobs } from '../arguments/jobs.js';
import { type BackendOptions, chooseDevice, describeDevice, loadBackends } from '../backends.js';
import { table } from '../output/format.js';
import { progress, type Report } from '../output/report.js';
import { usage } from '../usage.js';

interface TuneOptions extends Omit<LaunchOptions, 'global' | 'local'>, BackendOptions {
  readonly global?: string;
  readonly local?: string[];
  readonly parameter?: string[];
  readonly constraint?: string[];
  readonly reference?: string[];
  readonly tolerance?: number;
  readonly budget: number;
  readonly store: boolean;
  readonly device?: string;
}

const SHOWN = 10;
const BAR_WIDTH = 24;

export async function tune(file: string, words: string[], options: TuneOptions): Promise<Report> {
  const device = await chooseDevice(await loadBackends(options), options.device);
  const store = options.store ? openTuningStore() : null;
  const parameters = Object.fromEntries((options.parameter ?? []).map(parseParameter));
  const first = {
    defines: Object.fromEntries(Object.entries(parameters).map(([name, [value]]) => [name, value!])),
    local: undefined,
  };
  const { jobs, ...ranges } = isJobFile(file)
    ? { jobs: await listedJobs(file, words, { ...options, local: undefined }) }
    : await commandLineJob(device, file, words, options, first);
  const settings: TuneJobOptions = {
    ...{
      ...ranges,
      parameters,
      store,
      tolerance: options.tolerance,
      seed: options.seed,
      budget: 1000 * options.budget,
    },
    locals: options.local?.map((text) =>
      text === 'any' ? text : (defines) => parseExtents(text)({ defines, local: undefined }),
    ),
    constraints: [
      ...(options.constraint ?? []).map(parseCondition),
      ...('constraints' in ranges ? ranges.constraints : []),
    ],
    reference: options.reference && Object.fromEntries(await Promise.all(options.reference.map(readReference))),
  };
  const results: (TuneResult & { kernel: string })[] = [];
  try {
    for (const job of jobs) {
      const onProgress = (state: TuneProgress) => progress(`${job.kernel} ${drawBar(state)}`);
      results.push({ kernel: job.kernel, ...(await tuneJob(device, job, { ...settings, onProgress })) });
    }
  } finally {
    progress('');
  }
  const kept = store ? [`Stored in ${store.location}. Use it with --tuned.`] : [];
  return {
    ok: true,
    data: { device: describeDevice(device), store: store?.location, kernels: results },
    text: () => [`${device.id} (${device.name})\n`, ...results.map(toText), ...kept].join('\n'),
  };
}

/** The signature comes from a build with the first value of each macro. */
async function commandLineJob(device: Device, file: string, words: string[], options: TuneOptions, first: Candidate) {
  const macros = Object.entries(first.defines).map(([name, value]) => `${name}=${value}`);
  const define = [
    ...(options.define ?? []).filter((given) => !Object.hasOwn(first.defines, given.split('=')[0]!)),
    ...macros,
  ];
  const localLengths: Record<number, (candidate: Candidate) => number> = {};
  const localLength = (text: string, width: number, index: number) => {
    const count = parseExtents(text);
    localLengths[index] = (candidate) => count(candidate)[0]! * width;
    return width;
  };
  const global = options.global === undefined ? undefined : parseExtents(options.global);
  const job = await readJob(
    device,
    file,
    words,
    { ...options, define, global: global?.(first), local: undefined, localLength },
    undefined,
  );
  const constraints = Object.values(localLengths).map(
    (lengthFor) => (candidate: Candidate) => lengthFor(candidate) > 0,
  );
  return { jobs: [{ ...job, build: buildOptionsOf(options) }] as Job[], global, localLengths, constraints };
}

async function readReference(text: string): Promise<[string, ArrayLike<number | bigint>]> {
  const [, name, path] = /^(\w+)=(.+)$/s.exec(text) ?? [];
  if (!name) throw usage(`--reference takes a buffer and a file, as in out=expected.npy, not '${text}'.`);
  return [name, valuesOf(await readNpy(path!))];
}

function drawBar({ tried, candidates, fraction, best }: TuneProgress): string {
  const bar = '#'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
  return `[${bar}] ${tried} of ${candidates}${best ? `, best ${best.milliseconds.toFixed(3)} ms` : ''}`;
}

function describe({ defines, local }: Candidate): string {
  return [
    ...Object.entries(defines).map(([name, value]) => `-D${name}=${value}`),
    local ? `--local ${local}` : '(no --local)',
  ].join(' ');
}

function toText({ kernel, best, trials, candidates }: TuneResult & { kernel: string }): string {
  const timed = trials.filter((trial): trial is Trial & { status: 'timed' } => trial.status === 'timed');
  const baseline = timed[0]!;
  const speed = ({ milliseconds }: { milliseconds: number }) =>
    `${(baseline.milliseconds / milliseconds || 1).toFixed(2)}x`;
  const shown = timed
    .toSorted((a, b) => a.milliseconds - b.milliseconds)
    .filter((trial, rank) => rank < SHOWN || trial === baseline);
  const rows = shown.map((trial) => [
    describe(trial),
    trial.milliseconds.toFixed(3),
    speed(trial),
    trial === baseline ? 'baseline' : '',
  ]);
  const rejected = trials.flatMap((trial) =>
    trial.status === 'timed'
      ? []
      : [`${describe(trial)} ${trial.status === 'wrong' ? 'is wrong' : 'failed'}: ${trial.reason.split('\n')[0]}`],
  );
  return [
    table([['candidate', 'ms', 'speed', ''], ...rows], [1, 2]),
    ...rejected.slice(0, SHOWN),
    `${kernel}: tried ${trials.length} of ${candidates}, and rejected ${rejected.length}. The best is ${describe(best)}, at ${speed(best)} the baseline's speed.\n`,
  ].join('\n');
}
