// What the checked device tells of a launch.
import type { Diagnostic } from '@sdk/core/backend';

export type FindingKind =
  'out-of-bounds' | 'misaligned' | 'race' | 'uninitialised' | 'divergence' | 'read-only' | 'unawaited-copy';

/** The first occurrence of one fault at one place in the source. */
export interface Finding {
  readonly kind: FindingKind;
  readonly variable?: string | undefined;
  /** In elements. An array of several dimensions counts as flat. */
  readonly index?: number | undefined;
  /** Global ids: the work-item at fault, and for a race or a divergence the other one. */
  readonly workItems: readonly (readonly number[])[];
  /** How often it occurred. */
  count: number;
  /** An error, and a note on the other place if there is one. */
  readonly diagnostics: readonly Diagnostic[];
}

/** One thing that the traced work-item did, or that happened to the watched element. */
export interface Step {
  readonly workItem: readonly number[];
  readonly file: string;
  readonly line: number;
  readonly sourceLine: string;
  /** As in `sum = 1.5` or `read a[3]: 0.25`. An uninitialised value shows as `?`. */
  readonly text: string;
}

export interface CheckReport {
  readonly kernel: string;
  readonly findings: readonly Finding[];
  readonly steps: readonly Step[];
  /** How many later steps there was no room for. */
  readonly omittedSteps: number;
  /** Why the work-item to trace or the element to watch is not in this launch. */
  readonly unmatched: readonly string[];
}

/** Each source line once, with what happened on it beneath. */
export function formatSteps({ steps, omittedSteps }: Pick<CheckReport, 'steps' | 'omittedSteps'>): string {
  const several = steps.some(({ workItem }) => String(workItem) !== String(steps[0]!.workItem));
  const lines = steps.flatMap(({ workItem, file, line, sourceLine, text }, index) => {
    const before = steps[index - 1];
    return [
      ...(before?.file === file ? [] : [`${file}${several ? '' : `, work-item [${workItem.join(', ')}]`}`]),
      ...(before?.file === file && before.line === line ? [] : [`${String(line).padStart(5)} | ${sourceLine.trim()}`]),
      `      |     ${several ? `[${workItem.join(', ')}] ` : ''}${text}`,
    ];
  });
  return [...lines, ...(omittedSteps > 0 ? [`and ${omittedSteps} more steps`] : [])].join('\n');
}
