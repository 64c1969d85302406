import type { MemoryAccess, Value } from '@sdk/compiler/ir';
import { match } from '@sdk/compiler/passes';
import { MARGIN } from '../../layout.js';
import { type Expression, op } from '../../wasm/expression.js';
import type { Gang } from '../gang.js';

/** Whether the offset is in bounds in every active lane. Idle lanes may still hold anything. */
export const isProved = ({ offset }: MemoryAccess) => offset.type === 'i32';

export const lowWord = (offset: Expression) => (offset.type === 'i64' ? op('i32.wrap_i64', offset) : offset);

/**
 * The part of an offset that must be computed, and the bytes that an instruction can add by itself. That addition does
 * not wrap, so the address without it must still lie in the memory.
 */
export function splitOffset(
  { shapes, forms }: Gang,
  access: MemoryAccess,
  spread: number,
): [moving: Value, fixed: number] {
  const [moving, extra] = (isProved(access) && access.kind !== 'atomic' && match(access.offset, 'add')) || [];
  const fixed = extra?.kind === 'constant' ? Number(extra.bits) * spread : 0;
  const atHand = shapes.lazy.has(access.offset) || forms.scalar.has(moving!);
  return atHand && fixed > 0 && fixed <= MARGIN / 2 ? [moving!, fixed] : [access.offset, 0];
}
