// Between a bit for each lane and registers of all-ones or all-zeros lanes.
import { LANE_MASKS } from '../layout.js';
import { type Expression, type Local, memory, op } from '../wasm/expression.js';
import { type Gang, times } from './gang.js';

/** Takes 1, 2, 4 or 8 registers. */
export function packBits(registers: readonly Expression[]): Expression {
  if (registers.length === 1) return op('i32x4.bitmask', registers[0]!);
  const pair = (index: number) => op('i16x8.narrow_i32x4_s', registers[2 * index]!, registers[2 * index + 1]!);
  return packShortBits(times(registers.length / 2, pair));
}

/** The same for 1, 2 or 4 registers of 16-bit lanes. */
export function packShortBits(registers: readonly Expression[]): Expression {
  const pair = (at: number) => op('i8x16.bitmask', op('i8x16.narrow_i16x8_s', registers[at]!, registers[at + 1]!));
  if (registers.length === 1) return op('i16x8.bitmask', registers[0]!);
  return registers.length === 2 ? pair(0) : op('i32.or', pair(0), op('i32.shl', pair(2), 16));
}

/** The gang's mask, for a value that takes `count` registers. */
export function laneMasks(gang: Gang, count: number): Local[] {
  const { code, lanes } = gang;
  const perRegister = lanes / count;
  const table = perRegister === 4 ? LANE_MASKS.narrow : LANE_MASKS.wide;
  return times(count, (register) => {
    const own = op('i32.and', op('i32.shr_u', gang.mask, register * perRegister), 2 ** perRegister - 1);
    return code.let(memory('v128.load', op('i32.shl', own, 4), table));
  });
}

/** Chooses between two forms of one value: `active` in the lanes of the gang's mask, and `others` elsewhere. */
export function blender(gang: Gang): (active: readonly Expression[], others: readonly Expression[]) => Expression[] {
  const made = new Map<number, Local[]>();
  return (active, others) => {
    const masks = made.get(active.length) ?? laneMasks(gang, active.length);
    made.set(active.length, masks);
    return active.map((register, index) => op('v128.bitselect', register, others[index]!, masks[index]!));
  };
}
