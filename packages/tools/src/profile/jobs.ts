import type { Device } from '@sdk/core';
import { fillJob } from '../fills.js';
import type { Job } from '../job.js';
import { inContext, measure, type RunOptions } from '../run.js';
import { type Profile, record } from './recorder.js';

/** Runs jobs in turn under a recorder. Timers mark each build, and the warm-ups, whose commands are left out. */
export function profile(device: Device, jobs: Job | readonly Job[], options: RunOptions = {}): Promise<Profile> {
  return inContext(device, async (context) => {
    const recorder = record(context);
    const warmups: [from: number, to: number][] = [];
    const recorded = () => recorder.profile().commands.length;
    for (const job of [jobs].flat()) {
      await measure(context, fillJob(job, options.seed), options, async (phase, action) => {
        const from = phase === 'warm up' ? recorded() : undefined;
        const result = await recorder.time(`${phase} ${job.kernel}`, action);
        if (from !== undefined) warmups.push([from, recorded()]);
        return result;
      });
    }
    const all = recorder.stop();
    return {
      ...all,
      commands: all.commands.filter((_, index) => !warmups.some(([from, to]) => index >= from && index < to)),
    };
  });
}
