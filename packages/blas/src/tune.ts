import type { ComputeEvent, Queue } from '@sdk/core';
import { invalid, type Steps, wait } from '@sdk/library';
import { openTuningStore } from '@sdk/tuning';
import { Arguments } from './arguments.js';
import { adoptGemm, gemmCandidates, hasTensorCores, tuningName } from './gemm-settings.js';
import { library } from './job.js';
import { launchProduct, orient, sizeOf } from './launch/product.js';
import type { GemmBatchedOptions } from './level3.js';
import { readGemm } from './read-gemm.js';
import type { GemmSettings } from './settings.js';

export interface GemmTiming {
  readonly settings: GemmSettings;
  readonly milliseconds: number;
}

/** Candidates estimated to be this many times slower than the best are not tried. */
const HOPELESS = 3;
const ROUND_MILLISECONDS = 5;

/** Times the ways of computing C = A * B, which overwrites `c`, and stores the best. It gives them fastest first. */
export function tuneGemm(
  queue: Queue,
  options: Omit<GemmBatchedOptions, 'alpha' | 'beta' | 'batch'> & { batch?: number },
): ComputeEvent<GemmTiming[]> {
  const read = new Arguments('tuneGemm', queue, options, 'a');
  const product = orient(readGemm(read, read.count('batch', 1), false));
  const size = sizeOf(product);
  if (size.includes(0)) throw invalid('tuneGemm: m, n, k and batch must be at least 1.');
  return read.run('c', function* (job) {
    function* time(settings: GemmSettings, repeats: number): Steps<number> {
      const start = performance.now();
      for (let repeat = 0; repeat < repeats; repeat++) yield* launchProduct(job, product, settings);
      yield* wait(job.queue.finish());
      return (performance.now() - start) / repeats;
    }

    const candidates = gemmCandidates(job, size, yield* wait(hasTensorCores(job)));
    const timings: GemmTiming[] = [];
    for (const { settings } of candidates.filter(({ cost }) => cost < HOPELESS * candidates[0]!.cost)) {
      yield* time(settings, 1);
      const repeats = Math.ceil(ROUND_MILLISECONDS / Math.max(yield* time(settings, 1), 0.05));
      timings.push({
        settings,
        milliseconds: Math.min(yield* time(settings, repeats), yield* time(settings, repeats)),
      });
    }
    const { settings, milliseconds } = timings.sort((a, b) => a.milliseconds - b.milliseconds)[0]!;
    adoptGemm(job, size, settings);
    const key = library.tuningKey(queue.device, tuningName(job), size);
    yield* wait(openTuningStore().set(key, { settings: { size, gemm: settings }, milliseconds }));
    return timings;
  });
}
