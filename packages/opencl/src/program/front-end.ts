// Our own compiler's reading of a program, on a thread of its own.
import { setTimeout } from 'node:timers/promises';
import { connect, type ServiceClient } from '@sdk/compiler/thread';
import { ComputeError, formatDiagnostics, type KernelSignature, type SourceUnit } from '@sdk/core/backend';
import type { OpenCLDevice } from '../discovery.js';
import type { Recipe } from './compile.js';
import type { FrontEnd } from './front-end-thread.js';
import type { Hints } from './signatures.js';

export interface Reading {
  readonly signatures: Hints;
  /** Throws the driver's error, with our compiler's positions if the driver gave none, as linkers do not. */
  locate(error: ComputeError): Promise<never>;
  /** Throws our compiler's error for a program that the driver builds and then ends the process on. */
  refuseFatal(): Promise<void>;
}

/** PoCL overflows its own stack on these. */
const FATAL_TO_POCL = /has no recursion|bytes of private memory/;

let call: ServiceClient<FrontEnd> | undefined;

/** Starts the reading if it will be needed, to run beside the driver's build, which should follow. */
export async function readAhead(units: readonly SourceUnit[], recipe: Recipe, device: OpenCLDevice): Promise<Reading> {
  const { features, extensions, version } = device;
  let reading: Promise<readonly KernelSignature[] | ComputeError> | undefined;
  const read = () => {
    call ??= connect<FrontEnd>(new URL('./front-end-thread.js', import.meta.url));
    reading ??= call('signatures', units, { features, extensions, version }).catch((error: ComputeError) => error);
    return reading;
  };
  const namesTypes = recipe.sources.some(({ files }) =>
    files.some(({ text }) => /\b(struct|union|typedef)\b/.test(text)),
  );
  if (namesTypes || device.pocl) {
    // Starting the thread takes milliseconds, so it gets a turn of the event loop to itself.
    const starting = call === undefined;
    if (starting) await setTimeout(1);
    void read();
    if (starting) await setTimeout(1);
  }

  return {
    async signatures() {
      const result = await read();
      return result instanceof Error ? [] : result;
    },
    async refuseFatal() {
      const ours = device.pocl && (await read());
      if (ours instanceof Error && ours.diagnostics.some(({ message }) => FATAL_TO_POCL.test(message))) throw ours;
    },
    async locate(error) {
      const placed = error.code !== 'BUILD_FAILED' || error.diagnostics.some(({ severity }) => severity === 'error');
      const ours = placed ? undefined : await read();
      if (!(ours instanceof Error) || ours.code !== 'BUILD_FAILED' || ours.diagnostics.length === 0) throw error;
      const { diagnostics } = ours;
      throw new ComputeError(error.code, `${error.message}\n${formatDiagnostics(diagnostics)}`, { diagnostics });
    },
  };
}
