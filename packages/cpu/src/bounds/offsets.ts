// An offset that is known to be in bounds needs only its low 32 bits. There the arithmetic is a ring, so its terms can
// be put in any order: those of outer loops first, where they are computed less often, and the constant last.
import type { Body, MemoryAccess, Value } from '@sdk/compiler/ir';
import { type Builder, isInBounds, rebuild, removeDeadCode, type Uniformity } from '@sdk/compiler/passes';

const MOST_DEPTH = 8;

/** Gives an `i32` offset to the accesses of `proved`, and to those that are in bounds in every launch. */
export function narrowOffsets(root: Body, proved: ReadonlySet<MemoryAccess>, { varying }: Uniformity): Body {
  function offsetOf(access: MemoryAccess, map: (value: Value) => Value, builder: Builder): Value | undefined {
    if (access.offset.type === 'i64' && !proved.has(access) && !isInBounds(access)) return undefined;
    const add = (a: Value, b: Value) => builder.operation('add', 'i32', a, b);
    const multiply = (a: Value, b: Value) => builder.operation('multiply', 'i32', a, b);

    function narrowed(whole: Value, budget: number): Value {
      const terms = new Map<Value, { factor: number; readonly varies: boolean }>();
      let constant = 0;
      const addTerm = (term: Value, factor: number, varies: boolean) => {
        const entry = terms.get(term) ?? { factor: 0, varies };
        entry.factor = (entry.factor + factor) | 0;
        terms.set(term, entry);
      };
      const collect = (value: Value, factor: number, depth: number): void => {
        const [a, b] = value.kind === 'operation' && depth > 0 ? value.operands : [];
        const operator = a && value.kind === 'operation' ? value.operator : undefined;
        if (value.kind === 'constant') constant = (constant + Math.imul(factor, lowWord(value.bits))) | 0;
        else if (operator === 'extendSigned' || operator === 'extendUnsigned' || operator === 'wrap')
          collect(a!, factor, depth);
        else if (operator === 'add' || operator === 'subtract') {
          collect(a!, factor, depth - 1);
          collect(b!, operator === 'add' ? factor : -factor, depth - 1);
        } else if (operator === 'multiply' && b!.kind === 'constant')
          collect(a!, Math.imul(factor, lowWord(b!.bits)), depth - 1);
        else if (operator === 'multiply' && value.type === 'i64')
          addTerm(multiply(narrowed(a!, depth - 1), narrowed(b!, depth - 1)), factor, varying.has(value));
        else {
          const term = value.type === 'i64' ? builder.operation('wrap', 'i32', map(value)) : map(value);
          addTerm(term, factor, varying.has(value));
        }
      };
      collect(whole, 1, budget);
      const ordered = [...terms].sort(
        ([a, first], [b, second]) =>
          builder.depthOf(a) - builder.depthOf(b) || Number(first.varies) - Number(second.varies),
      );
      const scaled = ordered.map(([term, { factor }]) => multiply(term, builder.constant('i32', factor)));
      return [...scaled, builder.constant('i32', constant)].reduce(add);
    }
    return narrowed(access.offset, MOST_DEPTH);
  }
  return removeDeadCode(rebuild(root, [], { offsetOf }).body);
}

const lowWord = (bits: number | bigint) => Number(BigInt.asIntN(32, BigInt(bits)));
