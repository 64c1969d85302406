// Decides how each value is held: once for the launch, once for the gang, in vectors, or not at all until it is used.
import type { Body, Operation, Query, Statement, Value } from '@sdk/compiler/ir';
import { forEachStatement, isInstruction, operandsOf, resultsOf } from '@sdk/compiler/ir';
import { analyzeUniformity, isInBounds, type Uniformity } from '@sdk/compiler/passes';
import { type Progression, progressionOf } from './progressions.js';
import { findShorts } from './shorts.js';

export interface Shapes extends Uniformity {
  /** The same all through the launch, so computed once, at the function's entry. */
  readonly invariant: ReadonlySet<Value>;
  /** Varying values that are computed where they are used, in the form that the use wants. */
  readonly lazy: ReadonlySet<Value>;
  /** Lazy values whose lanes are, or usually are, evenly spaced. */
  readonly progressions: ReadonlyMap<Value, Progression>;
  /** Varying values that are held in 16-bit lanes. None is lazy. */
  readonly shorts: ReadonlySet<Value>;
}

/** Bounds the code that one use of a lazy value repeats. */
const MOST_WEIGHT = 48;
const ADDRESS_ARITHMETIC = ['add', 'subtract', 'multiply', 'extendSigned', 'extendUnsigned'];

const isId = ({ query }: Query) => query === 'globalId' || query === 'localId';

export function uniformityOf(body: Body, lanes: number, laneDimension: number): Uniformity {
  if (lanes === 1) return { varying: new Set(), divergent: new Set() };
  return analyzeUniformity(body, (query) => isId(query) && query.index === laneDimension);
}

export function findShapes(body: Body, uniformity: Uniformity, lanes: number): Shapes {
  const { varying } = uniformity;
  const invariant = new Set<Value>();
  const weights = new Map<Value, number>();
  const progressions = new Map<Value, Progression>();

  function isInvariant(statement: Statement): boolean {
    if (statement.kind === 'query') return !isId(statement) && statement.query !== 'groupId';
    const fixed = statement.kind === 'load' && statement.space === 'constant' && isInBounds(statement);
    const isKnown = (value: Value) => value.kind === 'constant' || value.kind === 'root' || invariant.has(value);
    return (fixed || isInstruction(statement)) && operandsOf(statement).every(isKnown);
  }

  function classify(operation: Operation): void {
    const weight = operation.operands.reduce((sum, operand) => sum + (weights.get(operand) ?? 0), 1);
    if (weight > MOST_WEIGHT) return;
    const progression = progressionOf(operation, lanes, (value) =>
      varying.has(value) ? progressions.get(value) : 'uniform',
    );
    const isCheap = (value: Value) => !varying.has(value) || weights.has(value);
    const lazy =
      operation.type === 'bool'
        ? operation.operands[0]!.type === 'bool'
          ? operation.operands.some(isCheap)
          : operation.operands.every((value) => !varying.has(value) || progressions.has(value))
        : operation.type === 'i64' && ADDRESS_ARITHMETIC.includes(operation.operator);
    if (progression) progressions.set(operation, progression);
    if (progression || lazy) weights.set(operation, weight);
  }

  forEachStatement(body, (statement) => {
    if (isInvariant(statement)) for (const result of resultsOf(statement)) invariant.add(result);
    else if (statement.kind === 'operation' && varying.has(statement)) classify(statement);
    else if (statement.kind === 'query' && varying.has(statement)) {
      weights.set(statement, 1);
      progressions.set(statement, { stride: 1, likely: true, certain: true });
    }
  });
  const shorts = lanes < 8 ? new Set<Value>() : findShorts(body, varying, progressions);
  const lazy = new Set([...weights.keys()].filter((value) => !shorts.has(value)));
  return { ...uniformity, invariant, lazy, progressions, shorts };
}
