// The compiler's side of a build. It runs on a thread of its own and keeps each program's checked source there.
import { type CompiledUnit, compile, link, type Program } from '@sdk/compiler';
import type { SourceUnit } from '@sdk/core/backend';
import { readFile } from '#host';
import { type LaunchFacts, prove, type Verdict } from '../bounds/prove.js';
import type { Sketch } from '../bounds/sketch.js';
import { emitChecked } from '../check/emit.js';
import type { Probes } from '../check/plan.js';
import { FEATURES } from '../device.js';
import { emitKernel } from '../emit/kernel.js';
import type { LaunchShape } from '../variant.js';

/** A unit with the text of each file that it included, so that it builds the same anywhere. */
export interface SealedUnit {
  readonly unit: SourceUnit;
  readonly files: Readonly<Record<string, string>>;
}

const units = new Map<number, CompiledUnit>();
const programs = new Map<number, Program>();

export const service = {
  /** With `files`, nothing is read from disk. */
  compile(id: number, unit: SourceUnit, files?: SealedUnit['files']) {
    const sealed = files && new Map(Object.entries(files));
    const compiled = compile(unit, { features: FEATURES }, sealed ? (path) => sealed.get(path) : readFile);
    units.set(id, compiled);
    return { log: compiled.log, files: Object.fromEntries(compiled.files) };
  },

  link(id: number, unitIds: readonly number[], flags: readonly string[]) {
    const program = link(
      unitIds.map((each) => units.get(each)!),
      flags,
    );
    const kernels = program.signatures.map((signature) => ({
      signature,
      localMemory: program.localMemory(signature.name),
    }));
    programs.set(id, program);
    return { kernels, log: program.log };
  },

  /** The code relies on the given claims, or on all that hold in the given launch. */
  emit(id: number, name: string, shape: LaunchShape, basis: Verdict | LaunchFacts | undefined, probes?: Probes) {
    const program = programs.get(id)!;
    const judge =
      basis === undefined ? basis : (sketch: Sketch) => (typeof basis === 'string' ? basis : prove(sketch, basis));
    const { bytes, info, verdict, sketch } = probes
      ? emitChecked(program, name, shape, probes)
      : emitKernel(program.lower(name), shape, judge);
    return { module: new WebAssembly.Module(bytes), info, verdict, sketch, formats: program.formats };
  },

  forget(id: number): void {
    units.delete(id);
    programs.delete(id);
  },
};
