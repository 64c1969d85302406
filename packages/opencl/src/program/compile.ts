// The driver's compiler and linker.
import { ComputeError, formatDiagnostics } from '@sdk/core/backend';
import pLimit from 'p-limit';
import { cString, type Owned, words } from '../driver/driver.js';
import { driverError } from '../driver/errors.js';
import type { Session } from '../session.js';
import { buildError, parseLog } from './diagnostics.js';
import { choked, type Registers, readRegisters, tidyLog, uniqueLine, VERBOSE } from './nvidia.js';
import type { Source } from './source.js';
import { withStaged } from './staging.js';

/** A driver's program, executable or only compiled. */
export interface Built extends Owned {
  readonly log: string;
  readonly registers?: Registers;
}

/** All that is needed to build a program again. Part of the stored format: see binary.ts. */
export interface Recipe {
  readonly sources: readonly Source[];
  /** Present if the sources were compiled apart and then linked. */
  readonly linkFlags?: readonly string[];
}

const ARGUMENT_INFO = '-cl-kernel-arg-info';
const BUILD_LOG = 0x1183;
const BINARY_SIZES = 0x1165;
const BINARIES = 0x1166;
/** Compiling, linking or building failed, or its options were refused. */
const SOURCE_FAILURES = [-11, -15, -17];
const OPTION_FAILURES = [-43, -66, -67];

/** Node's pool has four threads, and files and DNS need some of them. */
export const slowCall = pLimit(2);

export const buildRecipe = (session: Session, recipe: Recipe): Promise<Built> =>
  withArgumentInfo((extra) => build(session, recipe, extra));

export const compileObject = (session: Session, source: Source): Promise<Built> =>
  withArgumentInfo((extra) => compile(session, source, 'Compile', extra));

/** `objects` were compiled from the recipe's sources. */
export const linkObjects = (session: Session, objects: readonly Owned[], recipe: Recipe): Promise<Built> =>
  withArgumentInfo((extra) => (extra.length > 0 ? link(session, objects, recipe) : build(session, recipe, extra)));

function withArgumentInfo(attempt: (extraFlags: readonly string[]) => Promise<Built>): Promise<Built> {
  return attempt([ARGUMENT_INFO]).catch((error: Error) => (choked(error) ? attempt([]) : Promise.reject(error)));
}

async function build(session: Session, recipe: Recipe, extraFlags: readonly string[]): Promise<Built> {
  if (!recipe.linkFlags) return compile(session, recipe.sources[0]!, 'Build', extraFlags);
  const objects: Built[] = [];
  try {
    for (const source of recipe.sources) objects.push(await compile(session, source, 'Compile', extraFlags));
    return await link(session, objects, recipe);
  } finally {
    for (const { resource } of objects) session.driver.release(resource);
  }
}

function compile(session: Session, source: Source, step: 'Build' | 'Compile', extraFlags: readonly string[]) {
  const { driver, context, devices } = session;
  const { nvidia } = devices[0]!;
  return withStaged(source, nvidia ? uniqueLine() : '', async ({ text, flags, restorePositions }) => {
    const bytes = Buffer.from(text);
    const args = [context.handle, 1, [bytes], words([bytes.length])];
    const program = await driver.create('clCreateProgramWithSource', 'clReleaseProgram', ...args);
    const options = cString([...flags, ...extraFlags, ...(nvidia ? [VERBOSE] : [])].join(' '));
    const status = await slowCall(() => driver.status(`cl${step}Program`, program.handle, 0, 0, options));
    return conclude(session, { ...program, status }, [source], source.flags, restorePositions);
  });
}

async function link(session: Session, objects: readonly Owned[], { sources, linkFlags = [] }: Recipe): Promise<Built> {
  const { pocl, nvidia } = session.devices[0]!;
  // The specification makes argument info a compiler's option, but PoCL forgets it unless the linker is told too.
  const flags = [...linkFlags, ...(pocl ? [ARGUMENT_INFO] : []), ...(nvidia ? [VERBOSE] : [])];
  const handles = words(objects.map(({ handle }) => handle));
  const args = [session.context.handle, 0, 0, cString(flags.join(' ')), objects.length, handles, 0, 0];
  const program = await slowCall(() => session.driver.attempt('clLinkProgram', 'clReleaseProgram', ...args));
  return conclude(session, program, sources, linkFlags, (log) => log);
}

/** One for each device. */
export async function fetchBinaries({ driver, devices }: Session, program: Owned): Promise<Uint8Array[]> {
  const sizes = await slowCall(() =>
    driver.numbers(['clGetProgramInfo', program.handle, BINARY_SIZES], devices.length),
  );
  const binaries = sizes.map((size) => new Uint8Array(size));
  if (sizes.includes(0)) return [];
  await driver.call('clGetProgramInfo', program.handle, BINARIES, 8 * devices.length, binaries);
  return binaries;
}

/** `undefined` if the driver refuses them. */
export async function loadBinaries(session: Session, binaries: readonly Uint8Array[]): Promise<Owned | undefined> {
  const { driver, context, devices } = session;
  const handles = words(devices.map(({ handle }) => handle));
  const args = [context.handle, devices.length, handles, words(binaries.map(({ length }) => length)), binaries, 0];
  const program = await driver.attempt('clCreateProgramWithBinary', 'clReleaseProgram', ...args);
  if (program.status === 0 && (await slowCall(() => driver.status('clBuildProgram', program.handle))) === 0) {
    return program;
  }
  driver.release(program.resource);
  return undefined;
}

/** Releases the program if it failed. */
async function conclude(
  { driver, devices }: Session,
  { handle, resource, status }: Owned & { status: number },
  sources: readonly Source[],
  flags: readonly string[],
  restorePositions: (log: string) => string,
): Promise<Built> {
  const readLog = (device: number) => driver.text(['clGetProgramBuildInfo', handle, device, BUILD_LOG]).catch(() => '');
  const logs = handle === 0 ? [] : await Promise.all(devices.map((device) => readLog(device.handle)));
  const whole = [...new Set(logs)].join('\n');
  const raw = restorePositions(tidyLog(whole, flags).trim());
  const diagnostics = await parseLog(raw, sources);
  if (status === 0)
    return { handle, resource, log: formatDiagnostics(diagnostics) || raw, registers: readRegisters(whole) };

  driver.release(resource);
  if (OPTION_FAILURES.includes(status)) {
    const message = `The driver does not take the options "${flags.join(' ')}": use OpenCL's or its vendor's.\n${raw}`;
    throw new ComputeError('BUILD_FAILED', message.trim());
  }
  if (!SOURCE_FAILURES.includes(status)) throw driverError('build the program', status);
  throw buildError(devices, raw, diagnostics);
}
