// Stores the active lanes' values and nothing else.
import type { Store } from '@sdk/compiler/ir';
import { spanOf } from '@sdk/compiler/passes';
import { LOCAL_MARGIN } from '../../layout.js';
import { op } from '../../wasm/expression.js';
import type { Gang } from '../gang.js';
import { attempt } from '../linear.js';
import { blender } from '../masks.js';
import { vectorOf } from '../values.js';
import { type Attempt, divert } from './addresses.js';
import { loadElements, storeElements } from './elements.js';
import { isPacked, storePacked } from './packed.js';

export function emitStore(gang: Gang, access: Store, spread: number, found: Attempt, otherwise: () => void): void {
  const { code } = gang;
  const { doubts, step, overhang } = found;
  const values = () => access.values.map((value) => vectorOf(gang, value));
  const whole = () =>
    isPacked(access, step)
      ? storePacked(gang, access, found.addresses())
      : storeElements(gang, access, found.addresses(), spread, values());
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
