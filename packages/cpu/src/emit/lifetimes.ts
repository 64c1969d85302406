// Where values are used, for the plans that cut straight-line code into pieces.
import type { Body, Statement, Value } from '@sdk/compiler/ir';
import { bodiesOf, operandsOf, resultsOf } from '@sdk/compiler/ir';

export interface Lifetimes {
  /** Whether the value is needed later than `statement`, which is in the body that defines the value. */
  outlives(value: Value, statement: Statement): boolean;
}

/** A lazy value is computed where it is used, so its operands live as long as it does. */
export function findLifetimes(root: Body, lazy: ReadonlySet<Value>): Lifetimes {
  const positions = new Map<Statement, number>();
  const lastUses = new Map<Value, number>();
  let position = 0;
  const use = (values: readonly Value[], at: number) => {
    for (const value of values) lastUses.set(value, Math.max(at, lastUses.get(value) ?? at));
  };
  const visit = (body: Body) => {
    for (const statement of body.statements) {
      positions.set(statement, ++position);
      use(operandsOf(statement), position);
      bodiesOf(statement).forEach(visit);
    }
    use(body.yields, ++position);
  };
  visit(root);
  for (const value of [...lazy].reverse())
    if (value.kind === 'operation') use(value.operands, lastUses.get(value) ?? 0);
  return { outlives: (value, statement) => (lastUses.get(value) ?? 0) > positions.get(statement)! };
}

/** The values that a body uses and does not define. */
export function freeValues(root: Body): Value[] {
  const defined = new Set<Value>();
  const free = new Set<Value>();
  const use = (value: Value) => defined.has(value) || value.kind === 'constant' || free.add(value);
  const visit = (body: Body) => {
    for (const statement of body.statements) {
      operandsOf(statement).forEach(use);
      if (statement.kind === 'loop') for (const parameter of statement.parameters) defined.add(parameter);
      bodiesOf(statement).forEach(visit);
      for (const result of resultsOf(statement)) defined.add(result);
    }
    body.yields.forEach(use);
  };
  visit(root);
  return [...free];
}
