import { ComputeError, type Queue } from '@sdk/core';
import { checkOptions } from '@sdk/core/validation';
import { openTuningStore, type TuningKey, type TuningStore } from '@sdk/tuning';
import { median, sum } from '../statistics.js';
import { Bench, type Workload } from './bench.js';
import { type Candidate, listCandidates, type Point, type SearchSpace, takeNext } from './space.js';
import { keyOf, type TunedSettings } from './stored.js';
import { Workspace } from './workspace.js';

export interface TuneOptions extends SearchSpace, Workload {
  /** Milliseconds to search for: by default 30,000. The first candidate that works is always timed. */
  readonly budget?: number;
  /** Where the winner goes. `null` keeps it nowhere. */
  readonly store?: TuningStore | null;
  /** For a library: its own key, in place of the kernel's name, source and first range. */
  readonly key?: Omit<TuningKey, 'device'>;
  readonly onProgress?: (progress: TuneProgress) => void;
  readonly signal?: AbortSignal;
}

export type Trial = Candidate &
  (
    | { readonly status: 'timed'; readonly milliseconds: number }
    /** It gave another output than the reference, or did not build or run. */
    | { readonly status: 'wrong' | 'failed'; readonly reason: string }
  );

export interface TuneProgress {
  readonly tried: number;
  readonly candidates: number;
  /** Of the candidates or of the budget, whichever is nearer its end. */
  readonly fraction: number;
  readonly best: (Trial & { status: 'timed' }) | undefined;
}

export interface TuneResult {
  readonly best: TunedSettings & { readonly milliseconds: number };
  /** In the order tried. The first that was timed is the baseline. */
  readonly trials: readonly Trial[];
  readonly candidates: number;
}

/** A candidate's timed runs, unless the first two show it to be this many times slower than the best. */
const RUNS = 5;
const HOPELESS = 2;
/** A slow candidate gets fewer runs, to leave the others their share of the budget. */
const MOST_SHARE = 0.03;
/** The fastest few race again at the end, taking turns, since the winner of a noisy search is often just lucky. */
const FINAL = { entrants: 3, rounds: 7, share: 0.15 };
const LONGEST_TIMER = 2 ** 31 - 1;

const OPTIONS = [
  'source',
  'kernel',
  'build',
  'args',
  'global',
  'offset',
  'parameters',
  'locals',
  'constraints',
  'reference',
  'tolerance',
  'budget',
  'store',
  'key',
  'onProgress',
  'signal',
] satisfies (keyof TuneOptions)[];

interface Entrant {
  readonly point: Point;
  times: number[];
}

/**
 * Finds the fastest macros and work-group size for a kernel on the queue's device. It copies the buffers as they are
 * at this place in the queue, and runs only on the copies.
 */
export async function tune(queue: Queue, options: TuneOptions): Promise<TuneResult> {
  checkOptions(options, OPTIONS, 'tune');
  const { budget = 30_000, tolerance = 0, store = openTuningStore() } = options;
  if (!(budget >= 0 && tolerance >= 0) || !Array.isArray(options.args))
    throw new ComputeError(
      'INVALID_ARGUMENT',
      'tune needs an array of args, and a budget and a tolerance of 0 or more.',
    );
  const { context, device } = queue;
  const points = listCandidates(options, device.limits);
  const workspace = new Workspace(queue, options.args);
  const own = context.createQueue({ device, profiling: true });
  const bench = new Bench(own, workspace, options);
  try {
    await workspace.ready;
    const key = options.key ? { ...options.key, device } : await keyOf(device, options, points[0]!.global);
    const { outcomes, winner } = await search(bench, points, { ...options, budget });
    const [settings, milliseconds] = [await bench.settingsOf(winner.point), median(winner.times)];
    await store?.set(key, { settings, milliseconds });
    const trials = outcomes.map((outcome) => ('point' in outcome ? toTrial(outcome) : outcome));
    return { best: { ...settings, milliseconds }, trials, candidates: points.length };
  } finally {
    await own.dispose();
    await bench.dispose();
    workspace.dispose();
  }
}

function toTrial({ point: { defines, local }, times }: Entrant): Trial & { status: 'timed' } {
  return { defines, local, status: 'timed', milliseconds: median(times) };
}

const bySpeed = (a: Entrant, b: Entrant) => median(a.times) - median(b.times);

async function search(bench: Bench, points: readonly Point[], options: TuneOptions & { budget: number }) {
  const { budget, signal, onProgress } = options;
  const started = performance.now();
  const spent = () => (performance.now() - started) / budget;
  const isCostly = (times: readonly number[]) => sum(times) > MOST_SHARE * budget;
  const deadline = AbortSignal.any([
    AbortSignal.timeout(Math.min(Math.ceil(budget), LONGEST_TIMER)),
    ...(signal ? [signal] : []),
  ]);
  const untried = [...points];
  const outcomes: (Entrant | Trial)[] = [];
  const entrants: Entrant[] = [];
  let firstError: ComputeError | undefined;

  /** A candidate's own failure is its result. Any other ends the search. */
  function tolerate(error: unknown): ComputeError {
    if (signal?.aborted) throw new ComputeError('ABORTED', 'The search was aborted.', { cause: signal.reason });
    if (!(error instanceof ComputeError) || error.code === 'DEVICE_LOST' || error.code === 'DISPOSED') throw error;
    firstError ??= error;
    return error;
  }

  async function attempt(point: Point): Promise<Entrant | Trial> {
    const { defines, local } = point;
    const [best] = entrants;
    const stop = best ? deadline : signal;
    const failure = ({ code, message }: ComputeError): Trial => ({
      defines,
      local,
      status: 'failed',
      reason: code === 'ABORTED' ? 'The budget ran out.' : message,
    });
    const first = await bench.inspect(point, stop).catch(tolerate);
    if (first instanceof ComputeError) return failure(first);
    const reason = bench.judge(first.outputs);
    if (reason) {
      checkBaseline(outcomes.find((outcome) => 'point' in outcome)?.point, point, reason, options);
      return { defines, local, status: 'wrong', reason };
    }
    // The first run warms up, unless it took too long for that to matter.
    const times = isCostly([first.milliseconds]) ? [first.milliseconds] : [];
    const isHopeless = () => best && times.length >= 2 && Math.min(...times) > HOPELESS * median(best.times);
    while (times.length < RUNS && !isHopeless() && !isCostly(times)) {
      const time = await bench.time(point, stop).catch(tolerate);
      if (time instanceof ComputeError) return failure(time);
      times.push(time);
      if (spent() >= 1) break;
    }
    return { point, times };
  }

  while (untried.length > 0 && (outcomes.length === 0 || spent() < (entrants.length > 0 ? 1 - FINAL.share : 1))) {
    const outcome = await attempt(takeNext(untried, entrants[0]?.point, outcomes.length));
    outcomes.push(outcome);
    if ('point' in outcome) entrants.push(outcome);
    entrants.sort(bySpeed);
    const fraction = Math.min(1, Math.max(outcomes.length / points.length, spent()));
    onProgress?.({
      tried: outcomes.length,
      candidates: points.length,
      fraction,
      best: entrants[0] && toTrial(entrants[0]),
    });
  }
  if (entrants.length === 0) {
    const wrong = (outcomes as Trial[]).find(({ status }) => status === 'wrong') as { reason: string } | undefined;
    throw wrong
      ? new ComputeError(
          'KERNEL_FAULT',
          `None of the ${outcomes.length} candidates tried matches the reference: ${wrong.reason}.`,
        )
      : firstError;
  }

  const rivals = entrants.filter(({ times }) => median(times) <= HOPELESS * median(entrants[0]!.times));
  // The baseline ran on a cold device, which would flatter the others.
  const baseline = outcomes.find((outcome) => 'point' in outcome)!;
  const finalists = [...new Set([...rivals.slice(0, FINAL.entrants), ...(isCostly(baseline.times) ? [] : [baseline])])];
  for (let round = 0; round < FINAL.rounds && finalists.length > 1 && spent() < 1; round++)
    for (const { point, times } of finalists) {
      const time = await bench.time(point, deadline).catch(tolerate);
      if (typeof time === 'number') times.push(time);
    }
  return { outcomes, winner: entrants.sort(bySpeed)[0]! };
}

/** If the work-group size changes the output, the size that the backend happened to choose says nothing of which is right. */
function checkBaseline(
  baseline: Point | undefined,
  point: Point,
  reason: string,
  { reference, kernel }: TuneOptions,
): void {
  if (reference || !baseline || baseline.local || JSON.stringify(baseline.defines) !== JSON.stringify(point.defines))
    return;
  throw new ComputeError(
    'INVALID_ARGUMENT',
    `The output of ${kernel} depends on the local size: with [${point.local}], ${reason}. Give a reference, or list first a local size that is right.`,
  );
}
