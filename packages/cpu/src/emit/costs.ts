// Rough costs of running code, in instructions, to choose between ways of running it.
import type { Body, MemoryAccess, Operation, Operator, Statement } from '@sdk/compiler/ir';
import { bodiesOf, isAccess } from '@sdk/compiler/ir';
import { exponentOf, rangeOf, spanOf } from '@sdk/compiler/passes';
import { isWide } from './gang.js';
import type { Shapes } from './shapes.js';

/** For one work-item: with others in SIMD lanes, and alone. */
export interface Costs {
  readonly together: number;
  readonly alone: number;
}

const ROUNDS = 10;
/** Lanes idle while others finish a loop. */
const DIVERGENT_LOOP = 1.5;
/** Alone, a branch that differs among work-items is often mispredicted. */
const MISPREDICTION = 15;
/** To take a lane's operands out of their registers, and put its result back. */
const LANE_BY_LANE = 5;
const DIVISION = 14;

const isDivision = (operator: Operator) => /^(divide|remainder)./.test(operator);

export function costsOf(root: Body, shapes: Shapes, lanes: number): Costs {
  const { varying, divergent, lazy, progressions } = shapes;

  function ofOperation(operation: Operation): Costs {
    const { operator, type, operands } = operation;
    const float = type === 'f32' || type === 'f64';
    // Alone, a float waits for the one before it, and a 64-bit extension is free.
    const alone = isDivision(operator) && operands[1]!.kind !== 'constant' ? DIVISION : float ? 3 : 1;
    if (!varying.has(operation) || progressions.has(operation)) return { together: alone / lanes, alone };
    const wide = operands.some((operand) => isWide(operand.type));
    const byLane =
      operator === 'countLeadingZeros' ||
      (operator.startsWith('shift') && varying.has(operands[1]!)) ||
      (operands[0]!.type === 'i64' && (isDivision(operator) || /^countOnes|ToFloat$/.test(operator))) ||
      (type === 'i64' && operator.startsWith('floatTo'));
    if (byLane) return { together: alone + LANE_BY_LANE, alone };
    const isFullProduct =
      type === 'i64' &&
      operator === 'multiply' &&
      exponentOf(operands[1]!) === undefined &&
      operands.some((operand) => rangeOf(operand)[1] >= 2 ** 32);
    const instructions = isFullProduct
      ? 10
      : isDivision(operator)
        ? operands[1]!.kind === 'constant'
          ? 14
          : 24
        : lazy.has(operation)
          ? 0.5
          : 1;
    return {
      together: (1.5 * instructions) / (wide || isWide(type) ? 2 : shapes.shorts.has(operation) ? 8 : 4),
      alone,
    };
  }

  function ofAccess(access: MemoryAccess): Costs {
    const count = access.kind === 'store' ? access.values.length : access.results.length;
    const alone = 1 + count;
    if (access.kind === 'atomic' || varying.has(access.root)) return { together: alone + LANE_BY_LANE, alone };
    if (!varying.has(access.offset)) return { together: access.space === 'private' ? count / 4 : alone / lanes, alone };
    const progression = progressions.get(access.offset);
    const contiguous = progression?.stride !== undefined && Math.abs(progression.stride) <= spanOf(access);
    return { together: contiguous ? count / 2 : count / 2 + (progression ? 3 : 4), alone };
  }

  function ofStatement(statement: Statement): Costs {
    if (statement.kind === 'operation') return ofOperation(statement);
    if (isAccess(statement)) return ofAccess(statement);
    // Every work-item saves and restores its values there, and a gang does so in whole registers.
    if (statement.kind === 'barrier') return { together: 2, alone: 20 };
    const { together, alone } = sum(bodiesOf(statement).flatMap((body) => body.statements.map(ofStatement)));
    if (statement.kind === 'loop')
      return {
        together: together * ROUNDS * (divergent.has(statement.label) ? DIVERGENT_LOOP : 1),
        alone: alone * ROUNDS + (divergent.has(statement.label) ? MISPREDICTION : 0),
      };
    if (statement.kind !== 'if') return { together, alone };
    if (!divergent.has(statement)) return { together: together / 2, alone: alone / 2 + 1 };
    const isGuard = statement.whenTrue.statements.at(-1)?.kind === 'break';
    return { together: together + 0.5, alone: alone / 2 + (isGuard ? 2 : MISPREDICTION) };
  }

  return sum(root.statements.map(ofStatement));
}

const sum = (costs: readonly Costs[]): Costs => ({
  together: costs.reduce((total, { together }) => total + together, 0),
  alone: costs.reduce((total, { alone }) => total + alone, 0),
});
