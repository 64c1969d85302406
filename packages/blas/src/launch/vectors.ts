import type { DeviceBuffer } from '@sdk/core';
import type { Steps } from '@sdk/library';
import { divideUp, type Job, ZERO } from '../job.js';

import { type Vector, vectorArguments } from '../views.js';

export type Mapping = 'COPY' | 'SWAP' | 'SCALE' | 'ADD' | 'ROTATE';
export type Reduction = 'DOT' | 'WIDE_DOT' | 'ABSOLUTE_SUM' | 'NORM' | 'LARGEST';

export const haveUnitSteps = (x: Vector, y: Vector) => x.step === 1 && y.step === 1;

/** The factors are what x and y add to x, then what they add to y. */
export function* map(job: Job, OPERATION: Mapping, x: Vector, y: Vector, factors = [ZERO, ZERO, ZERO, ZERO]): Steps {
  const { GROUP, EACH } = job.profile.map;
  const flags = { OPERATION, UNIT_STEPS: haveUnitSteps(x, y) };
  const args = [x.length, ...vectorArguments(x), ...vectorArguments(y), ...factors.map(job.scalar)];
  if (x.length > 0) yield* job.launch('map', job.profile.map, flags, args, [divideUp(x.length, EACH), 1], [GROUP, 1]);
}

export interface Destination {
  readonly buffer: DeviceBuffer;
  readonly offset: number;
  /** For a dot product in doubles: the type of its result, and what is added before it is rounded to that. */
  readonly outcome?: 'float' | 'double';
  readonly addend?: number;
}

/** No partial result is longer than this many elements. */
const PARTIAL_LENGTH = 4;

export function* reduce(job: Job, OPERATION: Reduction, x: Vector, y: Vector, to: Destination): Steps {
  const { GROUP, EACH } = job.profile.reduce;
  let input = [x.length, ...vectorArguments(x), ...vectorArguments(y)];
  for (let pass = 0, length = x.length; pass === 0 || length > 1; pass++) {
    length = Math.max(1, divideUp(length, GROUP * EACH));
    const partials = job.scratch(`partials ${pass}`, length * PARTIAL_LENGTH);
    const UNIT_STEPS = pass > 0 || haveUnitSteps(x, y);
    const flags = { OPERATION, FIRST: pass === 0, UNIT_STEPS, OUTCOME: to.outcome ?? 'float' };
    const args = [...input, partials, to.buffer, to.offset, to.addend ?? 0];
    yield* job.launch('reduce', job.profile.reduce, flags, args, [length * GROUP, 1], [GROUP, 1]);
    input = [length, partials];
  }
}
