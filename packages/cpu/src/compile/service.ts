// What the compiler's thread does for this backend.
import { builds, programOf } from '@sdk/compiler/units';
import { type LaunchFacts, prove, type Verdict } from '../bounds/prove.js';
import type { Sketch } from '../bounds/sketch.js';
import { emitChecked } from '../check/emit.js';
import type { Probes } from '../check/plan.js';
import { emitKernel } from '../emit/kernel.js';
import type { LaunchShape } from '../variant.js';
import { engineFuses } from '../wasm/fusing.js';

export const service = {
  ...builds,

  link: (...[id, target, ...rest]: Parameters<typeof builds.link>) =>
    builds.link(id, { ...target, fuses: engineFuses() }, ...rest),

  /** The code relies on the given claims, or on all that hold in the given launch. */
  emit(id: number, name: string, shape: LaunchShape, basis: Verdict | LaunchFacts | undefined, probes?: Probes) {
    const program = programOf(id);
    const judge =
      basis === undefined ? basis : (sketch: Sketch) => (typeof basis === 'string' ? basis : prove(sketch, basis));
    const { bytes, info, verdict, sketch } = probes
      ? emitChecked(program, name, shape, probes)
      : emitKernel(program.lower(name), shape, judge);
    return { module: new WebAssembly.Module(bytes), info, verdict, sketch, formats: program.formats };
  },
};
