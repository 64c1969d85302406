// Chooses how many work-items run together, and along which dimension.
import type { Body } from '@sdk/compiler/ir';
import { forEachStatement } from '@sdk/compiler/ir';
import { splitInductions, type Uniformity } from '@sdk/compiler/passes';
import type { Triple } from '@sdk/core/backend';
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
  { lanes: 16, mostSize: 1200 },
  { lanes: 8, mostSize: 4000 },
  { lanes: 4, mostSize: 40_000 },
];
const ACCESS_SIZE = 8;
/** Code that is mostly in 16-bit lanes needs half the registers, and takes twice the lanes. */
const BYTE_CODE = { leastShare: 0.7, mostSize: 600 };
/** Vectors this long fill the registers with four work-items. */
const LONG_VECTOR = 8;
/** Measured: above this share of the scalar cost, lanes that idle or miss the cache make SIMD the slower. */
const WORTH_LANES = 0.83;
/** The costs are rough, so another dimension must beat the first by this much. */
const ADVANTAGE = 0.75;

/** `widths` are the most lanes that each dimension can fill. */
export function arrangeLanes(original: Body, widths: Triple): Arrangement {
  const { size, hasLongVectors } = survey(original);
  const arrange = (lanes: number, laneDimension: number): Arrangement => {
    const uniformity = uniformityOf(original, lanes, laneDimension);
    const body = splitInductions(original, uniformity);
    if (!body) return { lanes, laneDimension, body: original, uniformity };
    return { lanes, laneDimension, body, uniformity: uniformityOf(body, lanes, laneDimension) };
  };

  let best: { arrangement: Arrangement; cost: number } | undefined;
  let alone = 0;
  for (const [dimension, width] of widths.entries()) {
    const most = hasLongVectors ? Math.min(width, 4) : width;
    const lanes = WIDTHS.find((each) => each.lanes <= most && size <= each.mostSize)?.lanes;
    if (!lanes) continue;
    const found = arrange(lanes, dimension);
    const shapes = findShapes(found.body, found.uniformity, lanes);
    const costs = costsOf(found.body, shapes, lanes);
    const isByteCode = shapes.shorts.size > BYTE_CODE.leastShare * (shapes.varying.size - shapes.lazy.size);
    const arrangement = isByteCode && size <= BYTE_CODE.mostSize ? { ...found, lanes: most } : found;
    if (!best) alone = costs.alone;
    if (!best || costs.together < ADVANTAGE * best.cost) best = { arrangement, cost: costs.together };
  }
  return best && best.cost <= WORTH_LANES * alone ? best.arrangement : arrange(1, 0);
}

function survey(body: Body): { size: number; hasLongVectors: boolean } {
  let size = 0;
  let hasLongVectors = false;
  forEachStatement(body, (statement) => {
    size += 'element' in statement ? ACCESS_SIZE : 1;
    const moves = statement.kind === 'load' && statement.space === 'global';
    hasLongVectors ||= moves && statement.results.length >= LONG_VECTOR && statement.offset.kind !== 'constant';
  });
  return { size, hasLongVectors };
}
