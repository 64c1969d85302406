// Appends constructs in their simplest form. Each function returns the construct's results, or nothing if control
// never gets past it.
import type { Body, Break, Definition, If, Label, Operator, Statement, Value } from '../ir/index.js';
import { leaves } from '../ir/index.js';
import type { Builder } from './builder.js';
import { sinkStores } from './sinking.js';

export type Outcome = readonly Value[] | undefined;

/** The most work that both arms of an `if` may hold and still become `select`s. */
const SELECT_BUDGET = 12;
const COSTS: Partial<Record<Operator, number>> = {
  divide: 5,
  sqrt: 5,
  divideSigned: 20,
  divideUnsigned: 20,
  remainderSigned: 20,
  remainderUnsigned: 20,
};
/** The most early exits of a block that become nested `if`s. */
const MOST_EXITS = 8;

const EMPTY: Body = { statements: [], yields: [] };

export const freshDefinition = ({ type }: Value): Definition => ({ kind: 'definition', type });

/** Moves a finished body's statements into the current one. */
export function splice(builder: Builder, body: Body): Outcome {
  for (const statement of body.statements) builder.append(statement);
  return leaves(body) ? undefined : body.yields;
}

/** An `if` whose only arm leaves is a guard: the normal form of every conditional `break`. */
export function appendGuard(builder: Builder, condition: Value, whenTrue: Body, at: If['at']): void {
  builder.append({ kind: 'if', condition, whenTrue, whenFalse: EMPTY, results: [], at });
}

export function appendIf(builder: Builder, condition: Value, whenTrue: Body, whenFalse: Body, at: If['at']): Outcome {
  if (leaves(whenTrue)) {
    appendGuard(builder, condition, whenTrue, at);
    return splice(builder, whenFalse);
  }
  if (leaves(whenFalse)) return appendIf(builder, builder.operation('not', 'bool', condition), whenFalse, whenTrue, at);
  const shared = sinkStores(builder, whenTrue, whenFalse);
  if (shared) return shared.finish(appendIf(builder, condition, shared.whenTrue, shared.whenFalse, at)!);
  if (costOf(whenTrue) + costOf(whenFalse) <= SELECT_BUDGET) {
    splice(builder, whenTrue);
    splice(builder, whenFalse);
    return whenTrue.yields.map((value, index) =>
      builder.operation('select', value.type, condition, value, whenFalse.yields[index]!),
    );
  }
  const results = whenTrue.yields.map(freshDefinition);
  builder.append({ kind: 'if', condition, whenTrue, whenFalse, results, at });
  return results;
}

function costOf({ statements }: Body): number {
  let cost = 0;
  for (const statement of statements) {
    if (statement.kind === 'operation') cost += COSTS[statement.operator] ?? 1;
    else if (statement.kind !== 'query' && statement.kind !== 'imageQuery') return Infinity;
  }
  return cost;
}

/** `breaks` are those in `body` that name `label`. */
export function appendBlock(builder: Builder, label: Label, original: Body, breaks: readonly Break[]): Outcome {
  const last = exitOf(original, label);
  const body = last ? { statements: original.statements.slice(0, -1), yields: last.values } : original;
  const remaining = breaks.length - (last ? 1 : 0);
  const isExit = (statement: Statement) => statement.kind === 'if' && exitOf(statement.whenTrue, label);
  if (remaining === 0) return splice(builder, body);
  if (remaining > MOST_EXITS || body.statements.filter(isExit).length < remaining) {
    const results = breaks[0]!.values.map(freshDefinition);
    builder.append({ kind: 'block', label, body, results });
    return results;
  }

  const nestFrom = (start: number): Outcome => {
    for (let index = start; index < body.statements.length; index++) {
      const statement = body.statements[index]!;
      const exit = isExit(statement);
      if (!exit || statement.kind !== 'if') {
        builder.append(statement);
        continue;
      }
      const taken = { statements: statement.whenTrue.statements.slice(0, -1), yields: exit.values };
      const rest = builder.body('arm', [], () => nestFrom(index + 1));
      return appendIf(builder, statement.condition, taken, rest, statement.at);
    }
    return leaves(body) ? undefined : body.yields;
  };
  return nestFrom(0);
}

function exitOf(body: Body, label: Label): Break | undefined {
  const last = body.statements.at(-1);
  return last?.kind === 'break' && last.label === label ? last : undefined;
}
