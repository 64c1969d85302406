// Removes `i64` for a device whose integers have 32 bits.
import type { Body, Definition, Procedure, ValueType } from '../ir/index.js';
import { constant } from '../ir/index.js';
import { expand } from './expand.js';
import { applyToPairs } from './pairs.js';

export const halvesOf = (type: ValueType): readonly ValueType[] => (type === 'i64' ? ['i32', 'i32'] : [type]);

/**
 * Makes each `i64` a low and a high word. The body is simplified, and has no `f64`, and no `i64` in a query or an
 * access. Calls pass and return the halves, so the caller splits each `Procedure` too.
 */
export function splitIntegers({ body, parameters }: Pick<Procedure, 'body' | 'parameters'>): {
  body: Body;
  parameters: Definition[];
} {
  return expand(body, parameters, {
    types: halvesOf,
    leaf: (value) =>
      value.type === 'i64' ? [0n, 32n].map((shift) => constant('i32', BigInt(value.bits) >> shift)) : undefined,
    statement(statement, { builder, partsOf }) {
      if (statement.kind !== 'operation') return undefined;
      const { operator, operands } = statement;
      const isWide = [statement, ...operands].some(({ type }) => type === 'i64');
      return isWide ? applyToPairs(builder, operator, operands.map(partsOf)) : undefined;
    },
  });
}
