// Chooses how a gang makes each access: once for all lanes, evenly spaced, scattered, or lane by lane.
import type { Load, MemoryAccess, Store } from '@sdk/compiler/ir';
import { operandsOf, resultsOf } from '@sdk/compiler/ir';
import { spanOf } from '@sdk/compiler/passes';
import { LOCAL_MARGIN } from '../../layout.js';
import { type Expression, immediate, op } from '../../wasm/expression.js';
import { anyLane, eachLane } from '../each-lane.js';
import { type Gang, registerCount, shapeName, type Vector } from '../gang.js';
import { attempt } from '../linear.js';
import { blender } from '../masks.js';
import { allocate, define, vectorOf } from '../values.js';
import { type Attempt, divert, scatteredAddresses, spacedAddresses } from './addresses.js';
import { loadElements, storeElements } from './elements.js';
import { regionOf } from './region.js';
import { accessLane } from './scalar.js';

export function emitAccess(gang: Gang, access: MemoryAccess): void {
  const { code, shapes } = gang;
  const results = resultsOf(access);
  const inputs = operandsOf(access);
  const perLane = gang.lanes > 1 && !gang.soloLane && (access.space === 'private' || access.kind === 'atomic');
  if (!perLane && !inputs.some((value) => shapes.varying.has(value))) {
    const broadcast = gang.plans.broadcasts.has(access);
    for (const [index, local] of accessLane(gang, access, anyLane(gang), broadcast).entries()) {
      const result = results[index]!;
      if (broadcast) code.remember(gang.forms.vector, result, Array(registerCount(gang, result.type)).fill(local));
      define(gang, result, [broadcast ? immediate(`${shapeName(result.type)}.extract_lane`, [0], local) : local]);
    }
    return;
  }

  const forms = results.map((result) => allocate(gang, result));
  const deliver = (vectors: readonly Vector[]) => {
    for (const [index, form] of forms.entries())
      for (const [at, local] of form.entries()) code.set(local, vectors[index]![at]!);
  };
  const types = results.map(({ type }) => type);
  const exact = () => deliver(eachLane(gang, inputs, types, (lane) => accessLane(gang, access, lane)));
  if (access.kind === 'atomic' || shapes.varying.has(access.root)) exact();
  else emitVectorAccess(gang, access, deliver, exact);
  for (const [index, form] of forms.entries()) define(gang, results[index]!, form);
}

/** What an evenly spaced access must test. */
export function doubtsAbout(gang: Gang, access: MemoryAccess): readonly Expression[] {
  return spacedAddresses(gang, access, regionOf(gang, access, anyLane(gang))).doubts;
}

function emitVectorAccess(gang: Gang, access: Load | Store, deliver: (loaded: Vector[]) => void, exact: () => void) {
  const { shapes } = gang;
  const region = regionOf(gang, access, anyLane(gang));
  const run = (found: Attempt, otherwise: () => void) => {
    if (access.kind === 'store') emitStore(gang, access, region.spread, found, otherwise);
    else
      attempt(
        gang,
        found.doubts,
        () => deliver(loadElements(gang, access, found.addresses(), region.spread)),
        otherwise,
      );
  };
  const scattered = () => run(scatteredAddresses(gang, access, region), exact);

  const progression = shapes.progressions.get(access.offset);
  if (gang.trusted.has(access)) run({ ...spacedAddresses(gang, access, region), doubts: [] }, exact);
  else if (progression) run(spacedAddresses(gang, access, region), progression.likely ? exact : scattered);
  else if (shapes.varying.has(access.offset)) scattered();
  else if (access.space === 'private') run(spacedAddresses(gang, access, region), exact);
  else exact();
}

function emitStore(gang: Gang, access: Store, spread: number, found: Attempt, otherwise: () => void): void {
  const { code } = gang;
  const { doubts, step, overhang } = found;
  const values = () => access.values.map((value) => vectorOf(gang, value));
  const whole = () => storeElements(gang, access, found.addresses(), spread, values());
  const diverted = () => storeElements(gang, access, divert(gang, found.addresses()), spread, values());
  const blended = () => {
    const addresses = found.addresses();
    const blend = blender(gang);
    const before = loadElements(gang, access, addresses, spread);
    const mixed = values().map((value, index) => blend(value, before[index]!).map((each) => code.let(each)));
    storeElements(gang, access, addresses, spread, mixed);
  };

  // No other thread uses private or local memory, so idle lanes may write back what is there, each in its own place.
  const partial = op('i32.ne', gang.mask, gang.full);
  const blends =
    access.space === 'private'
      ? overhang === 0
      : access.space === 'local' && Math.abs(step ?? 0) >= spanOf(access) && overhang <= LOCAL_MARGIN;
  if (blends) attempt(gang, doubts, () => attempt(gang, [partial], whole, blended), otherwise);
  else if (spread > 1) attempt(gang, [partial, ...doubts], whole, otherwise);
  else if (step === undefined) attempt(gang, doubts, diverted, otherwise);
  else attempt(gang, doubts, () => attempt(gang, [partial], whole, diverted), otherwise);
}
