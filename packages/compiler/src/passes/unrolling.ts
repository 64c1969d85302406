import type { Constant, If, Loop, Value } from '../ir/index.js';
import { evaluate, forEachStatement, isAccess, leaves } from '../ir/index.js';

/** In statements after unrolling. Far more is worth it where it lets a private array become variables. */
const BUDGET = { plain: 400, private: 6000 };
const MOST_ROUNDS = 128;
const CONDITION_DEPTH = 8;

const known = (value: Value) => (value.kind === 'constant' ? value : undefined);

/** How many copies of its body replace the loop, if a test of constants ends it and the copies are small enough. */
export function roundsToUnroll(loop: Loop): number | undefined {
  const exits = loop.body.statements.filter((each): each is If => each.kind === 'if' && leaves(each.whenTrue));
  let parameters = new Map<Value, Constant | undefined>(
    loop.parameters.map((parameter, index) => [parameter, known(loop.initial[index]!)]),
  );
  if (exits.length === 0 || ![...parameters.values()].some(Boolean)) return undefined;

  const compute = (value: Value, depth = CONDITION_DEPTH): Constant | undefined => {
    if (parameters.has(value)) return parameters.get(value);
    if (value.kind !== 'operation' || value.operator === 'multiplyAdd' || depth === 0) return known(value);
    const operands: Constant[] = [];
    for (const operand of value.operands) {
      const computed = compute(operand, depth - 1);
      if (!computed) return undefined;
      operands.push(computed);
    }
    return evaluate(value.operator, value.type, operands);
  };

  const most = mostRounds(loop);
  for (let round = 1; round <= most + 1; round++) {
    const outcomes = exits.map((exit) => compute(exit.condition));
    if (outcomes.some((outcome) => outcome?.bits)) return round;
    if (!outcomes.some(Boolean)) break;
    parameters = new Map(loop.parameters.map((parameter, index) => [parameter, compute(loop.body.yields[index]!)]));
  }
  return undefined;
}

function mostRounds(loop: Loop): number {
  let size = 1;
  let budget = BUDGET.plain;
  let hasLoop = false;
  forEachStatement(loop.body, (statement) => {
    size++;
    hasLoop ||= statement.kind === 'loop';
    if (isAccess(statement) && statement.space === 'private' && statement.offset.kind !== 'constant')
      budget = BUDGET.private;
  });
  return hasLoop && budget === BUDGET.plain ? 1 : Math.min(MOST_ROUNDS, Math.floor(budget / size));
}
