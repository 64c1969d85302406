// Chooses how a gang makes each access: once for all lanes, evenly spaced, scattered, or lane by lane.
import type { MemoryAccess } from '@sdk/compiler/ir';
import { operandsOf, resultsOf } from '@sdk/compiler/ir';
import { type Expression, immediate, op } from '../../wasm/expression.js';
import { anyLane, eachLane } from '../each-lane.js';
import { type Gang, registerCount, shapeName, type Vector, words } from '../gang.js';
import { attempt } from '../linear.js';
import { allocate, asHeld, define } from '../values.js';
import { type Attempt, scatteredAddresses, spacedAddresses } from './addresses.js';
import { emitTally, emitUnrolled, isTally } from './atomics.js';
import { loadElements } from './elements.js';
import { isPacked, loadPacked } from './packed.js';
import { regionOf } from './region.js';
import { accessLane } from './scalar.js';
import { emitStore } from './stores.js';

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
  const hold = (held: readonly (readonly Expression[])[]) => {
    for (const [index, form] of forms.entries())
      for (const [at, local] of form.entries()) code.set(local, held[index]?.[at] ?? words(gang, () => 0));
  };
  const deliver = (vectors: readonly Vector[]) => hold(vectors.map((each, at) => asHeld(gang, results[at]!, each)));
  const types = results.map(({ type }) => type);
  const exact = () => deliver(eachLane(gang, inputs, types, (lane) => accessLane(gang, access, lane)));

  const run = (found: Attempt, spread: number, otherwise: () => void) => {
    if (access.kind === 'store') return emitStore(gang, access, spread, found, otherwise);
    const doubts = access.kind === 'atomic' ? [op('i32.ne', gang.mask, gang.full), ...found.doubts] : found.doubts;
    const fast = () => {
      const addresses = found.addresses();
      if (access.kind === 'atomic') {
        emitUnrolled(gang, access, addresses);
        hold([]);
      } else if (shapes.shorts.has(results[0]!) && isPacked(access, found.step))
        hold([loadPacked(gang, access, addresses)]);
      else deliver(loadElements(gang, access, addresses, spread));
    };
    return attempt(gang, doubts, fast, otherwise);
  };

  // A global atomic costs far more than the loop around it.
  const slow = access.kind === 'atomic' && (access.space === 'global' || !gang.plans.unread.has(access));
  if (access.kind === 'atomic' && isTally(gang, access)) hold([emitTally(gang, access)]);
  else if (slow || shapes.varying.has(access.root)) exact();
  else chooseAddresses(gang, access, run, exact);
  for (const [index, form] of forms.entries()) define(gang, results[index]!, form);
}

/** What an evenly spaced access must test. */
export function doubtsAbout(gang: Gang, access: MemoryAccess): readonly Expression[] {
  return spacedAddresses(gang, access, regionOf(gang, access, anyLane(gang))).doubts;
}

function chooseAddresses(
  gang: Gang,
  access: MemoryAccess,
  run: (found: Attempt, spread: number, otherwise: () => void) => void,
  exact: () => void,
): void {
  const { shapes } = gang;
  const region = regionOf(gang, access, anyLane(gang));
  const spaced = () => spacedAddresses(gang, access, region);
  const scattered = () => run(scatteredAddresses(gang, access, region), region.spread, exact);

  const progression = shapes.progressions.get(access.offset);
  if (gang.trusted.has(access)) run({ ...spaced(), doubts: [] }, region.spread, exact);
  else if (progression) run(spaced(), region.spread, progression.likely ? exact : scattered);
  else if (shapes.varying.has(access.offset)) scattered();
  else if (access.space === 'private') run(spaced(), region.spread, exact);
  else exact();
}
