// Which values and branches may differ among work-items that run together.
import type { Body, If, Label, Query, Statement, Value } from '../ir/index.js';
import { bodiesOf, isConstruct, operandsOf, resultsOf } from '../ir/index.js';
import { findMerges } from './merges.js';

export interface Uniformity {
  /** Any other value is the same for all the work-items that are active where it is defined. */
  readonly varying: ReadonlySet<Value>;
  /** The `if`s that work-items may take differently, and the labels that they may leave at different times. */
  readonly divergent: ReadonlySet<If | Label>;
}

/**
 * `body` is simplified. `differs` says which queries differ among the work-items in question, and `distrusts` which
 * other statements must be taken to.
 */
export function analyzeUniformity(
  body: Body,
  differs: (query: Query) => boolean,
  distrusts?: (statement: Statement) => boolean,
): Uniformity {
  const varying = new Set<Value>();
  const divergent = new Set<If | Label>();
  const merges = findMerges(body);
  const enclosing: (If | Label)[] = [];
  const varies = (value: Value) => varying.has(value);

  function merge(values: readonly Value[], split: boolean): void {
    for (const value of values) if (split || merges.get(value)!.sources.some(varies)) varying.add(value);
  }

  function visit(statement: Statement): void {
    if (isConstruct(statement)) {
      const node = statement.kind === 'if' ? statement : statement.label;
      if (statement.kind === 'if' && varies(statement.condition)) divergent.add(node);
      if (statement.kind === 'loop') merge(statement.parameters, false);
      enclosing.push(node);
      for (const inner of bodiesOf(statement)) inner.statements.forEach(visit);
      enclosing.pop();
      merge(statement.results, divergent.has(node));
    } else if (statement.kind === 'break') {
      const crossed = enclosing.slice(enclosing.lastIndexOf(statement.label) + 1);
      if (crossed.some((node) => divergent.has(node))) divergent.add(statement.label);
    } else if (
      (statement.kind === 'query' && differs(statement)) ||
      (statement.kind === 'load' && statement.space === 'private') ||
      statement.kind === 'atomic' ||
      distrusts?.(statement) ||
      operandsOf(statement).some(varies)
    ) {
      for (const result of resultsOf(statement)) varying.add(result);
    }
  }

  for (let before = -1; before < varying.size + divergent.size; ) {
    before = varying.size + divergent.size;
    body.statements.forEach(visit);
  }
  return { varying, divergent };
}
