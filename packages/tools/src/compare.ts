import { ComputeError, type Device, unpackStructs } from '@sdk/core';
import { checkOptions } from '@sdk/core/validation';
import { compareArrays, type Difference } from './difference.js';
import { type DifferenceMap, mapDifferences, rowLengthOf } from './difference-map.js';
import { explainDifference } from './explanation.js';
import { fillJob } from './fills.js';
import { isBufferArgument, type Job } from './job.js';
import { type JobResult, type Output, type RunOptions, runJob, type Times } from './run.js';

export interface Comparison {
  readonly kernel: string;
  readonly source: Job['source'];
  readonly tolerance: number;
  /** The first device that ran the job, whose outputs the others are held to. */
  readonly reference: Device | undefined;
  /** Every device ran it, and every output is within the tolerance. */
  readonly agree: boolean;
  readonly results: readonly DeviceComparison[];
}

export type DeviceComparison =
  | { readonly device: Device; readonly agree: false; readonly error: ComputeError }
  | {
      readonly device: Device;
      readonly agree: boolean;
      readonly error?: undefined;
      readonly times: Times;
      /** One for each output. `explanation` names what may have made floats differ past the tolerance. */
      readonly differences: readonly (Difference & {
        readonly name: string;
        readonly map?: DifferenceMap;
        readonly explanation?: string | undefined;
      })[];
    };

export interface CompareOptions extends RunOptions {
  /** Also map where each output differs. */
  readonly maps?: boolean;
}

/** Runs a job on each device in turn, on the same data. A device that fails is reported, and the rest still run. */
export async function compare(devices: readonly Device[], job: Job, options: CompareOptions = {}): Promise<Comparison> {
  checkOptions(options, ['runs', 'warmups', 'launches', 'seed', 'maps'], 'compare');
  if (devices.length === 0) throw new ComputeError('NO_DEVICE', 'compare needs at least one device.');
  if (!job.args.some((argument) => isBufferArgument(argument) && argument.output)) {
    throw new ComputeError('INVALID_ARGUMENT', `The job of ${job.kernel} has no output buffer to compare.`);
  }
  const { tolerance = 0 } = job;
  const filled = fillJob(job, options.seed);
  const results: DeviceComparison[] = [];
  let reference: JobResult | undefined;
  for (const device of devices) {
    try {
      const result = await runJob(device, filled, options);
      reference ??= result;
      const differences = reference.outputs.map((output, index) => {
        const [expected, actual] = [valuesOf(output), valuesOf(result.outputs[index]!)];
        const measured = compareArrays(expected, actual);
        const needsReason = output.scalar === 'float' && measured.relativeError > tolerance;
        const explanation = needsReason ? explainDifference([device, reference!.device], measured) : undefined;
        const difference = { name: output.name, ...measured, explanation };
        if (!options.maps || difference.count === 0) return difference;
        return { ...difference, map: mapDifferences(expected, actual, rowLengthOf(job, output.index)) };
      });
      const agree = differences.every((difference) => difference.relativeError <= tolerance);
      results.push({ device, agree, times: result.times, differences });
    } catch (error) {
      if (!(error instanceof ComputeError)) throw error;
      results.push({ device, agree: false, error });
    }
  }
  const agree = results.every((result) => result.agree);
  return { kernel: job.kernel, source: job.source, tolerance, reference: reference?.device, agree, results };
}

/** The numbers that an array stands for: a `half` is held as its bits. */
export function valuesOf({ scalar, data }: Pick<Output, 'scalar' | 'data'>): ArrayLike<number | bigint> {
  return scalar === 'half' ? unpackStructs<number>({ kind: 'scalar', scalar, size: 2 }, data) : data;
}
