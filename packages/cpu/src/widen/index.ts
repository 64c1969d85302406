import type { Body } from '@sdk/compiler/ir';
import { narrowOffsets } from '../bounds/offsets.js';
import type { Shapes } from '../emit/shapes.js';
import { joinNeighbours } from './neighbours.js';
import { unrollWalks } from './walks.js';

/** Makes fewer and wider accesses of those whose lanes lie far apart. */
export function widenAccesses(original: Body, shapesOf: (body: Body) => Shapes): { body: Body; shapes: Shapes } {
  let state = { body: original, shapes: shapesOf(original) };
  const adopt = (body: Body | undefined) => {
    if (body) state = { body, shapes: shapesOf(body) };
  };
  const unrolled = unrollWalks(state.body, state.shapes);
  adopt(unrolled && narrowOffsets(unrolled, new Set(), shapesOf(unrolled)));
  adopt(joinNeighbours(state.body, state.shapes));
  return state;
}
