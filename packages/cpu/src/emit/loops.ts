import type { Body, Label, Loop } from '@sdk/compiler/ir';
import { forEachStatement, leaves, someStatement } from '@sdk/compiler/ir';
import { costsOf } from './costs.js';
import type { Gang } from './gang.js';

/** When so few lanes are left after so many rounds, they finish sooner one by one. */
export interface Stragglers {
  readonly lanes: number;
  readonly rounds: number;
}

/** In instructions: what a loop must have cost already before leaving it for scalar code is likely to pay. */
const SPENT = 1500;

export function hasBarrier(body: Body): boolean {
  return someStatement(body, ({ kind }) => kind === 'barrier');
}

export function stragglersOf({ shapes, lanes }: Gang, { label, body }: Loop): Stragglers | undefined {
  if (!shapes.divergent.has(label) || leaves(body) || hasBarrier(body)) return undefined;
  const inside = new Set<Label>([label]);
  let escapes = false;
  forEachStatement(body, (statement) => {
    if (statement.kind === 'block' || statement.kind === 'loop') inside.add(statement.label);
    escapes ||= statement.kind === 'break' && !inside.has(statement.label);
  });
  const { together, alone } = costsOf(body, shapes, lanes);
  const few = Math.min(Math.floor((0.8 * together * lanes) / alone), lanes / 2);
  return escapes || few === 0 ? undefined : { lanes: few, rounds: Math.ceil(SPENT / (together * lanes)) };
}
