// Between a bit for each lane and registers of all-ones or all-zeros lanes.
import { type Expression, type Local, op } from '../wasm/expression.js';
import { type Gang, times, words } from './gang.js';

/** Takes 1, 2 or 4 registers. */
export function packBits(registers: readonly Expression[]): Expression {
  const pair = (index: number) => op('i16x8.narrow_i32x4_s', registers[index]!, registers[index + 1]!);
  if (registers.length === 1) return op('i32x4.bitmask', registers[0]!);
  if (registers.length === 2) return op('i16x8.bitmask', pair(0));
  return op('i8x16.bitmask', op('i8x16.narrow_i16x8_s', pair(0), pair(2)));
}

/** Chooses between two forms of one value: `active` in the lanes of the gang's mask, and `others` elsewhere. */
export function blender(gang: Gang): (active: readonly Expression[], others: readonly Expression[]) => Expression[] {
  const { code, lanes } = gang;
  const made = new Map<number, Local[]>();
  const masksFor = (count: number) => {
    const bits = code.let(op('i32x4.splat', gang.mask));
    const wordsPerLane = (4 * count) / lanes;
    return times(count, (register) => {
      const own = words(gang, (word) => 1 << Math.floor((4 * register + word) / wordsPerLane));
      return code.let(op('i32x4.eq', op('v128.and', bits, own), own));
    });
  };
  return (active, others) => {
    const masks = made.get(active.length) ?? masksFor(active.length);
    made.set(active.length, masks);
    return active.map((register, index) => op('v128.bitselect', register, others[index]!, masks[index]!));
  };
}
