import { host } from '@sdk/compiler/host';
import { ComputeError } from '@sdk/core/backend';
import type { Probes } from './plan.js';
import { type CheckReport, formatSteps } from './report.js';

export interface CheckOptions {
  /** The global id of a work-item to follow line by line. */
  readonly trace?: number | readonly number[] | undefined;
  /** An element whose every access is shown, as in `out[5]`. */
  readonly watch?: string | undefined;
  /** Called for each launch, before its event ends. Without it, the steps of `trace` and `watch` are printed. */
  readonly onReport?: ((report: CheckReport) => void) | undefined;
}

export interface Checking {
  readonly probes: Probes;
  readonly onReport: (report: CheckReport) => void;
}

const invalid = (problem: string) => new ComputeError('INVALID_ARGUMENT', `The checked device: ${problem}.`);

export function readCheckOptions(options: true | CheckOptions): Checking {
  if (options !== true && typeof options !== 'object') throw invalid('checked must be a boolean or an object');
  const { trace, watch, onReport = printSteps, ...unknown } = options === true ? {} : options;
  for (const name of Object.keys(unknown))
    throw invalid(`there is no option "${name}". It takes trace, watch and onReport`);
  if (typeof onReport !== 'function') throw invalid('onReport must be a function');
  const probes = {
    trace: trace === undefined ? undefined : readId([trace].flat()),
    watch: watch === undefined ? undefined : readElement(watch),
  };
  return { probes, onReport };
}

function readId(id: readonly number[]): number[] {
  if (id.length >= 1 && id.length <= 3 && id.every((one) => Number.isSafeInteger(one) && one >= 0))
    return [id[0]!, id[1] ?? 0, id[2] ?? 0];
  throw invalid(`trace is [${id}]. Give a global id of one to three whole numbers`);
}

function readElement(text: string): Probes['watch'] {
  const [, name, index = 0] = /^([A-Za-z_]\w*)(?:\[(\d+)\])?$/.exec(text) ?? [];
  if (name) return { name, index: Number(index) };
  throw invalid(`watch is '${text}'. Give a name and one flat index, as in out[5]`);
}

function printSteps(report: CheckReport): void {
  if (report.steps.length > 0) host.print(`${formatSteps(report)}\n`);
}
