// Builds, checks and times one candidate at a time.
import {
  type Argument,
  ComputeError,
  type Extents,
  type Kernel,
  type LocalMemory,
  type Program,
  type Queue,
} from '@sdk/core';
import { compareArrays } from '../difference.js';
import { type Point, resolve, type Varying } from './space.js';
import { type TunedKernel, type TunedSettings, withDefines } from './stored.js';
import type { Numbers, Workspace } from './workspace.js';

export interface Workload extends TunedKernel {
  /** As for a launch. Any but a buffer or an image may be a function of the candidate. */
  readonly args: readonly Varying<Argument>[];
  readonly offset?: Extents;
  /** The right outputs, by parameter name. By default, all those of the first candidate that runs. */
  readonly reference?: Readonly<Record<string, ArrayLike<number | bigint>>>;
  /** The relative error to allow: by default 1e-5 for floats, and none for integers. */
  readonly tolerance?: number;
}

const FLOAT_TOLERANCE = 1e-5;

export class Bench {
  readonly #queue: Queue;
  readonly #workspace: Workspace;
  readonly #workload: Workload;
  readonly #programs = new Map<string, Promise<Program>>();
  #expected: ReadonlyMap<string, ArrayLike<number | bigint>> | undefined;

  /** `queue` is a profiling queue of its own. */
  constructor(queue: Queue, workspace: Workspace, workload: Workload) {
    this.#queue = queue;
    this.#workspace = workspace;
    this.#workload = workload;
    this.#expected = workload.reference && new Map(Object.entries(workload.reference));
  }

  /** Runs it once, and gives the device's milliseconds. */
  async time(point: Point, signal: AbortSignal | undefined): Promise<number> {
    return (await this.#run(point, signal)).milliseconds;
  }

  /** Runs it once, and also gives what it wrote. */
  async inspect(point: Point, signal: AbortSignal | undefined) {
    const { kernel, args, milliseconds } = await this.#run(point, signal);
    return { milliseconds, outputs: await this.#workspace.outputs(this.#queue, kernel, args) };
  }

  /** Says how the outputs are wrong, if they are. */
  judge(outputs: ReadonlyMap<string, Numbers>): string | undefined {
    this.#expected ??= new Map([...outputs].map(([name, { values }]) => [name, values]));
    const invalid = (problem: string) =>
      new ComputeError('INVALID_ARGUMENT', `Cannot check ${this.#workload.kernel}: ${problem}.`);
    if (this.#expected.size === 0) throw invalid('there is no output to compare');
    for (const [name, expected] of this.#expected) {
      const actual = outputs.get(name);
      if (!actual)
        throw invalid(
          `the reference has '${name}', but the kernel writes ${[...outputs.keys()].join(', ') || 'nothing'}`,
        );
      if (actual.values.length !== expected.length)
        throw invalid(
          `the reference has ${expected.length} numbers for '${name}', which holds ${actual.values.length}`,
        );
      // A struct's integers and floats are judged apart, or the large of one kind would hide errors in the other.
      const kinds = new Set(actual.floating);
      for (const floating of kinds) {
        const isOwn = (index: number) => actual.floating[index % actual.floating.length] === floating;
        const own = (values: Numbers['values']) =>
          kinds.size === 1 ? values : Array.from(values, (value, index) => (isOwn(index) ? value : 0));
        const { relativeError, worst } = compareArrays(own(expected), own(actual.values));
        if (relativeError > (this.#workload.tolerance ?? (floating ? FLOAT_TOLERANCE : 0)))
          return `${name}[${worst!.index}] is ${worst!.actual}, not ${worst!.expected}`;
      }
    }
    return undefined;
  }

  async settingsOf(point: Point): Promise<TunedSettings> {
    const { params } = await this.#kernel(point);
    const sizes = this.#arguments(point).flatMap((argument, index) =>
      params[index]!.space === 'local' ? [[index, (argument as LocalMemory).byteLength]] : [],
    );
    return { defines: point.defines, local: point.local, global: point.global, localMemory: Object.fromEntries(sizes) };
  }

  async dispose(): Promise<void> {
    for (const built of await Promise.allSettled(this.#programs.values()))
      if (built.status === 'fulfilled') built.value.dispose();
  }

  #arguments({ defines, local }: Point): Argument[] {
    return this.#workload.args.map((argument) => resolve(argument, { defines, local }));
  }

  async #kernel({ defines }: Point): Promise<Kernel> {
    const { source, build, kernel } = this.#workload;
    const key = JSON.stringify(defines);
    if (!this.#programs.has(key))
      this.#programs.set(key, this.#queue.context.buildProgram(source, withDefines(build, defines)));
    return (await this.#programs.get(key)!).kernel(kernel);
  }

  async #run(point: Point, signal: AbortSignal | undefined) {
    const kernel = await this.#kernel(point);
    const args = this.#workspace.reset(this.#queue, this.#arguments(point));
    const event = this.#queue.launch(kernel, args, {
      global: point.global,
      local: point.local,
      offset: this.#workload.offset,
      signal,
    });
    await event;
    return { kernel, args, milliseconds: (event.times!.ended - event.times!.started) / 1e6 };
  }
}
