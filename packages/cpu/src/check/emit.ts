// A checked kernel is an instrumented one on the scalar path, with its plan attached.
import type { Program } from '@sdk/compiler';
import { type EmittedKernel, emitKernel } from '../emit/kernel.js';
import { specialize } from '../emit/specialize.js';
import type { LaunchShape } from '../variant.js';
import { withCustomSection } from '../wasm/module.js';
import { instrument } from './instrument.js';
import { type CheckPlan, PLAN_SECTION, type Probes } from './plan.js';
import { promoteTaints } from './promote.js';

export function emitChecked(program: Program, name: string, shape: LaunchShape, probes: Probes): EmittedKernel {
  const { kernel, sites } = instrument(program.lowerWithNotes(name), probes.trace !== undefined);
  // What is promoted can no longer be shown.
  const follows = probes.trace !== undefined || probes.watch !== undefined;
  const promotes = !follows && sites.some((site) => site.kind === 'access' && site.space === 'private');
  const emitted = emitKernel(promotes ? promoteTaints(specialize(kernel, shape), sites) : kernel, shape);
  const { objects, hasBarriers } = emitted.info;
  const plan: CheckPlan = { ...probes, signature: kernel.signature, sites, objects, hasBarriers };
  return { ...emitted, bytes: withCustomSection(emitted.bytes, PLAN_SECTION, JSON.stringify(plan)) };
}
