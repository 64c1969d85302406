import type { Body, Statement, Value } from '@sdk/compiler/ir';
import { bodiesOf, isConstruct, operandsOf, resultsOf } from '@sdk/compiler/ir';
import type { Uniformity } from '@sdk/compiler/passes';
import type { Shapes } from './shapes.js';

export interface Crossings {
  /** For each barrier in order: the constructs that enclose it, from the outermost, and then the barrier. */
  readonly paths: readonly (readonly Statement[])[];
  /** The values that are defined before a barrier and needed after it, and so are kept in the gang's frame. */
  readonly saved: ReadonlySet<Value>;
}

/** Whether lanes may reach one barrier in different rounds of a loop, and so overwrite each other's saved values. */
export function mayWaitApart(root: Body, { divergent }: Uniformity): boolean {
  const search = (body: Body, inLoop: boolean, apart: boolean): boolean =>
    body.statements.some((statement) => {
      if (!isConstruct(statement)) return statement.kind === 'barrier' && apart;
      const splits = inLoop && divergent.has(statement.kind === 'if' ? statement : statement.label);
      return bodiesOf(statement).some((inner) => search(inner, inLoop || statement.kind === 'loop', apart || splits));
    });
  return search(root, false, false);
}

export function findCrossings(root: Body, { invariant, lazy }: Shapes): Crossings {
  const paths: Statement[][] = [];
  const saved = new Set<Value>();
  const enclosing: Statement[] = [];
  /** How many barriers come before each definition, and how many loops enclose it. */
  const births = new Map<Value, { readonly barriers: number; readonly loops: number }>();
  /** For each open loop, the values from just outside it that it uses: a barrier anywhere in it lies before them. */
  const outsiders: Set<Value>[] = [];

  const define = (value: Value) => births.set(value, { barriers: paths.length, loops: outsiders.length });
  function use(value: Value): void {
    const birth = births.get(value);
    if (!birth || invariant.has(value) || value.kind === 'query') return;
    if (value.kind === 'operation' && lazy.has(value)) value.operands.forEach(use);
    else if (birth.barriers < paths.length) saved.add(value);
    else outsiders[birth.loops]?.add(value);
  }

  function visit(body: Body): void {
    for (const statement of body.statements) {
      operandsOf(statement).forEach(use);
      enclosing.push(statement);
      if (statement.kind === 'barrier') paths.push([...enclosing]);
      if (statement.kind === 'loop') {
        outsiders.push(new Set());
        statement.parameters.forEach(define);
      }
      bodiesOf(statement).forEach(visit);
      if (statement.kind === 'loop') outsiders.pop()!.forEach(use);
      enclosing.pop();
      resultsOf(statement).forEach(define);
    }
    body.yields.forEach(use);
  }

  visit(root);
  return { paths, saved };
}
