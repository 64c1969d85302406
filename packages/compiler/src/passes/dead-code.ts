import type { Body, Definition, Label, Statement, Value } from '../ir/index.js';
import { bodiesOf, isConstruct, isInstruction, operandsOf, resultsOf, withBodies } from '../ir/index.js';
import { findMerges } from './merges.js';
import { isInBounds } from './ranges.js';

/** Removes what nothing needs. A load that might be out of bounds stays, because it must still fault. */
export function removeDeadCode(root: Body): Body {
  const live = findLive(root);
  const targets = new Map<Label, readonly Definition[]>();
  const keep = <T>(values: readonly T[], into: readonly Value[]) => values.filter((_, index) => live.has(into[index]!));

  function sweepBody(body: Body, into: readonly Value[]): Body {
    const statements: Statement[] = [];
    for (const statement of body.statements)
      if (!isRemovable(statement) || resultsOf(statement).some((result) => live.has(result)))
        statements.push(sweep(statement));
    return { statements, yields: keep(body.yields, into) };
  }

  function sweep(statement: Statement): Statement {
    if (statement.kind === 'break')
      return { ...statement, values: keep(statement.values, targets.get(statement.label)!) };
    if (!isConstruct(statement)) return statement;
    const results = keep(statement.results, statement.results);
    if (statement.kind !== 'if') targets.set(statement.label, statement.results);
    if (statement.kind !== 'loop')
      return { ...withBodies(statement, (body) => sweepBody(body, statement.results)), results };
    const { parameters, initial, body } = statement;
    const kept = { parameters: keep(parameters, parameters), initial: keep(initial, parameters), results };
    return { ...statement, ...kept, body: sweepBody(body, parameters) };
  }

  return sweepBody(root, root.yields);
}

function isRemovable(statement: Statement): boolean {
  return isInstruction(statement) || (statement.kind === 'load' && !statement.volatile && isInBounds(statement));
}

function findLive(root: Body): Set<Value> {
  const merges = findMerges(root);
  const producers = new Map<Value, Statement>();
  const live = new Set<Value>(root.yields);
  const need = (values: readonly Value[]) => {
    for (const value of values) live.add(value);
  };
  const seed = (body: Body) => {
    for (const statement of body.statements) {
      if (isInstruction(statement)) continue;
      if (isRemovable(statement)) for (const result of resultsOf(statement)) producers.set(result, statement);
      else if (statement.kind !== 'break' && statement.kind !== 'loop') need(operandsOf(statement));
      bodiesOf(statement).forEach(seed);
    }
  };
  seed(root);
  for (const value of live) {
    const producer = isInstruction(value) ? value : producers.get(value);
    need(producer ? operandsOf(producer) : (merges.get(value)?.sources ?? []));
  }
  return live;
}
