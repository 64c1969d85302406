// Two arms that end by storing to one place become a choice of value and one store, which no lane has to sit out.
import type { Body, Store, Value } from '../ir/index.js';
import type { Builder } from './builder.js';

export interface Sunk {
  /** The arms without their stores. They also yield what those stored. */
  readonly whenTrue: Body;
  readonly whenFalse: Body;
  /** Appends the store after the `if` that gave `results`, and returns that `if`'s own. */
  finish(results: readonly Value[]): readonly Value[];
}

const MOST_DEPTH = 8;

/** Only for stores that are proved in bounds: one that can fault must keep its own source line. */
export function sinkStores(builder: Builder, whenTrue: Body, whenFalse: Body): Sunk | undefined {
  const [a, b] = [whenTrue.statements.at(-1), whenFalse.statements.at(-1)];
  if (a?.kind !== 'store' || b?.kind !== 'store' || a.volatile || b.volatile || a.offset.type !== 'i32')
    return undefined;
  const isSameShape = a.root === b.root && a.element === b.element && a.values.length === b.values.length;
  if (!isSameShape || a.unaligned !== b.unaligned || !isSame(a.offset, b.offset, MOST_DEPTH)) return undefined;

  const copy = (value: Value, twin: Value): Value => {
    if (value === twin) return value;
    if (value.kind === 'query') return builder.instruction(value.query + value.index, { ...value });
    if (value.kind !== 'operation' || twin.kind !== 'operation') return value;
    const operands = value.operands.map((operand, index) => copy(operand, twin.operands[index]!));
    return builder.operation(value.operator, value.type, ...operands);
  };
  const without = ({ statements, yields }: Body, { values }: Store): Body => ({
    statements: statements.slice(0, -1),
    yields: [...values, ...yields],
  });
  return {
    whenTrue: without(whenTrue, a),
    whenFalse: without(whenFalse, b),
    finish(results) {
      builder.append({ ...a, offset: copy(a.offset, b.offset), values: results.slice(0, a.values.length) });
      return results.slice(a.values.length);
    },
  };
}

/** A value that both arms name is defined before them. */
function isSame(a: Value, b: Value, depth: number): boolean {
  if (a === b) return true;
  if (a.kind === 'query' && b.kind === 'query') return a.query === b.query && a.index === b.index && a.type === b.type;
  if (a.kind !== 'operation' || b.kind !== 'operation' || depth === 0) return false;
  const isSameOperand = (operand: Value, index: number) => isSame(operand, b.operands[index]!, depth - 1);
  return a.operator === b.operator && a.type === b.type && a.operands.every(isSameOperand);
}
