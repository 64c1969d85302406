// The atomic operations that a gang can do faster than lane by lane.
import type { Atomic } from '@sdk/compiler/ir';
import { type Expression, i32, i64, immediate, op, typed } from '../../wasm/expression.js';
import { anyLane, eachLane } from '../each-lane.js';
import { type Gang, isWide, shapeName, type Vector } from '../gang.js';
import { scalarOf, vectorOf } from '../values.js';
import { atomic, checkedAddress } from './scalar.js';
import type { Addresses } from './words.js';

/** Whether all lanes add to one place, which then takes a single atomic instruction. */
export function isTally({ shapes }: Gang, { operator, root, offset }: Atomic): boolean {
  return (operator === 'add' || operator === 'subtract') && !shapes.varying.has(root) && !shapes.varying.has(offset);
}

/** Each lane gets the old value as changed by the lanes before it, as if they had taken turns. */
export function emitTally(gang: Gang, access: Atomic): Vector {
  const { code, shapes } = gang;
  const amount = access.values[0]!;
  const { type } = amount;
  const [address] = checkedAddress(gang, access, anyLane(gang));
  if (!shapes.varying.has(amount) && gang.plans.unread.has(access)) {
    const count = op('i32.popcnt', gang.mask);
    const total = typed('mul', scalarOf(gang, amount), isWide(type) ? op('i64.extend_i32_u', count) : count);
    atomic(gang, access, address, [code.let(total)]);
    return [];
  }
  const total = code.variable(isWide(type) ? i64(0) : i32(0));
  const [before] = eachLane(gang, [amount], [type], (lane) => {
    const earlier = code.variable(total);
    code.set(total, typed('add', total, lane.scalar(amount)));
    return [earlier];
  });
  const old = code.let(op(`${shapeName(type)}.splat`, atomic(gang, access, address, [total])));
  return before!.map((register) => code.let(op(`${shapeName(type)}.${access.operator.slice(0, 3)}`, old, register)));
}

/** For a full gang, when nothing reads the old values. */
export function emitUnrolled(gang: Gang, access: Atomic, addresses: Addresses): void {
  const { code, shapes } = gang;
  for (let lane = 0; lane < gang.lanes; lane++) {
    const values = access.values.map((value): Expression => {
      if (!shapes.varying.has(value)) return scalarOf(gang, value);
      const perRegister = isWide(value.type) ? 2 : 4;
      const register = vectorOf(gang, value)[Math.floor(lane / perRegister)]!;
      return code.let(immediate(`${shapeName(value.type)}.extract_lane`, [lane % perRegister], register));
    });
    atomic(gang, access, code.let(op('i32.add', ...addresses.at(lane))), values);
  }
}
