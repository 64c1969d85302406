// Finds straight-line code whose accesses can all be tested first. It then needs one slow path, not one for each.
import type { Body, MemoryAccess, Statement, Value } from '@sdk/compiler/ir';
import { bodiesOf, resultsOf } from '@sdk/compiler/ir';
import { isProved } from './access/offsets.js';
import type { Lifetimes } from './lifetimes.js';
import type { Shapes } from './shapes.js';

export interface Stretch {
  /** How many statements it takes the place of. */
  readonly length: number;
  /** Those that the tests need, and then the others. */
  readonly prelude: readonly Statement[];
  readonly rest: readonly Statement[];
  readonly tested: readonly MemoryAccess[];
  /** What `rest` defines for later code. */
  readonly results: readonly Value[];
}

/** By first statement. */
export function planStretches(root: Body, shapes: Shapes, lifetimes: Lifetimes): Map<Statement, Stretch> {
  const stretches = new Map<Statement, Stretch>();

  function hasDoubts(statement: Statement): statement is MemoryAccess {
    if ((statement.kind !== 'load' && statement.kind !== 'store') || shapes.varying.has(statement.root)) return false;
    const progression = shapes.progressions.get(statement.offset);
    return progression?.likely === true && !(progression.certain && isProved(statement));
  }

  function add(statements: readonly Statement[], tested: readonly MemoryAccess[]): void {
    if (tested.length < 2) return;
    const all = statements.slice(statements.indexOf(tested[0]!), statements.indexOf(tested.at(-1)!) + 1);
    const needed = new Set<Statement | Value>(tested.flatMap(({ root, offset }) => [root, offset]));
    for (const statement of all.toReversed())
      if (statement.kind === 'operation' && needed.has(statement))
        for (const operand of statement.operands) needed.add(operand);
    const rest = all.filter((statement) => !needed.has(statement));
    const isKept = (value: Value) => !shapes.lazy.has(value) && !shapes.invariant.has(value) && value.kind !== 'query';
    const results = rest.flatMap(resultsOf).filter((value) => isKept(value) && lifetimes.outlives(value, all.at(-1)!));
    const prelude = all.filter((statement) => needed.has(statement));
    stretches.set(all[0]!, { length: all.length, prelude, rest, tested, results });
  }

  function visit({ statements }: Body): void {
    let tested: MemoryAccess[] = [];
    /** What is not known at the start of the stretch. */
    const late = new Set<Value>();
    for (const statement of statements) {
      bodiesOf(statement).forEach(visit);
      const ends = hasDoubts(statement)
        ? late.has(statement.offset) || late.has(statement.root)
        : !['operation', 'query', 'imageQuery', 'load', 'store'].includes(statement.kind);
      if (ends) {
        add(statements, tested);
        tested = [];
        late.clear();
      }
      if (hasDoubts(statement)) tested.push(statement);
      const isLate =
        statement.kind === 'operation' ? statement.operands.some((each) => late.has(each)) : statement.kind !== 'query';
      if (isLate && tested.length > 0)
        for (const result of resultsOf(statement)) if (!shapes.invariant.has(result)) late.add(result);
    }
    add(statements, tested);
  }

  visit(root);
  return stretches;
}
