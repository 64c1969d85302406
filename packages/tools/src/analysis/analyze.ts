import {
  type BuildOptions,
  ComputeError,
  createContext,
  type Device,
  type Extents,
  type Kernel,
  readSource,
} from '@sdk/core';
import { checkOptions } from '@sdk/core/validation';
import { frontEnd } from '../source/front-end.js';
import { product } from '../statistics.js';
import { adviceFor } from './advice.js';
import type { KernelAnalysis, SourceAnalysis, Support } from './results.js';

export interface AnalyzeOptions {
  /** By default, every kernel of the source. */
  readonly kernel?: string;
  readonly build?: BuildOptions;
  /** The work-group size to assume. */
  readonly local?: Extents;
  /** Scalar arguments by name, which make strides exact. */
  readonly values?: Readonly<Record<string, number>>;
  /** The source is built on each, to learn which can run it. */
  readonly devices?: readonly Device[];
}

/** Tells how each kernel uses memory and where it diverges, without running it on a device. */
export async function analyze(source: string | URL, options: AnalyzeOptions = {}): Promise<KernelAnalysis[]> {
  checkOptions(options, ['kernel', 'build', 'local', 'values', 'devices'], 'analyze');
  const { kernel, build = {}, values, devices = [] } = options;
  const local = options.local === undefined ? undefined : [options.local].flat();
  if (
    local &&
    !(local.length >= 1 && local.length <= 3 && local.every((size) => Number.isSafeInteger(size) && size > 0))
  )
    throw new ComputeError('INVALID_ARGUMENT', `local is [${local}]. Give one to three whole numbers above 0.`);
  const unit = await readSource(source, build);
  const analyses = await frontEnd()('analyze', unit, kernel, { local, values });

  const parameters = (await frontEnd()('signatures', unit, false)).flatMap(({ params }) => params);
  const scalars = parameters
    .filter((one) => one.kind === 'value' && one.layout.kind === 'scalar')
    .map(({ name }) => name);
  const stray = Object.keys(values ?? {}).find((name) => !scalars.includes(name));
  if (stray !== undefined)
    throw new ComputeError(
      'INVALID_ARGUMENT',
      `No kernel has a scalar parameter '${stray}'. There is ${[...new Set(scalars)].join(', ') || 'none'}.`,
    );

  const verdicts: Support[][] = [];
  for (const device of devices) {
    const errors = await tryOn(device, source, build, analyses, local);
    verdicts.push(errors.map((error) => ({ device, error })));
  }
  return analyses.map((analysis, index) => {
    const support = verdicts.map((byKernel) => byKernel[index]!);
    return { ...analysis, support, findings: adviceFor(analysis, support) };
  });
}

/** For each kernel, why the device cannot run it. */
async function tryOn(
  device: Device,
  source: string | URL,
  build: BuildOptions,
  analyses: readonly SourceAnalysis[],
  local?: number[],
) {
  const context = await createContext(device);
  try {
    const program = await context.buildProgram(source, build);
    // A kernel may be defined only for devices with some extension.
    const absent = new ComputeError('UNSUPPORTED', 'its macros leave the kernel out.');
    return analyses.map(({ kernel }) =>
      program.kernelNames.includes(kernel) ? overLimits(program.kernel(kernel), device, local) : absent,
    );
  } catch (error) {
    if (!(error instanceof ComputeError)) throw error;
    return analyses.map(() => error);
  } finally {
    await context.dispose();
  }
}

function overLimits(
  kernel: Kernel,
  { limits }: Device,
  local: readonly number[] | undefined,
): ComputeError | undefined {
  const { localMemory, maxWorkGroupSize } = kernel.limits();
  const items = product(local ?? kernel.requiredLocalSize ?? []);
  if (localMemory > limits.localMemory)
    return new ComputeError(
      'OUT_OF_MEMORY',
      `it needs ${localMemory} bytes of local memory, and the device has ${limits.localMemory}.`,
    );
  if (items > maxWorkGroupSize)
    return new ComputeError(
      'INVALID_ARGUMENT',
      `a work-group of ${items} is over its limit of ${maxWorkGroupSize} there.`,
    );
  return undefined;
}
