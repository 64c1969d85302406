// A built-in such as `sin` has one rare branch, and a compiler overlaps no work across a branch. Putting several behind
// one test leaves their common paths side by side.
import type { Body, If, Operation, Statement, Value } from '../ir/index.js';
import { forEachStatement, forEachUse, isInstruction, resultsOf, withBodies } from '../ir/index.js';

/** Each keeps its common results in registers until the test. */
const MOST_GATHERED = 16;

const isPure = (statement: Statement) => isInstruction(statement) || statement.kind === 'call';

/** `body` is simplified, so its calls depend on their arguments alone. */
export function gatherRareBranches(body: Body): Body {
  const statements: Statement[] = [];
  let gathered: If[] = [];
  /** What came after the first of them, and has not been moved before it. */
  let later: Statement[] = [];
  const flush = () => {
    statements.push(...combine(gathered), ...later);
    [gathered, later] = [[], []];
  };

  for (const statement of body.statements) {
    if (isRare(statement)) {
      const needed = gathered.length < MOST_GATHERED ? findNeeded(statement, [...gathered, ...later]) : undefined;
      if (needed) {
        statements.push(...later.filter((each) => needed.has(each)));
        later = later.filter((each) => !needed.has(each));
      } else flush();
      gathered.push(statement);
    } else {
      later.push(withBodies(statement, gatherRareBranches));
      const isStraight = isPure(statement) || statement.kind === 'load' || statement.kind === 'store';
      if (gathered.length === 0 || !isStraight) flush();
    }
  }
  flush();
  return { statements, yields: body.yields };
}

function isRare(statement: Statement): statement is If {
  if (statement.kind !== 'if' || statement.whenFalse.statements.length > 0) return false;
  let [pure, cold] = [true, false];
  forEachStatement(statement.whenTrue, (inner) => {
    pure &&= isPure(inner);
    cold ||= inner.kind === 'call' && !inner.callee.native;
  });
  return pure && cold;
}

/** Those of `before` that the branch depends on, unless one of them cannot move. */
function findNeeded(branch: If, before: readonly Statement[]): Set<Statement> | undefined {
  const values = new Set<Value>();
  const need = (statement: Statement) =>
    forEachUse({ statements: [statement], yields: [] }, (value) => values.add(value));
  need(branch);
  const needed = new Set<Statement>();
  for (const statement of before.toReversed()) {
    if (!resultsOf(statement).some((result) => values.has(result))) continue;
    if (!isPure(statement)) return undefined;
    needed.add(statement);
    need(statement);
  }
  return needed;
}

function combine(branches: readonly If[]): readonly Statement[] {
  if (branches.length < 2) return branches;
  const tests: Operation[] = [];
  const condition = [...new Set(branches.map((branch) => branch.condition))].reduce((a, b) => {
    tests.push({ kind: 'operation', operator: 'or', type: 'bool', operands: [a, b] });
    return tests.at(-1)!;
  });
  const inner = branches.map((branch) => ({ ...branch, results: branch.results.map((result) => ({ ...result })) }));
  const whenTrue = { statements: inner, yields: inner.flatMap(({ results }) => results) };
  const whenFalse = { statements: [], yields: branches.flatMap((branch) => branch.whenFalse.yields) };
  const results = branches.flatMap((branch) => branch.results);
  return [...tests, { kind: 'if', condition, whenTrue, whenFalse, results, at: branches[0]!.at }];
}
