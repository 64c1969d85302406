// Emits straight-line code.
import type { Statement } from '@sdk/compiler/ir';
import { resultsOf } from '@sdk/compiler/ir';
import type { Expression } from '../wasm/expression.js';
import { doubtsAbout } from './access/index.js';
import { emitAnchor } from './anchors.js';
import type { Gang } from './gang.js';
import { attempt } from './linear.js';
import { emitSolo } from './solo.js';
import { emitStatement } from './statements.js';
import type { Stretch } from './stretches.js';
import { allocate, define, formOf } from './values.js';

/** Invariant statements have been emitted already, at the function's entry. */
export function emitInPlace(gang: Gang, statement: Statement): void {
  const anchored = gang.plans.anchors.get(statement);
  if (anchored) emitAnchor(gang, anchored);
  if (!gang.shapes.invariant.has(resultsOf(statement)[0]!)) emitStatement(gang, statement);
}

export function emitStretch(gang: Gang, { prelude, rest, tested, results }: Stretch): void {
  const { code } = gang;
  for (const statement of prelude) emitInPlace(gang, statement);
  const doubts = new Set(tested.flatMap((access) => doubtsAbout(gang, access)));
  const forms = results.map((result) => allocate(gang, result));
  const deliver = (found: readonly (readonly Expression[])[]) => {
    for (const [index, form] of forms.entries())
      for (const [at, local] of form.entries()) code.set(local, found[index]![at]!);
  };
  const run = (runner: Gang) => {
    for (const statement of rest) emitInPlace(runner, statement);
    return true;
  };
  const fast = () => {
    for (const access of tested) code.remember(gang.trusted, access, true);
    run(gang);
    deliver(results.map((result) => formOf(gang, result)));
  };
  attempt(gang, [...doubts], fast, () => deliver(emitSolo(gang, { statements: rest, yields: results }, results, run)));
  for (const [index, form] of forms.entries()) define(gang, results[index]!, form);
}
