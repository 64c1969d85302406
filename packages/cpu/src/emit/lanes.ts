import type { Body } from '@sdk/compiler/ir';
import { forEachStatement } from '@sdk/compiler/ir';
import { MOST_LANES } from '../variant.js';

/** Sizes in statements. More lanes hide more latency, but multiply the code that the engine must compile. */
const WIDTHS = [
  { lanes: MOST_LANES, mostSize: 1200 },
  { lanes: 8, mostSize: 4000 },
  { lanes: 4, mostSize: 40_000 },
];
const ACCESS_SIZE = 8;

/** How many work-items run together, given how many a row can fill. */
export function chooseLanes(body: Body, width: number): number {
  let size = 0;
  forEachStatement(body, (statement) => {
    size += 'element' in statement ? ACCESS_SIZE : 1;
  });
  return WIDTHS.find(({ lanes, mostSize }) => lanes <= width && size <= mostSize)?.lanes ?? 1;
}
