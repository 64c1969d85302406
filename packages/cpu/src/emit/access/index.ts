// Chooses how a gang makes each access: once for all lanes, evenly spaced, scattered, or lane by lane.
import type { Load, MemoryAccess, Store } from '@sdk/compiler/ir';
import { operandsOf, resultsOf } from '@sdk/compiler/ir';
import { op } from '../../wasm/expression.js';
import { anyLane, eachLane } from '../each-lane.js';
import type { Gang, Vector } from '../gang.js';
import { attempt } from '../linear.js';
import { blender } from '../masks.js';
import { allocate, define, vectorOf } from '../values.js';
import { type Attempt, scatteredAddresses, spacedAddresses } from './addresses.js';
import { loadElements, storeElements } from './elements.js';
import { regionOf } from './region.js';
import { accessLane } from './scalar.js';

export function emitAccess(gang: Gang, access: MemoryAccess): void {
  const { code, shapes } = gang;
  const results = resultsOf(access);
  const inputs = operandsOf(access);
  const perLane = gang.lanes > 1 && (access.space === 'private' || access.kind === 'atomic');
  if (!perLane && !inputs.some((value) => shapes.varying.has(value))) {
    for (const [index, local] of accessLane(gang, access, anyLane(gang)).entries())
      define(gang, results[index]!, [local]);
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

function emitVectorAccess(gang: Gang, access: Load | Store, deliver: (loaded: Vector[]) => void, exact: () => void) {
  const { code, shapes } = gang;
  const region = regionOf(gang, access, anyLane(gang));
  // Lanes of private memory are the gang's own, so a store may write back what inactive lanes hold.
  const blends = access.kind === 'store' && access.space === 'private';

  const run = ({ doubts, addresses }: Attempt, otherwise: () => void) => {
    const partial = access.kind === 'store' && !blends ? [op('i32.ne', gang.mask, gang.full)] : [];
    const fast = () => {
      const found = addresses();
      if (access.kind === 'load') return deliver(loadElements(gang, access, found, region.spread));
      let values = access.values.map((value) => vectorOf(gang, value));
      if (blends) {
        const blend = blender(gang);
        const before = loadElements(gang, access, found, region.spread);
        values = values.map((value, index) => blend(value, before[index]!).map((each) => code.let(each)));
      }
      return storeElements(gang, access, found, region.spread, values);
    };
    attempt(gang, [...partial, ...doubts], fast, otherwise);
  };
  const scattered = () => run(scatteredAddresses(gang, access, region), exact);

  const progression = shapes.progressions.get(access.offset);
  if (progression) run(spacedAddresses(gang, access, region), progression.likely ? exact : scattered);
  else if (shapes.varying.has(access.offset)) scattered();
  else if (access.space === 'private') run(spacedAddresses(gang, access, region), exact);
  else exact();
}
