// The compiler's side of a build. It runs on a thread of its own and keeps each program's checked source there.
import { host } from '@sdk/compiler/host';
import type { SourceUnit } from '@sdk/core/backend';
import { type CompiledUnit, compile, link, type Program, type Target } from '../index.js';

/** A unit with the text of each file that it included, so that it builds the same anywhere. */
export interface SealedUnit {
  readonly unit: SourceUnit;
  readonly files: Readonly<Record<string, string>>;
}

const units = new Map<number, CompiledUnit>();
const programs = new Map<number, Program>();

export const programOf = (id: number) => programs.get(id)!;

/** A backend serves these beside its own function that emits code for `programOf(id)`. */
export const builds = {
  /** With `files`, nothing is read from disk. */
  compile(id: number, target: Target, unit: SourceUnit, files?: SealedUnit['files']) {
    const sealed = files && new Map(Object.entries(files));
    const compiled = compile(unit, target, sealed ? (path) => sealed.get(path) : host.readFile);
    units.set(id, compiled);
    return { log: compiled.log, files: Object.fromEntries(compiled.files) };
  },

  link(id: number, target: Target, unitIds: readonly number[], flags: readonly string[]) {
    const program = link(
      unitIds.map((each) => units.get(each)!),
      flags,
      target,
    );
    const kernels = program.signatures.map((signature) => ({
      signature,
      localMemory: program.localMemory(signature.name),
    }));
    programs.set(id, program);
    return { kernels, log: program.log };
  },

  forget(id: number): void {
    units.delete(id);
    programs.delete(id);
  },
};
