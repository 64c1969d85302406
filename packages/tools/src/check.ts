import { ComputeError, getDevices } from '@sdk/core';
import { type CheckReport, cpu, type CheckOptions as Probes } from '@sdk/cpu';
import type { Job } from './job.js';
import { type Output, runJob } from './run.js';

export interface CheckOptions extends Pick<Probes, 'trace' | 'watch'> {
  readonly seed?: number;
}

export interface CheckResult extends Omit<CheckReport, 'unmatched'> {
  /** The `KERNEL_FAULT` that the findings made. */
  readonly error: ComputeError | undefined;
  /** None after a fault. */
  readonly outputs: readonly Output[];
}

/** Runs a job once on the checked device. A fault in the kernel is the result, and any other failure rejects. */
export async function check(job: Job, { seed, ...probes }: CheckOptions = {}): Promise<CheckResult> {
  let report: CheckReport = { kernel: job.kernel, findings: [], steps: [], omittedSteps: 0, unmatched: [] };
  const onReport = (given: CheckReport) => {
    report = given;
  };
  const [device] = await getDevices([cpu({ checked: { ...probes, onReport } })]);
  const outcome = await runJob(device!, job, { runs: 1, warmups: 0, seed }).then(
    ({ outputs }) => ({ outputs, error: undefined }),
    (error: ComputeError) => {
      if (error.code !== 'KERNEL_FAULT') throw error;
      return { outputs: [], error };
    },
  );
  const { unmatched, ...found } = report;
  if (unmatched.length > 0) throw new ComputeError('INVALID_ARGUMENT', unmatched.join(' '));
  return { ...found, ...outcome };
}
