import { formatDiagnostics, getDevices } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { type CheckResult, check as checkJob, formatSteps } from '@sdk/tools';
import type { LaunchOptions } from '../arguments/job.js';
import { readJobs } from '../arguments/jobs.js';
import { nearby } from '../output/files.js';
import { describeError, progress, type Report } from '../output/report.js';

interface CheckOptions extends LaunchOptions {
  readonly trace?: number[];
  readonly watch?: string;
}

export async function check(file: string, words: string[], options: CheckOptions): Promise<Report> {
  const { trace, watch, seed } = options;
  const [device] = await getDevices([cpu({ checked: true })]);
  const results: CheckResult[] = [];
  try {
    for (const job of await readJobs(device!, file, words, options)) {
      progress(`Checking ${job.kernel}`);
      results.push({ ...(await checkJob(job, { trace, watch, seed })), outputs: [] });
    }
  } finally {
    progress('');
  }
  const error = results.find((result) => result.error)?.error;
  const kernels = results.map(({ kernel, findings, steps, omittedSteps }) => ({
    kernel,
    findings,
    steps,
    omittedSteps,
  }));
  return {
    ok: !error,
    data: { ...(error && { error: describeError(error) }), kernels },
    text: () => results.flatMap((result) => toText(result, watch)).join('\n'),
  };
}

function toText({ kernel, findings, steps, omittedSteps, error }: CheckResult, watch: string | undefined): string[] {
  const log =
    steps.length > 0
      ? [`${formatSteps({ steps: steps.map(nearby), omittedSteps })}\n`]
      : watch
        ? [`Nothing touched ${watch}.`]
        : [];
  const faults = findings.map(
    ({ diagnostics, count }) =>
      `${formatDiagnostics(diagnostics.map(nearby))}\n${count > 1 ? `It happened ${count} times.\n` : ''}`,
  );
  const count = findings.length === 1 ? 'a fault' : `${findings.length} faults`;
  const verdict = error
    ? `KERNEL_FAULT: ${findings.length > 0 ? `${kernel} has ${count}.` : error.message}`
    : `${kernel}: no faults found.`;
  return [...log, ...faults, verdict];
}
