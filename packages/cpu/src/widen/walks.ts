// A loop in which each work-item walks along its own row runs several rounds at a time, so that their loads can join.
// The rounds that are left over follow in a loop of their own.
import type {
  Body,
  Call,
  Definition,
  If,
  Loop,
  Operation,
  Operator,
  Procedure,
  Statement,
  Value,
} from '@sdk/compiler/ir';
import { constant, forEachStatement, leaves, withBodies } from '@sdk/compiler/ir';
import { match, rebuild, spanOf } from '@sdk/compiler/passes';
import type { Shapes } from '../emit/shapes.js';
import { isSpreadOut } from './neighbours.js';

/** `position` goes up by `step` in each round, and `exit` leaves when it passes `limit`. */
interface Walk {
  readonly exit: If;
  readonly limit: Value;
  readonly position: Value;
  readonly step: number;
  readonly rounds: number;
}

/** In statements, after unrolling. */
const MOST_SIZE = 160;
const MOST_ROUNDS = 4;

/** Gives nothing if there is no such loop. */
export function unrollWalks(root: Body, shapes: Shapes): Body | undefined {
  let found = false;
  const visit = (body: Body): Body => ({
    statements: body.statements.flatMap((statement) => {
      const walk = statement.kind === 'loop' && findWalk(statement, shapes);
      found ||= Boolean(walk);
      return walk ? unroll(statement, walk) : withBodies(statement, visit);
    }),
    yields: body.yields,
  });
  const withCalls = visit(root);
  const resolve = (procedure: Procedure) => ({ procedure, inline: !procedure.cold });
  return found ? rebuild(withCalls, [], { resolve }).body : undefined;
}

function findWalk({ parameters, body }: Loop, shapes: Shapes): Walk | undefined {
  const exit = body.statements.find((statement) => statement.kind !== 'operation');
  if (exit?.kind !== 'if' || exit.whenTrue.statements.length !== 1 || !leaves(exit.whenTrue) || leaves(body))
    return undefined;
  const inside = new Set<Statement | Value>(parameters);
  let breaks = 0;
  let isPlain = true;
  forEachStatement(body, (statement) => {
    inside.add(statement);
    if ('results' in statement) for (const result of statement.results) inside.add(result);
    if (statement.kind === 'break') breaks++;
    // A store would keep the loads of later rounds from joining.
    isPlain &&=
      !['loop', 'barrier', 'atomic'].includes(statement.kind) &&
      (statement.kind !== 'store' || statement.space === 'private');
  });

  /** What a round adds to the value. NaN if that is not a constant. */
  const growthOf = (value: Value, depth = 12): number => {
    if (!inside.has(value)) return 0;
    const [before, amount] = match(body.yields[parameters.indexOf(value as Definition)] ?? value, 'add') ?? [];
    if (before === value && amount?.kind === 'constant') return Number(amount.bits);
    if (value.kind !== 'operation' || depth === 0) return Number.NaN;
    const [a, b] = value.operands as [Value, Value];
    if (value.operator === 'add') return growthOf(a, depth - 1) + growthOf(b, depth - 1);
    if (value.operator === 'multiply' && b.kind === 'constant') return growthOf(a, depth - 1) * Number(b.bits);
    return value.operator === 'wrap' ? growthOf(a, depth - 1) : Number.NaN;
  };

  const { condition } = exit;
  if (!isPlain || breaks > 1 || condition.kind !== 'operation' || !/^less.*igned$/.test(condition.operator))
    return undefined;
  const [limit, position] = condition.operands as [Value, Value];
  const step = growthOf(position);
  const spans = body.statements.flatMap((each) =>
    each.kind === 'load' && isSpreadOut(each, shapes) && growthOf(each.offset) === spanOf(each) ? spanOf(each) : [],
  );
  const rounds = Math.min(MOST_ROUNDS, Math.floor(16 / Math.min(...spans)));
  const isWalk = growthOf(limit) === 0 && step > 0 && step < 2 ** 16 && rounds > 1 && rounds * inside.size <= MOST_SIZE;
  return isWalk ? { exit, limit, position, step, rounds } : undefined;
}

/** The loop's parts become procedures, which `rebuild` copies by inlining them. */
function unroll(loop: Loop, { exit, limit, position, step, rounds }: Walk): Statement[] {
  const { parameters, body } = loop;
  const leave = exit.whenTrue.statements[0] as Statement & { kind: 'break' };
  const fresh = (values: readonly Value[]) => values.map(({ type }): Definition => ({ kind: 'definition', type }));
  const caller = (statements: readonly Statement[], yields: readonly Value[]) => {
    const returns = yields.map(({ type }) => type);
    const callee = { name: 'round', parameters, returns, objects: [], body: { statements, yields }, cold: false };
    return (values: readonly Value[]): Call => ({
      kind: 'call',
      callee,
      values,
      results: fresh(yields),
      at: undefined,
    });
  };
  const guard = (condition: Value, taken: Statement): If => ({
    ...exit,
    condition,
    whenTrue: { statements: [taken], yields: [] },
  });
  const operation = (operator: Operator, type: Value['type'], ...operands: Value[]): Operation => ({
    kind: 'operation',
    type,
    operator,
    operands,
  });

  // Before the limit, the distance to it cannot wrap.
  const distance = operation('subtract', limit.type, limit, position);
  const isNear = operation('lessEqualUnsigned', 'bool', distance, constant(limit.type, (rounds - 1) * step));
  const stops = operation('or', 'bool', exit.condition, isNear);
  const head = body.statements.slice(0, body.statements.indexOf(exit));
  const round = caller(
    body.statements.filter((statement) => statement !== exit),
    body.yields,
  );

  const [label, carried] = [{ name: 'rounds' }, fresh(parameters)];
  const calls = [round(carried)];
  while (calls.length < rounds) calls.push(round(calls.at(-1)!.results));
  const enough = caller([...head, distance, isNear, stops], [stops])(carried);
  const statements = [enough, guard(enough.results[0]!, { kind: 'break', label, values: carried }), ...calls];
  const several: Loop = {
    ...loop,
    label,
    parameters: carried,
    body: { statements, yields: calls.at(-1)!.results },
    results: fresh(parameters),
  };

  const left = fresh(parameters);
  const [test, last] = [caller(head, [exit.condition, ...leave.values])(left), round(left)];
  const ends = guard(test.results[0]!, { ...leave, values: test.results.slice(1) });
  return [
    several,
    {
      ...loop,
      parameters: left,
      initial: several.results,
      body: { statements: [test, ends, last], yields: last.results },
    },
  ];
}
