// Chooses how many work-items run together, and along which dimension.
import type { Body } from '@sdk/compiler/ir';
import { forEachStatement } from '@sdk/compiler/ir';
import { splitInductions, type Uniformity } from '@sdk/compiler/passes';
import type { Triple } from '@sdk/core/backend';
import { MOST_LANES } from '../variant.js';
import { costsOf } from './costs.js';
import { findShapes, uniformityOf } from './shapes.js';

export interface Arrangement {
  readonly lanes: number;
  readonly laneDimension: number;
  /** The body, with its counters split for these lanes. */
  readonly body: Body;
  readonly uniformity: Uniformity;
}

/** Sizes in statements. More lanes hide more latency, but multiply the code that the engine must compile. */
const WIDTHS = [
  { lanes: MOST_LANES, mostSize: 1200 },
  { lanes: 8, mostSize: 4000 },
  { lanes: 4, mostSize: 40_000 },
];
const ACCESS_SIZE = 8;
/** The costs are rough, so another arrangement must beat the first dimension by this much. */
const ADVANTAGE = 0.75;

/** `widths` are the most lanes that each dimension can fill. */
export function arrangeLanes(original: Body, widths: Triple): Arrangement {
  const size = sizeOf(original);
  const arrange = (lanes: number, laneDimension: number): Arrangement => {
    const uniformity = uniformityOf(original, lanes, laneDimension);
    const body = splitInductions(original, uniformity);
    if (!body) return { lanes, laneDimension, body: original, uniformity };
    return { lanes, laneDimension, body, uniformity: uniformityOf(body, lanes, laneDimension) };
  };

  let best: { arrangement: Arrangement; cost: number } | undefined;
  let alone = 0;
  for (const [dimension, width] of widths.entries()) {
    const lanes = WIDTHS.find((each) => each.lanes <= width && size <= each.mostSize)?.lanes;
    if (!lanes) continue;
    const arrangement = arrange(lanes, dimension);
    const { body, uniformity } = arrangement;
    const costs = costsOf(body, findShapes(body, uniformity, lanes), lanes);
    if (!best) alone = costs.alone;
    if (!best || costs.together < ADVANTAGE * best.cost) best = { arrangement, cost: costs.together };
  }
  return best && ADVANTAGE * best.cost <= alone ? best.arrangement : arrange(1, 0);
}

function sizeOf(body: Body): number {
  let size = 0;
  forEachStatement(body, (statement) => {
    size += 'element' in statement ? ACCESS_SIZE : 1;
  });
  return size;
}
