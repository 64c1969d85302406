import type { Device } from '@sdk/core';
import { median, sum } from '../statistics.js';
import type { Profile, ProfiledCommand } from './recorder.js';

/** In milliseconds. */
interface Tally {
  readonly name: string;
  readonly count: number;
  readonly median: number;
  readonly total: number;
}

/** One kernel, or one kind of transfer, on one device. */
export interface CommandTally extends Tally {
  readonly device: Device;
  readonly kind: ProfiledCommand['kind'];
  /** Of the device's busy time, from 0 to 1. */
  readonly share: number;
  /** For all but launches: the bytes moved or filled, and bytes a second. */
  readonly bytes: number | undefined;
  readonly bandwidth: number | undefined;
}

export interface TimerTally extends Tally {
  readonly deviceTime: number;
}

export interface Summary {
  /** By device, and then the longest first. */
  readonly commands: readonly CommandTally[];
  readonly timers: readonly TimerTally[];
}

export const nameOf = ({ kernel, kind }: ProfiledCommand) => kernel ?? kind;

export function summarize({ commands, timers }: Profile): Summary {
  const byDevice = groupBy(commands, ({ device }) => device).flatMap((own) => {
    const busy = sum(own.map(({ duration }) => duration));
    const rows = groupBy(own, ({ kind, kernel }) => `${kind} ${kernel}`).map((alike): CommandTally => {
      const { device, kind } = alike[0]!;
      const times = tally(nameOf(alike[0]!), alike);
      const bytes = kind === 'launch' ? undefined : sum(alike.map((command) => command.bytes!));
      const bandwidth = bytes && times.total > 0 ? (1000 * bytes) / times.total : undefined;
      return { ...times, device, kind, share: times.total / busy || 0, bytes, bandwidth };
    });
    return rows.sort((a, b) => b.total - a.total);
  });
  const byName = groupBy(timers, ({ name }) => name).map((alike) => ({
    ...tally(alike[0]!.name, alike),
    deviceTime: sum(alike.map(({ deviceTime }) => deviceTime)),
  }));
  return { commands: byDevice, timers: byName };
}

function tally(name: string, spans: readonly { duration: number }[]): Tally {
  const durations = spans.map(({ duration }) => duration);
  return { name, count: spans.length, median: median(durations), total: sum(durations) };
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}
