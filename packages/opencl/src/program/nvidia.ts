// NVIDIA's driver says of every kernel that its work-groups hold at most 256 items, and runs up to 1024. The true limit
// follows from the registers that the kernel uses, which only the assembler's verbose log tells.
import { randomUUID } from 'node:crypto';
import type { OpenCLDevice } from '../discovery.js';

/** By kernel name. Part of the stored format: see binary.ts. */
export type Registers = Readonly<Record<string, number>>;

export const VERBOSE = '-cl-nv-verbose';

/** A line that makes the assembler's input new: when the driver's cache has the output, there is no log. */
export const uniqueLine = (): string => `__asm__("// ${randomUUID()}");`;

export function readRegisters(log: string): Registers {
  const registers = new Map<string, number>();
  for (const section of log.split("Compiling entry function '").slice(1)) {
    const name = section.slice(0, section.indexOf("'"));
    const used = /Used (\d+) registers/.exec(section)?.[1];
    if (used) registers.set(name, Math.max(registers.get(name) ?? 0, Number(used)));
  }
  return Object.fromEntries(registers);
}

/** Leaves out what the driver says of every program, and the verbose log unless the user asked for it. */
export function tidyLog(log: string, flags: readonly string[]): string {
  const tidied = log.replace(/^.*is a kernel, so overriding noinline attribute.*\n?/gm, '');
  return flags.includes(VERBOSE) ? tidied : tidied.replace(/^(ptxas|nvlink) +(info|\.) .*\n?/gm, '');
}

const WARP = 32;
const PARTITIONS = 4;

/** Each partition of a multiprocessor holds whole warps, whose items get registers in eights. */
export function largestWorkGroup({ nvidia, limits }: OpenCLDevice, registers: number): number {
  const warps = Math.floor(nvidia!.registersPerGroup / PARTITIONS / (Math.ceil(registers / 8) * 8 * WARP));
  return Math.min(warps * PARTITIONS * WARP, limits.maxWorkGroupSize);
}

/** Asked for argument info, the driver writes assembly that it cannot read for a kernel without parameters. */
export const choked = ({ message }: Error): boolean => /ptxas .*Parsing error near '}'/.test(message);
