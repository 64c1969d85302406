import { type Case, each, group, launchForInts } from '../../case.js';
import { equal } from '../../checks.js';
import { INTEGER_TYPES, type IntegerType, least, most } from '../../reference/integers.js';
import { sequence } from '../../reference/sequences.js';

const [GROUP, ITEMS] = [48, 48 * 50];
const START = 0x5555_0000_5555n;

/** Operations that commute, so that any order gives one result. `x` differs between work-items. */
const OPERATIONS: Record<string, [operand: string, combine: (total: bigint, x: bigint) => bigint]> = {
  add: [', x', (total, x) => total + x],
  sub: [', x', (total, x) => total - x],
  inc: ['', (total) => total + 1n],
  dec: ['', (total) => total - 1n],
  min: [', x', least],
  max: [', x', most],
  and: [', x | (T)0x5005', (total, x) => total & (x | 0x5005n)],
  or: [', x & (T)0xf0f0', (total, x) => total | (x & 0xf0f0n)],
  xor: [', x', (total, x) => total ^ x],
};
const COUNT = Object.keys(OPERATIONS).length;

function combining({ name, bits, wrap }: IntegerType): Case[] {
  const calls = (base: string) =>
    Object.entries(OPERATIONS)
      .map(
        ([operation, [operand]], index) =>
          `${bits === 64 ? 'atom' : 'atomic'}_${operation}(${base} + ${index}${operand});`,
      )
      .join('\n  ');
  const extensions = bits === 64 ? ['base', 'extended'] : [];
  const source = `${extensions.map((kind) => `#pragma OPENCL EXTENSION cl_khr_int64_${kind}_atomics : enable\n`).join('')}
typedef ${name} T;
kernel void combine(global T *totals) {
  local T own[${COUNT}];
  int l = get_local_id(0);
  T x = (get_global_id(0) + 1ul) * 0x9e3779b97f4a7c15ul;
  if (l < ${COUNT}) own[l] = (T)${START}ul;
  barrier(CLK_LOCAL_MEM_FENCE);
  ${calls('totals')}
  ${calls('own')}
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l < ${COUNT}) totals[(get_group_id(0) + 1) * ${COUNT} + l] = own[l];
}`;
  const totalsOf = (first: number, count: number) => {
    const values = sequence(count, (index) => wrap(BigInt(first + index + 1) * 0x9e3779b97f4a7c15n));
    return Object.values(OPERATIONS).map(([, combine]) =>
      values.reduce((total, x) => wrap(combine(total, x)), wrap(START)),
    );
  };
  const runs = each({ global: 0, local: 1 }, async ({ context, queue, kernel }, isLocal) => {
    const length = (ITEMS / GROUP + 1) * COUNT;
    const initial =
      bits === 64 ? new BigUint64Array(length).fill(START) : new Uint32Array(length).fill(Number(wrap(START)));
    const totals = context.createBuffer(initial);
    queue.launch(await kernel(source, 'combine'), [totals], { global: [ITEMS], local: [GROUP] });
    const actual = [...(await queue.read(totals))].map((value) => wrap(BigInt(value)));
    if (isLocal) equal(actual.slice(COUNT), sequence(ITEMS / GROUP, (index) => totalsOf(index * GROUP, GROUP)).flat());
    else equal(actual.slice(0, COUNT), totalsOf(0, ITEMS), `of ${Object.keys(OPERATIONS)}, result`);
  });
  return group(`atomics/${name}`, runs, bits === 64 ? 'int64-atomics' : undefined);
}

const SOURCE = `
kernel void tickets(global int *out, global int *next) { if (get_global_id(0) % 3) out[atomic_inc(next)] += 1; }
kernel void exchange(global int *out, global float *held) { out[get_global_id(0)] = atomic_xchg(held, get_global_id(0) + 1.0f); }
kernel void retry(volatile global int *out) {
  int seen = 0, before;
  do {
    before = seen;
    seen = atomic_cmpxchg(out, before, before + 3);
  } while (seen != before);
}
kernel void histogram(global int *out) { int r = get_global_id(0) % 7; atomic_add(out + r * r % 7, 2); }`;

const ALL = { global: [ITEMS], local: [GROUP] };

export const atomics = [
  ...INTEGER_TYPES.filter(({ bits }) => bits >= 32).flatMap(combining),
  ...group('atomics', {
    async 'old-values-are-distinct'(fixture) {
      const next = fixture.context.createBuffer(Int32Array, 1);
      const out = await launchForInts(fixture, await fixture.kernel(SOURCE, 'tickets'), ITEMS, [next], ALL);
      equal(
        out,
        sequence(ITEMS, (index) => Number(index < (ITEMS * 2) / 3)),
      );
    },
    async 'exchange-loses-nothing'(fixture) {
      const held = fixture.context.createBuffer(Float32Array, 1);
      const out = await launchForInts(fixture, await fixture.kernel(SOURCE, 'exchange'), ITEMS, [held], ALL);
      equal(
        Int32Array.of(...out, ...(await fixture.queue.read(held))).sort(),
        sequence(ITEMS + 1, (index) => index),
      );
    },
    async 'compare-and-exchange-loop'(fixture) {
      equal(await launchForInts(fixture, await fixture.kernel(SOURCE, 'retry'), 1, [], ALL), [3 * ITEMS]);
    },
    async 'under-contention'(fixture) {
      const range = { global: [7 * 2 ** 17], local: [64] };
      const out = await launchForInts(fixture, await fixture.kernel(SOURCE, 'histogram'), 7, [], range);
      equal(
        out,
        [1, 2, 2, 0, 2, 0, 0].map((share) => share * 2 ** 18),
      );
    },
  }),
];
