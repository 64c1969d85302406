import { type Context, createContext, type Device, type Program } from '@sdk/core';
import { type Case, type Fixture, Unsupported } from './case.js';
import { CASES } from './cases/index.js';
import { REFUSALS } from './cases/refusals.js';
import { fails } from './checks.js';
import { KNOWN_FAULTS, type KnownFault } from './known-faults.js';

export interface CaseResult {
  readonly id: string;
  /** The part of the id before the first slash. */
  readonly group: string;
  /** A run is good when no case has `failed`. A known fault that passes has. */
  readonly status: 'passed' | 'failed' | 'unsupported' | 'known-fault';
  readonly message: string;
  /** In milliseconds. */
  readonly duration: number;
}

export interface RunOptions {
  /** Chooses cases by id. A string may be any part of it. */
  readonly filter?: string | RegExp | undefined;
  readonly onResult?: ((result: CaseResult) => void) | undefined;
  /** Milliseconds after which a case has failed. */
  readonly timeout?: number | undefined;
  readonly knownFaults?: readonly KnownFault[] | undefined;
}

/** Runs cases one at a time, sharing built programs between them. */
export interface Runner {
  run(id: string): Promise<CaseResult>;
  dispose(): Promise<void>;
}

export async function runConformance(device: Device, options: RunOptions = {}): Promise<CaseResult[]> {
  const { filter = '', onResult } = options;
  const runner = createRunner(device, options);
  const results: CaseResult[] = [];
  for (const { id } of CASES) {
    if (typeof filter === 'string' ? !id.includes(filter) : id.search(filter) < 0) continue;
    const result = await runner.run(id);
    results.push(result);
    onResult?.(result);
  }
  await runner.dispose();
  return results;
}

interface Shared {
  readonly context: Promise<Context>;
  readonly programs: Map<string, Promise<Program>>;
}

export function createRunner(device: Device, options: RunOptions = {}): Runner {
  const { timeout = 60_000, knownFaults = KNOWN_FAULTS } = options;
  let shared: Shared | undefined;

  async function dispose(): Promise<void> {
    const context = shared?.context;
    shared = undefined;
    if (context)
      await withinTime(
        context.then((opened) => opened.dispose()),
        timeout,
      );
  }

  async function attempt(chosen: Case): Promise<Pick<CaseResult, 'status' | 'message'>> {
    shared ??= { context: createContext(device), programs: new Map() };
    try {
      await withinTime(runCase(chosen, device, shared), timeout);
      return { status: 'passed', message: '' };
    } catch (error) {
      if (error instanceof Unsupported) return { status: 'unsupported', message: error.message };
      // What the failure left behind must not fail later cases, and may itself never end.
      dispose().catch(() => {});
      return { status: 'failed', message: error instanceof Error ? error.message : String(error) };
    }
  }

  async function run(id: string): Promise<CaseResult> {
    const chosen = CASES.find((candidate) => candidate.id === id);
    if (!chosen) throw new RangeError(`No conformance case has the id '${id}'. CASES lists them.`);
    const start = performance.now();
    let { status, message } = await attempt(chosen);
    const known = knownFaults.find((fault) => fault.cases.includes(id) && fault.affects(device));
    if (known && status === 'failed') [status, message] = ['known-fault', `${known.reason} (${message})`];
    else if (known && status === 'passed')
      [status, message] = ['failed', `Passed despite a known fault: ${known.reason}`];
    return { id, group: chosen.group, status, message, duration: performance.now() - start };
  }

  return { run, dispose };
}

async function runCase({ needs, run }: Case, device: Device, shared: Shared): Promise<void> {
  const context = await shared.context;
  const owned: Context[] = [];
  const fixture: Fixture = {
    device,
    context,
    queue: context.createQueue(),
    async kernel(source, name) {
      const program = shared.programs.get(source) ?? context.buildProgram(source);
      shared.programs.set(source, program);
      return (await program).kernel(name);
    },
    async ownContext(devices = [device]) {
      owned.push(await createContext(devices));
      return owned.at(-1)!;
    },
  };
  try {
    if (needs && !device.features.has(needs)) {
      const refused = REFUSALS[needs];
      if (refused) await fails('UNSUPPORTED', refused(fixture));
      throw new Unsupported(`The device lacks '${needs}'`);
    }
    await run(fixture);
  } catch (error) {
    await Promise.allSettled([fixture.queue, ...owned].map((resource) => resource.dispose()));
    throw error;
  }
  // Disposal reports a failure that the case never saw.
  await Promise.all([fixture.queue, ...owned].map((resource) => resource.dispose()));
}

function withinTime(work: Promise<void>, timeout: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Still not done after ${timeout} ms`)), timeout);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
