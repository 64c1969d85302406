import type { Local } from './expression.js';
import type { WasmType } from './opcodes.js';

/**
 * Gives locals whose lives do not overlap one slot. An engine's compile time grows with slots times blocks, and it
 * refuses a function of more than 50,000.
 */
export function assignSlots(locals: readonly Local[], parameters: number) {
  const slots = locals.map((local) => local.id);
  const groups: [WasmType, number][] = [];
  let next = parameters;
  for (const type of ['i32', 'i64', 'f32', 'f64', 'v128'] as const) {
    const own = locals.filter((local) => local.type === type && local.id >= parameters && local.last >= 0);
    const byEnd = own.toSorted((a, b) => (a.last < b.last ? -1 : Number(a.last > b.last)));
    const free: number[] = [];
    const start = next;
    let ended = 0;
    for (const local of own.sort((a, b) => a.first - b.first)) {
      for (; byEnd[ended]!.last < local.first; ended++) free.push(slots[byEnd[ended]!.id]!);
      slots[local.id] = free.pop() ?? next++;
    }
    if (next > start) groups.push([type, next - start]);
  }
  return { slots, groups };
}
