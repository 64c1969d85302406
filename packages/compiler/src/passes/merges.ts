import type { Body, Construct, Definition, Label, Value } from '../ir/index.js';
import { bodiesOf, isConstruct, leaves, resultsOf } from '../ir/index.js';

/** A result of a construct or a parameter of a loop, with each value that flows into it. */
export interface Merge {
  readonly owner: Construct;
  readonly sources: Value[];
}

export function findMerges(root: Body): Map<Value, Merge> {
  const merges = new Map<Value, Merge>();
  const targets = new Map<Label, readonly Definition[]>();
  const flow = (values: readonly Value[], into: readonly Definition[]) => {
    for (let index = 0; index < values.length; index++) merges.get(into[index]!)!.sources.push(values[index]!);
  };
  const visit = (body: Body) => {
    for (const statement of body.statements) {
      if (statement.kind === 'break') flow(statement.values, targets.get(statement.label)!);
      if (!isConstruct(statement)) continue;
      const parameters = statement.kind === 'loop' ? statement.parameters : [];
      for (const merged of [...parameters, ...statement.results]) merges.set(merged, { owner: statement, sources: [] });
      if (statement.kind !== 'if') targets.set(statement.label, statement.results);
      if (statement.kind === 'loop') flow(statement.initial, parameters);
      for (const inner of bodiesOf(statement)) {
        visit(inner);
        if (!leaves(inner)) flow(inner.yields, statement.kind === 'loop' ? parameters : statement.results);
      }
    }
  };
  visit(root);
  return merges;
}

const MOST_REVISIONS = 4;

/** The merges that can only ever hold one value from outside their construct, such as the root of a moving pointer. */
export function findCopies(root: Body, merges: ReadonlyMap<Value, Merge>): Map<Value, Value> {
  const order = new Map<Value | Construct, number>();
  const number = (body: Body) => {
    for (const statement of body.statements) {
      if (isConstruct(statement)) order.set(statement, order.size);
      if (statement.kind === 'loop') for (const parameter of statement.parameters) order.set(parameter, order.size);
      bodiesOf(statement).forEach(number);
      for (const result of resultsOf(statement)) order.set(result, order.size);
    }
  };
  number(root);

  // Optimistic: a merge that has no entry yet agrees with anything, which lets cycles of copies resolve.
  const copies = new Map<Value, Value>();
  const revisions = new Map<Value, number>();
  for (let changed = true; changed; ) {
    changed = false;
    for (const [merged, { owner, sources }] of merges) {
      if (copies.get(merged) === merged) continue;
      let only: Value | undefined;
      for (const source of sources) {
        const value = merges.has(source) ? copies.get(source) : source;
        if (value && source !== merged) only = !only || isSame(only, value) ? value : merged;
        if (only === merged) break;
      }
      if (only && (order.get(only) ?? -1) > order.get(owner)!) only = merged;
      if (sources.length === 0) only = merged;
      if (!only || copies.get(merged) === only) continue;
      // Guesses can chase each other round a cycle of merges for ever.
      revisions.set(merged, (revisions.get(merged) ?? 0) + 1);
      copies.set(merged, revisions.get(merged)! > MOST_REVISIONS ? merged : only);
      changed = true;
    }
  }
  for (const [merged, value] of copies) if (merged === value) copies.delete(merged);
  return copies;
}

function isSame(a: Value, b: Value): boolean {
  if (a.kind === 'root' && b.kind === 'root') return a.object === b.object;
  return a === b || (a.kind === 'constant' && b.kind === 'constant' && a.bits === b.bits);
}
