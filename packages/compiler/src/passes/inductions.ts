import type { Body, Definition, Loop, Operation, Statement, Value } from '../ir/index.js';
import { constant, leaves, someStatement, withBodies } from '../ir/index.js';
import { removeDeadCode } from './dead-code.js';
import { match } from './fold.js';
import { rebuild } from './rebuild.js';
import type { Uniformity } from './uniformity.js';
import { removeVariables } from './variables.js';

/**
 * Rewrites each counter that starts at a varying value and takes uniform steps, as in `for (i = id; …; i += size)`,
 * into its start plus a uniform counter. The addresses made from it then show how they depend on the work-item.
 * Gives nothing if there is no such counter.
 */
export function splitInductions(root: Body, { varying }: Uniformity): Body | undefined {
  const aliases = new Map<Value, Value>();

  function stepOf(loop: Loop, index: number): Operation | undefined {
    const parameter = loop.parameters[index]!;
    const next = loop.body.yields[index]!;
    if (!varying.has(parameter) || (parameter.type !== 'i32' && parameter.type !== 'i64')) return undefined;
    const [a, b] = match(next, 'add') ?? match(next, 'subtract') ?? [];
    const steps = (a === parameter && !varying.has(b!)) || (b === parameter && match(next, 'add') && !varying.has(a!));
    return steps ? (next as Operation) : undefined;
  }

  function split(loop: Loop): Loop {
    const parameters = [...loop.parameters];
    const initial = [...loop.initial];
    const yields = [...loop.body.yields];
    const before: Statement[] = [];
    const after: Statement[] = [];
    for (const [index, parameter] of loop.parameters.entries()) {
      const step = stepOf(loop, index);
      if (!step) continue;
      const { type } = parameter;
      const counter: Definition = { kind: 'definition', type };
      const sum: Operation = { kind: 'operation', operator: 'add', type, operands: [initial[index]!, counter] };
      const next: Operation = { ...step, operands: step.operands.map((each) => (each === parameter ? counter : each)) };
      aliases.set(parameter, sum);
      before.push(sum);
      after.push(next);
      parameters[index] = counter;
      initial[index] = constant(type, 0);
      yields[index] = next;
    }
    return {
      ...loop,
      parameters,
      initial,
      body: { statements: [...before, ...loop.body.statements, ...after], yields },
    };
  }

  const isSplit = (statement: Statement): statement is Loop =>
    statement.kind === 'loop' &&
    !leaves(statement.body) &&
    statement.parameters.some((_, index) => stepOf(statement, index));
  const rewrite = (body: Body): Body => ({
    statements: body.statements.map((each) => withBodies(isSplit(each) ? split(each) : each, rewrite)),
    yields: body.yields,
  });

  if (!someStatement(root, isSplit)) return undefined;
  return removeDeadCode(rebuild(removeVariables(rewrite(root), [], aliases), [], {}).body);
}
