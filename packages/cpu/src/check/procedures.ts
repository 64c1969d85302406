// What instrumenting must know of a procedure, its callees included.
import type { Body, Procedure, Statement } from '@sdk/compiler/ir';
import { isAccess, isConstruct, someStatement } from '@sdk/compiler/ir';

type Test = (body: Body) => boolean;

function reaches(matches: (statement: Statement) => boolean): Test {
  const known = new WeakMap<Body, boolean>();
  const test: Test = (body) => {
    let found = known.get(body);
    if (found !== undefined) return found;
    found = someStatement(
      body,
      (statement) => matches(statement) || (statement.kind === 'call' && test(statement.callee.body)),
    );
    known.set(body, found);
    return found;
  };
  return test;
}

export const hasBarrier = reaches(({ kind }) => kind === 'barrier');

/** The built-in library has no positions. */
export const hasPositions = reaches((statement) => 'at' in statement && statement.at !== undefined);

const hasBranches = reaches(isConstruct);

const hasEffects = reaches(
  (statement) => statement.kind === 'barrier' || (isAccess(statement) && statement.root.kind !== 'root'),
);

/** A function such as `sin`, which is left as it is. Its branches only compute its result, so they are no misuse. */
export function isArithmetic({ body, returns }: Procedure): boolean {
  return returns.length === 1 && !hasPositions(body) && !hasEffects(body) && hasBranches(body);
}

/** `async_work_group_copy` calls this one. */
export const isAsynchronousCopy = ({ name }: Procedure) => name === 'async_work_group_strided_copy';

/** A built-in that only computes, though it may hand results on through pointers, as `frexp` does. */
export const onlyComputes = ({ body }: Procedure) => !hasPositions(body) && !hasBarrier(body);

export const awaitsCopies = ({ name }: Procedure) => name === 'wait_group_events';
