import { local } from '@sdk/core';
import { each, type Fixture, group, launchForInts } from '../../case.js';
import { equal, errorOf, fails, sleep } from '../../checks.js';
import { counting, sequence } from '../../reference/sequences.js';
import { COMMON } from '../common-kernels.js';

const LENGTH = 40;

/** A statement for 40 work-items that stays inside 40 elements while `by` is 0, and a `by` that takes it outside. */
const ACCESSES: Record<string, [statement: string, by: bigint]> = {
  'store-past-the-end': ['data[i + by] = i;', 1n],
  'store-before-the-start': ['data[i + by] = i;', -1n],
  'load-past-the-end': ['data[i] = other[i + by];', 1n],
  'one-work-item': ['data[i == 17 ? i + by : i] = i;', 23n],
  'uniform-index': ['data[i] = other[by];', 40n],
  'far-away': ['data[i + by] = i;', 1n << 20n],
  'wraps-32-bits': ['data[i + by] = i;', 1n << 30n],
  'beyond-32-bits': ['data[i + by] = i;', 1n << 32n],
  'end-of-a-vector': ['if (i == 0) vstore4((int4)(1), 0, data + 36 + by);', 1n],
  atomic: ['atomic_inc(data + i + by);', 1n],
  'chosen-pointer': ['(i & 1 ? data : other)[i + by] = i;', 1n],
  'in-a-loop': ['for (int k = 0; k < 40 + by; k++) data[i] += other[k];', 1n],
  'local-argument': ['tile[i + by] = i; barrier(CLK_LOCAL_MEM_FENCE); data[i] = tile[39 - i];', 1n],
  'private-array': ['int own[4] = { 0 }; own[(i & 3) + by] = i; data[i] = own[other[i] & 3];', 1n],
};

const accessing = (statement: string) => `
kernel void access(global int *data, global int *other, local int *tile, long by) { int i = get_global_id(0); ${statement} }`;

const RANGE = { global: [LENGTH], local: [LENGTH] };

/** Launches the plain store of `ACCESSES` on `data`. */
async function storer({ context, queue, kernel }: Fixture) {
  const access = await kernel(accessing(ACCESSES['store-past-the-end']![0]), 'access');
  const [other, tile] = [context.createBuffer(Int32Array, LENGTH), local(Int32Array, LENGTH)];
  return (data: typeof other | null, by: bigint) => queue.launch(access, [data, other, tile, by], RANGE);
}

const bounds = group(
  'bounds',
  {
    ...each(ACCESSES, async ({ context, queue, kernel }, [statement, by]) => {
      const access = await kernel(accessing(statement), 'access');
      const buffers = sequence(5, () => context.createBuffer(counting(LENGTH)));
      const launch = (shift: bigint) =>
        queue.launch(access, [buffers[1]!, buffers[3]!, local(Int32Array, LENGTH), shift], RANGE);
      await launch(0n);
      await fails('KERNEL_FAULT', launch(by));
      for (const index of [0, 2, 4]) equal(await queue.read(buffers[index]!), counting(LENGTH), 'a neighbour');
    }),
    async 'null-pointer'(fixture) {
      await fails('KERNEL_FAULT', (await storer(fixture))(null, 0n));
    },
    async 'sub-buffer-inside-its-parent'(fixture) {
      const parent = fixture.context.createBuffer(Int32Array, 2 * LENGTH);
      await fails('KERNEL_FAULT', (await storer(fixture))(parent.subBuffer({ length: LENGTH }), 1n));
      equal(await fixture.queue.read(parent, { offset: LENGTH }), new Int32Array(LENGTH));
    },
    async 'unawaited-fault-fails-what-follows'(fixture) {
      const { context, queue } = fixture;
      const later = context.createBuffer(Int32Array, 1);
      (await storer(fixture))(context.createBuffer(Int32Array, LENGTH), 1n);
      queue.fill(later, 1);
      await fails('KERNEL_FAULT', queue.read(later));
      equal(await queue.read(later), [0]);
    },
  },
  'bounds-checks',
);

/** Loops that never end while `flag` is 0. */
const ENDLESS = {
  'endless-loop': 'while (!*flag) {}',
  'one-endless-work-item': 'while (get_global_id(0) == 77 && !*flag) {}',
  'endless-barriers': 'while (!*flag) barrier(CLK_GLOBAL_MEM_FENCE);',
  'endless-goto': 'again: if (!*flag) goto again;',
};

const spinning = (loop: string) => `kernel void spin(volatile global int *flag) { ${loop} }`;

const aborting = group(
  'abort',
  {
    ...each(ENDLESS, async (fixture, loop) => {
      const spin = await fixture.kernel(spinning(loop), 'spin');
      const range = { global: [256], local: [16] };
      await fixture.queue.launch(spin, [fixture.context.createBuffer(counting(1))], range);
      const signal = AbortSignal.timeout(30);
      await fails(
        'ABORTED',
        fixture.queue.launch(spin, [fixture.context.createBuffer(Int32Array, 1)], { ...range, signal }),
      );
      equal(
        await launchForInts(fixture, await fixture.kernel(COMMON, 'count'), 99),
        counting(99),
        'afterwards, result',
      );
    }),
    async 'behind-another-queue'({ context, queue, kernel }) {
      const [spin, count] = [await kernel(spinning(ENDLESS['endless-loop']), 'spin'), await kernel(COMMON, 'count')];
      const [other, out] = [context.createQueue(), context.createBuffer(Int32Array, 1)];
      await other.task(count, [out]);
      const controller = new AbortController();
      const endless = queue.task(spin, [context.createBuffer(Int32Array, 1)], { signal: controller.signal });
      await sleep(30);
      // A device that runs queues side by side completes these. One that does not must still let them go.
      const signal = AbortSignal.timeout(10);
      await errorOf(other.task(count, [out], { signal }));
      await errorOf(other.read(out, { signal: AbortSignal.timeout(10) }));
      equal(endless.status, 'pending', 'the status of the endless kernel');
      controller.abort();
      await fails('ABORTED', endless);
      equal(await other.read(out), [1]);
      await other.dispose();
    },
    async 'by-disposal'({ ownContext }) {
      const context = await ownContext();
      const program = await context.buildProgram(spinning(ENDLESS['endless-loop']));
      const event = context.createQueue().task(program.kernel('spin'), [context.createBuffer(Int32Array, 1)]);
      await sleep(30);
      await Promise.all([fails('ABORTED', event), context.dispose()]);
    },
  },
  'abort',
);

export const faults = [...bounds, ...aborting];
