import { type BackendKernel, type KernelLimits, type KernelSignature, layOutValues } from '@sdk/core/backend';
import type { Resource } from '../driver/addon.js';
import { cString, type Owned } from '../driver/driver.js';
import type { Session } from '../session.js';
import { largestWorkGroup, type Registers } from './nvidia.js';

export interface Kernel extends BackendKernel {
  readonly resource: Resource;
  readonly valueOffsets: readonly number[];
}

export interface NamedKernel extends Owned {
  readonly name: string;
}

const PROGRAM = { NUM_KERNELS: 0x1167, KERNEL_NAMES: 0x1168 };
const WORK_GROUP = { SIZE: 0x11b0, LOCAL_MEM_SIZE: 0x11b2, PREFERRED_MULTIPLE: 0x11b3 };

export async function kernelNames({ driver }: Session, program: Owned): Promise<string[]> {
  if ((await driver.number(['clGetProgramInfo', program.handle, PROGRAM.NUM_KERNELS])) === 0) return [];
  return (await driver.text(['clGetProgramInfo', program.handle, PROGRAM.KERNEL_NAMES])).split(';').filter(Boolean);
}

export async function createKernel({ driver }: Session, program: Owned, name: string): Promise<NamedKernel> {
  return { name, ...(await driver.create('clCreateKernel', 'clReleaseKernel', program.handle, cString(name))) };
}

export async function describeKernel(
  { driver, devices }: Session,
  kernel: Owned,
  signature: KernelSignature,
  registers: Registers = {},
): Promise<Kernel> {
  const used = Object.hasOwn(registers, signature.name) ? registers[signature.name] : undefined;
  const limits = devices.map(async (device): Promise<KernelLimits> => {
    const number = (key: number) => driver.number(['clGetKernelWorkGroupInfo', kernel.handle, device.handle, key]);
    return {
      maxWorkGroupSize: used && device.nvidia ? largestWorkGroup(device, used) : await number(WORK_GROUP.SIZE),
      preferredWorkGroupMultiple: await number(WORK_GROUP.PREFERRED_MULTIPLE),
      localMemory: await number(WORK_GROUP.LOCAL_MEM_SIZE),
    };
  });
  const valueOffsets = layOutValues(signature.params).offsets;
  return { resource: kernel.resource, signature, valueOffsets, limits: await Promise.all(limits) };
}
