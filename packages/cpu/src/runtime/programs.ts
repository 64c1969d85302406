import type { BackendContext, BackendObject, BackendProgram, Linker, SourceUnit } from '@sdk/core/backend';
import { decodeBinary, encodeBinary } from '../compile/binary.js';
import { compiler, forget, newId } from '../compile/client.js';
import type { SealedUnit } from '../compile/service.js';
import { MOST_WORK_GROUP_SIZE } from '../device.js';
import { MOST_LANES } from '../variant.js';
import { type CpuKernel, type Machine, Variants } from './variants.js';

interface CpuObject extends BackendObject {
  readonly id: number;
  readonly sealed: SealedUnit;
}

/** A build checks the source. Code is emitted for each kernel when it is first launched. */
export function createPrograms(
  machine: Machine,
  deviceCount: number,
): Pick<BackendContext, 'build' | 'load'> & { linker: Linker } {
  async function compile(unit: SourceUnit, known?: SealedUnit['files']): Promise<CpuObject> {
    const id = newId();
    const { log, files } = await compiler()('compile', id, unit, known);
    return { id, log, sealed: { unit, files }, release: () => forget(id) };
  }

  async function link(given: readonly BackendObject[], flags: readonly string[]): Promise<BackendProgram> {
    const objects = given as readonly CpuObject[];
    const id = newId();
    const linked = await compiler()(
      'link',
      id,
      objects.map((object) => object.id),
      flags,
    );
    const kernels = linked.kernels.map(({ signature, localMemory }): CpuKernel => {
      const preferredWorkGroupMultiple = machine.simd ? MOST_LANES : 1;
      const limits = { maxWorkGroupSize: MOST_WORK_GROUP_SIZE, preferredWorkGroupMultiple, localMemory };
      return {
        signature,
        limits: Array(deviceCount).fill(limits),
        variants: new Variants(machine, id, signature.name),
      };
    });
    const units = objects.map(({ sealed }) => sealed);
    return {
      kernels,
      log: linked.log,
      binary: () => encodeBinary({ units, flags }),
      release() {
        for (const { variants } of kernels) variants.release();
        forget(id);
      },
    };
  }

  async function buildAll(
    units: readonly { unit: SourceUnit; files?: SealedUnit['files'] }[],
    flags: readonly string[],
  ) {
    const objects: CpuObject[] = [];
    try {
      for (const { unit, files } of units) objects.push(await compile(unit, files));
      return await link(objects, flags);
    } finally {
      for (const object of objects) object.release();
    }
  }

  return {
    build: (unit) => buildAll([{ unit }], []),
    load: (binary) => decodeBinary(binary).then(({ units, flags }) => buildAll(units, flags)),
    linker: { compile: (unit) => compile(unit), link },
  };
}
