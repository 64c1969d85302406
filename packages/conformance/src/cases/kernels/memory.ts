import { local } from '@sdk/core';
import { each, group, launchForInts } from '../../case.js';
import { check, equal } from '../../checks.js';
import { counting, sequence } from '../../reference/sequences.js';

const N = 203;

/** An index in `i`, and the same on the host. Compilers give such shapes paths of their own. */
const LOADS: Record<string, [index: string, host: (i: number) => number]> = {
  reversed: [`${N - 1} - i`, (i) => N - 1 - i],
  strided: ['3 * i + 1', (i) => 3 * i + 1],
  uniform: ['get_global_size(0)', () => N],
  clamped: [`clamp(i - 5, 0, ${N - 20})`, (i) => Math.min(Math.max(i - 5, 0), N - 20)],
  divided: ['i / 6 * 8 + i % 6', (i) => Math.floor(i / 6) * 8 + (i % 6)],
  wrapped: ['(uchar)(i + 150)', (i) => (i + 150) & 255],
  indirect: ['in[i] * in[i] % 601', (i) => (i + 1) ** 2 % 601],
};

const SOURCE = `${Object.entries(LOADS)
  .map(
    ([name, [index]]) =>
      `kernel void ${name}_load(global int *out, global const int *in) { int i = get_global_id(0); out[i] = in[${index}]; }`,
  )
  .join('\n')}
kernel void guarded(global int *out, global const int *in, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  out[i] = (i > 0 ? in[i - 1] : 0) + (i + 1 < n ? in[i + 1] : 0);
}
kernel void interleaved(global uchar *bytes, global ushort *shorts) {
  int i = get_global_id(0), turn = get_global_id(1);
  if (i % 3 == turn) { bytes[i] = turn + 1; shorts[i] = turn + 1; }
}
kernel void chosen(global int *a, global int *b) {
  int i = get_global_id(0);
  global int *p = i % 3 ? a : b;
  p[i] = -p[i];
}
kernel void bytes_of(global int *out, global const int *in) {
  out[get_global_id(0)] = ((global const uchar *)in)[get_global_id(0)];
}
kernel void weigh(global int *out, constant int *weights, constant int *last) {
  out[get_global_id(0)] = weights[get_global_id(0) % 5] * 10 + *last;
}
kernel void separate(global int *out, local char *a, local int4 *b) {
  local int c[16];
  local int one;
  int l = get_local_id(0);
  a[l] = l; b[l] = (int4)(l * 100); c[l] = l * 10000;
  if (l == 0) one = get_group_id(0) * 1000000;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = a[12 - l] + b[12 - l].w + c[12 - l] + one;
}
kernel void whole(global int *out, local int *all, int n) {
  for (int k = get_local_id(0); k < n; k += get_local_size(0)) all[k] = k;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = all[n - 1 - get_global_id(0)];
}`;

export const memory = [
  ...group(
    'memory/loads',
    each(LOADS, async (fixture, [, host], name) => {
      const input = fixture.context.createBuffer(counting(3 * N));
      const out = await launchForInts(fixture, await fixture.kernel(SOURCE, `${name}_load`), N, [input]);
      equal(
        out,
        sequence(N, (i) => host(i) + 1),
      );
    }),
  ),
  ...group('memory', {
    async 'guarded-accesses-do-not-happen'(fixture) {
      const args = [fixture.context.createBuffer(counting(N)), N];
      const out = await launchForInts(fixture, await fixture.kernel(SOURCE, 'guarded'), N, args, { global: [256] });
      equal(
        out,
        sequence(N, (i) => i + (i + 1 < N ? i + 2 : 0)),
      );
    },
    async 'stores-leave-their-neighbours'({ context, queue, kernel }) {
      const length = 64 * 1024;
      const buffers = [context.createBuffer(Uint8Array, length), context.createBuffer(Uint16Array, length)] as const;
      queue.launch(await kernel(SOURCE, 'interleaved'), buffers, { global: [length, 3], local: [64, 1] });
      const expected = sequence(length, (i) => (i % 3) + 1);
      equal([await queue.read(buffers[0]), await queue.read(buffers[1])], [expected, expected]);
    },
    async 'buffer-chosen-at-run-time'({ context, queue, kernel }) {
      const [a, b] = [context.createBuffer(counting(N)), context.createBuffer(counting(N))];
      queue.launch(await kernel(SOURCE, 'chosen'), [a, b], { global: [N] });
      const expected = counting(N).map((value, i) => (i % 3 ? -value : value));
      equal([await queue.read(a), await queue.read(b)], [expected, expected.map((value) => -value)]);
    },
    async 'pointer-casts'(fixture) {
      const data = counting(N).map((value) => value * 0x01020305);
      const out = await launchForInts(fixture, await fixture.kernel(SOURCE, 'bytes_of'), N, [
        fixture.context.createBuffer(data),
      ]);
      equal(out, new Uint8Array(data.buffer, 0, N));
    },
    async 'constant-arguments'(fixture) {
      const args = [counting(5), Int32Array.of(7)].map((data) => fixture.context.createBuffer(data));
      equal(
        await launchForInts(fixture, await fixture.kernel(SOURCE, 'weigh'), N, args),
        sequence(N, (i) => (i % 5) * 10 + 17),
      );
    },
    async 'local-objects-are-separate'(fixture) {
      const kernel = await fixture.kernel(SOURCE, 'separate');
      const args = [local(Int8Array, 13), local(Int32Array, 13 * 4)];
      const out = await launchForInts(fixture, kernel, 13 * 40, args, { global: [13 * 40], local: [13] });
      equal(
        out,
        sequence(13 * 40, (i) => (12 - (i % 13)) * 10101 + Math.floor(i / 13) * 1e6),
      );
      check(
        kernel.limits().localMemory >= 68,
        `The kernel declares 68 local bytes, and reports ${kernel.limits().localMemory}`,
      );
    },
    async 'large-local-argument'(fixture) {
      const kernel = await fixture.kernel(SOURCE, 'whole');
      const n = Math.floor((fixture.device.limits.localMemory * 0.9) / 4);
      const out = await launchForInts(fixture, kernel, 64, [local(Int32Array, n), n], { global: [64], local: [16] });
      equal(
        out,
        sequence(64, (i) => n - 1 - i),
      );
    },
  }),
];
