// The caller's side of a build, for a backend that serves `builds` on a thread. It loads none of the compiler.
import type {
  BackendContext,
  BackendKernel,
  BackendObject,
  BackendProgram,
  KernelSignature,
  Linker,
  SourceUnit,
} from '@sdk/core/backend';
import type { Target } from '../target.js';
import { decodeBinary, encodeBinary } from './binary.js';
import type { ServiceClient } from './thread.js';
import type { builds, SealedUnit } from './units.js';

export interface LinkedKernel {
  /** Names the program on the compiler's thread. */
  readonly program: number;
  readonly signature: KernelSignature;
  readonly localMemory: number;
}

export interface ProgramHost {
  /** The backend's package, which marks its binaries. */
  readonly name: string;
  readonly target: Target;
  readonly compiler: ServiceClient<typeof builds>;
  createKernel(linked: LinkedKernel): OwnedKernel | Promise<OwnedKernel>;
}

type OwnedKernel = BackendKernel & { release?(): void };

interface SealedObject extends BackendObject {
  readonly id: number;
  readonly sealed: SealedUnit;
}

let lastId = 0;

/** Names a unit, a program or a kernel's code across threads. */
export const newId = () => ++lastId;

/** A build checks the source. The backend emits code for each kernel when it is first launched. */
export function createPrograms(backend: ProgramHost): Pick<BackendContext, 'build' | 'load'> & { linker: Linker } {
  const { name, target, compiler } = backend;
  // A compiler thread that has stopped holds nothing.
  const forget = (id: number) => void compiler('forget', id).catch(() => {});

  async function compile(unit: SourceUnit, known?: SealedUnit['files']): Promise<SealedObject> {
    const id = newId();
    const { log, files } = await compiler('compile', id, target, unit, known);
    return { id, log, sealed: { unit, files }, release: () => forget(id) };
  }

  async function link(given: readonly BackendObject[], flags: readonly string[]): Promise<BackendProgram> {
    const objects = given as readonly SealedObject[];
    const program = newId();
    const ids = objects.map(({ id }) => id);
    const linked = await compiler('link', program, target, ids, flags);
    const made = linked.kernels.map((kernel) => backend.createKernel({ ...kernel, program }));
    const kernels = await Promise.all(made).catch((error) => {
      forget(program);
      throw error;
    });
    const units = objects.map(({ sealed }) => sealed);
    return {
      kernels,
      log: linked.log,
      binary: () => encodeBinary(name, { units, flags }),
      release() {
        for (const kernel of kernels) kernel.release?.();
        forget(program);
      },
    };
  }

  async function buildAll(
    units: readonly { unit: SourceUnit; files?: SealedUnit['files'] }[],
    flags: readonly string[],
  ) {
    const objects: SealedObject[] = [];
    try {
      for (const { unit, files } of units) objects.push(await compile(unit, files));
      return await link(objects, flags);
    } finally {
      for (const object of objects) object.release();
    }
  }

  return {
    build: (unit) => buildAll([{ unit }], []),
    load: (binary) => decodeBinary(name, binary).then(({ units, flags }) => buildAll(units, flags)),
    linker: { compile: (unit) => compile(unit), link },
  };
}
