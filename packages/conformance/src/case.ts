import type { Context, Device, Feature, Kernel, Queue } from '@sdk/core';

/** What a case runs on. The context is shared with other cases, and the queue is the case's own. */
export interface Fixture {
  readonly device: Device;
  readonly context: Context;
  readonly queue: Queue;
  /** Builds each source once for the shared context. */
  kernel(source: string, name: string): Promise<Kernel>;
  /** A context that the case may dispose. The runner does if the case does not. */
  ownContext(devices?: Device[]): Promise<Context>;
}

export type Run = (fixture: Fixture) => Promise<unknown>;

export interface Case {
  /** Never changes, since known faults and reports refer to it. */
  readonly id: string;
  readonly group: string;
  readonly needs: Feature | undefined;
  readonly run: Run;
}

export function group(prefix: string, runs: Record<string, Run>, needs?: Feature): Case[] {
  return Object.entries(runs).map(([name, run]) => ({
    id: `${prefix}/${name}`,
    group: prefix.split('/')[0]!,
    needs,
    run,
  }));
}

/** One run for each item of a table, to spread into a `group`. */
export function each<Item>(
  table: Record<string, Item>,
  run: (fixture: Fixture, item: Item, name: string) => Promise<unknown>,
): Record<string, Run> {
  return Object.fromEntries(Object.entries(table).map(([name, item]) => [name, (fixture) => run(fixture, item, name)]));
}

/** Thrown by a case whose subject is optional and has no feature to say so. */
export class Unsupported extends Error {}

type LaunchArguments = Parameters<Queue['launch']>[1];
export type Range = Parameters<Queue['launch']>[2];

/** Launches a kernel whose first parameter is `length` new `int`s, and reads them. */
export async function launchForInts(
  { context, queue }: Pick<Fixture, 'context' | 'queue'>,
  kernel: Kernel,
  length: number,
  args: LaunchArguments = [],
  range: Range = { global: [length] },
): Promise<Int32Array> {
  const out = context.createBuffer(Int32Array, length);
  queue.launch(kernel, [out, ...args], range);
  return await queue.read(out);
}
