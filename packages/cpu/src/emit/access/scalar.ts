// One work-item's access, with its exact bounds check. Every vector path falls back on this one.
import type { Atomic, Element, MemoryAccess } from '@sdk/compiler/ir';
import { ELEMENTS } from '@sdk/compiler/ir';
import { spanOf } from '@sdk/compiler/passes';
import { type Expression, type Local, memory, op, select, store, typed } from '../../wasm/expression.js';
import type { Lane } from '../each-lane.js';
import { emitFault, type Gang } from '../gang.js';
import { extreme } from '../scalar-operations.js';
import { isProved, lowWord, splitOffset } from './offsets.js';
import { regionOf } from './region.js';

const NARROW_LOADS: Partial<Record<Element, string>> = {
  i8: 'load8_s',
  u8: 'load8_u',
  i16: 'load16_s',
  u16: 'load16_u',
};
const ACTIONS = { load: 'read', store: 'write', atomic: 'atomic' } as const;

/** Faults unless the access is in bounds. Gives its address, and bytes still to add. */
export function checkedAddress(gang: Gang, access: MemoryAccess, lane: Lane): [Local, number, spread: number] {
  const { code } = gang;
  const { root, base, limit, spread, laneStride } = regionOf(gang, access, lane);
  const [moving, fixed] = splitOffset(gang, access, spread);
  const offset = lane.scalar(moving);
  if (!isProved(access)) {
    const site = { action: ACTIONS[access.kind], bytes: spanOf(access), at: access.at };
    code.if(op('i64.ge_u', offset, limit), () => emitFault(gang, site, root, offset, lane.index));
  }
  const start = op('i32.add', base, op('i32.mul', lowWord(offset), spread));
  const address = code.let(laneStride === 0 ? start : op('i32.add', start, op('i32.mul', lane.index, laneStride)));
  return [address, fixed, spread];
}

/** Returns the access's results. With `broadcast`, those of a load fill a register each. */
export function accessLane(gang: Gang, access: MemoryAccess, lane: Lane, broadcast = false): Local[] {
  const { code } = gang;
  const [address, fixed, spread] = checkedAddress(gang, access, lane);
  const { size, type } = ELEMENTS[access.element];
  if (access.kind === 'load') {
    const name = broadcast ? `v128.load${8 * size}_splat` : `${type}.${NARROW_LOADS[access.element] ?? 'load'}`;
    return access.results.map((_, index) => code.let(memory(name, address, fixed + index * size * spread)));
  }
  const values = access.values.map(lane.scalar);
  if (access.kind === 'atomic') return [atomic(gang, access, address, values)];
  const name = `${type}.store${size < 4 ? 8 * size : ''}`;
  for (const [index, value] of values.entries())
    code.emit(memory(name, address, fixed + index * size * spread, [value]));
  return [];
}

const READ_MODIFY_WRITE: Partial<Record<Atomic['operator'], string>> = {
  add: 'add',
  subtract: 'sub',
  and: 'and',
  or: 'or',
  xor: 'xor',
  exchange: 'xchg',
  compareExchange: 'cmpxchg',
};

export function atomic({ code }: Gang, { operator, space }: Atomic, address: Local, values: Expression[]): Local {
  const [value, replacement] = values as [Expression, Expression];
  const name = READ_MODIFY_WRITE[operator];
  if (space === 'global' && name) return code.let(memory(`${value.type}.atomic.rmw.${name}`, address, 0, values));
  const old = code.variable(memory(`${value.type}.load`, address, 0));
  const updated = (): Expression => {
    if (operator === 'exchange') return value;
    if (operator === 'compareExchange') return select(typed('eq', old, value), replacement, old);
    return name ? typed(name, old, value) : extreme(operator, old, value);
  };
  // One thread runs a whole work-group, so its local memory needs no atomic instructions.
  if (space !== 'global') {
    code.emit(store(address, 0, updated()));
    return old;
  }
  code.block((done) =>
    code.loop((again) => {
      const wanted = code.let(updated());
      code.branch(done, typed('eq', wanted, old));
      const expected = code.variable(old);
      code.set(old, memory(`${value.type}.atomic.rmw.cmpxchg`, address, 0, [expected, wanted]));
      code.branch(again, typed('ne', old, expected));
    }),
  );
  return old;
}
