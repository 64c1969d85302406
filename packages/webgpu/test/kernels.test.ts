// What WGSL lacks, beyond the conformance suite.
import assert from 'node:assert/strict';
import { fillJob } from '@sdk/tools';
import { afterAll, test } from 'vitest';
import { open, sequence } from './support.js';

const { context, queue, build, run } = await open();
afterAll(() => context.dispose());

const random = (buffer, length, seed) => fillJob({ args: [{ buffer, length, fill: 'random' }] }, seed).args[0].fill;

/** Each leaves `x` as the next work-item's `l + 1`, through a barrier that WGSL cannot prove uniform. */
const BARRIERS = {
  'a branch on memory': 'if (out[64] == 0) PASS else x = -1;',
  'a branch that work-items take differently, round a barrier that none reaches':
    'if (l & 1) { if (out[64]) WAIT; x += 100; } else x += 100; x -= 100; PASS',
  'a loop that work-items leave at different places':
    'for (int k = 0; ; k++) { if (k == 2) PASS if (k == 2 && l < 9) break; if (k == 2 + out[64]) break; }',
  'continue and goto': 'for (int k = 0; k < 3; k++) { if (k != out[64] + 1) continue; PASS goto done; } x = 0; done:;',
  'a switch that falls through': 'switch (out[64]) { case 0: x += 5; case 1: x -= 5; PASS break; default: x = 0; }',
  'an early return of the whole group': 'if (atomic_add(out + 64, 0)) return; PASS',
};

for (const [name, body] of Object.entries(BARRIERS)) {
  test(`a barrier behind ${name}`, async () => {
    const source = `#define WAIT barrier(CLK_LOCAL_MEM_FENCE)
      #define PASS { tile[l] = x; WAIT; x = tile[(l + 1) % 64]; WAIT; }
      kernel void test(global int *out) { local int tile[64]; int l = get_local_id(0), x = l + 1; ${body} out[l] = x; }`;
    const out = await run(source, [new Int32Array(65)], { global: 64, local: 64 });
    assert.deepEqual([...out], [...sequence(64, (l) => ((l + 1) % 64) + 1), 0]);
  });
}

test('overlapping sub-buffers see each other', async () => {
  const whole = context.createBuffer(Int32Array, 256);
  const parts = [whole.subBuffer({ offset: 64, length: 128 }), whole.subBuffer({ offset: 128 })];
  const kernel = await build(`kernel void test(global int *a, global int *b, global const int *all) {
    a[64] = 1; b[0] += 10; b[1] = all[128] + a[64]; }`);
  queue.task(kernel, [...parts, whole]);
  assert.deepEqual([...(await queue.read(whole, { offset: 127, length: 4 }))], [0, 11, 22, 0]);
});

test('more buffers than there are bindings can all be written', async () => {
  const names = sequence(40, (index) => `b${index}`);
  const kernel = await build(`kernel void test(${names.map((name) => `global uchar *${name}`).join(', ')}) {
    ${names.map((name, index) => `${name}[1] += ${index};`).join(' ')} }`);
  const buffers = names.map((_, index) => context.createBuffer(new Uint8Array(3 + index).fill(1)));
  queue.task(kernel, buffers);
  queue.task(kernel, buffers);
  for (const [index, buffer] of buffers.entries())
    assert.deepEqual(await queue.read(buffer), new Uint8Array(3 + index).fill(1).fill(1 + 2 * index, 1, 2));
});

test('pointers stored in memory and chosen among spaces of their own', async () => {
  const source = `constant int first[2] = { 1, 2 }, second[2] = { 3, 4 };
    constant int *constant tables[2] = { first, second };
    kernel void test(global int *out, global int *other, constant int *third) {
      int i = get_global_id(0), a = 10, b = 20;
      global int *targets[2] = { out, other };
      int *own[2] = { &a, &b };
      *own[i & 1] += (i == 3 ? third : tables[i >> 1])[i & 1];
      targets[other[4]][i] = a + b * 100;
    }`;
  const out = await run(source, [new Int32Array(4), new Int32Array(5), Int32Array.of(5, 6)], { global: 4 });
  assert.deepEqual([...out], [2011, 2210, 2013, 2610]);
});

test('64-bit division of every size of operand', async () => {
  const count = 4096;
  const [a, b] = [1, 2].map((seed) =>
    random('long', count, seed).map((value, index) => value >> BigInt(seed === 1 ? index % 64 : index >> 6) || 1n),
  );
  const source = `kernel void test(global long4 *out, global long *a, global long *b) {
    long x = a[get_global_id(0)], y = b[get_global_id(0)];
    out[get_global_id(0)] = (long4)(x / y, x % y, (long)((ulong)x / (ulong)y), (long)((ulong)x % (ulong)y)); }`;
  const expected = [...a].flatMap((x, index) => {
    const [left, right] = [x, b[index]].map((value) => BigInt.asUintN(64, value));
    return [x / b[index], x % b[index], left / right, left % right];
  });
  assert.deepEqual(
    await run(source, [new BigInt64Array(4 * count), a, b], { global: count }),
    BigInt64Array.from(expected),
  );
});

test('division and square roots are correctly rounded when the build asks', async () => {
  const count = 2 ** 16;
  const [a, b] = [1, 2].map((seed) => new Float32Array(random('uint', count, seed).buffer));
  const source = `kernel void test(global float2 *out, global float *a, global float *b) {
    int i = get_global_id(0); out[i] = (float2)(a[i] / b[i], sqrt(a[i])); }`;
  const flags = ['-cl-fp32-correctly-rounded-divide-sqrt'];
  const out = await run(source, [new Float32Array(2 * count), a, b], { global: count }, flags);
  const isSubnormal = (value) => value !== 0 && Math.abs(value) < 2 ** -126;
  const wrong = [...a].filter((x, index) => {
    const expected = [x / b[index], Math.sqrt(x)].map(Math.fround);
    if ([x, b[index], ...expected].some(isSubnormal)) return false;
    return expected.some((value, part) => !Object.is(value, out[2 * index + part]));
  });
  assert.deepEqual(wrong, []);
});

test('sums are not reassociated, and a product is not fused where the source forbids it', async () => {
  const source = `#pragma OPENCL FP_CONTRACT OFF
    kernel void test(global float *out, float big, float small, float x) {
      out[0] = (big + small) - big; out[1] = small + 0x1p23f - 0x1p23f; out[2] = x * x - (1 + 0x1p-11f);
      out[3] = -small * 0.0f + 0.0f; out[4] = big / 0.0f * 0.0f; }`;
  const out = await run(source, [new Float32Array(5), 1e8, 0.25, 1 + 2 ** -12], { global: 1 });
  assert.deepEqual([...out], [0, 0, 0, 0, Number.NaN]);
});

test('a choice between the operands of a comparison keeps a NaN', async () => {
  const source = `kernel void test(global float *out, float a, float b) {
    vstore4((float4)(b < a ? b : a, b >= a ? b : a, a < 0 ? 0 : a, fmin(a, b)), 0, out); }`;
  const out = await run(source, [new Float32Array(4), Number.NaN, 1], { global: 1 });
  assert.deepEqual([...out], [Number.NaN, Number.NaN, Number.NaN, 1]);
});

test('double is refused at its line, and an unsuffixed literal is a float', async () => {
  await assert.rejects(build('kernel void test(global float *x) {\n  double y = *x; *x = y; }'), (error) => {
    assert.deepEqual([error.code, error.diagnostics[0].line], ['UNSUPPORTED', 2]);
    return true;
  });
  const out = await run('kernel void test(global float *x) { *x *= 0.5; }', [Float32Array.of(3)], { global: 1 });
  assert.deepEqual([...out], [1.5]);
});

test('a switch of 300 cases and a chain of 300 else-ifs', async () => {
  const cases = sequence(300, (index) => `case ${index}: out[i] += ${index * 7}; ${index % 3 ? 'break;' : ''}`);
  const chain = sequence(300, (index) => `if (i == ${index}) out[300 + i] = ${index * 3};`);
  const source = `kernel void test(global int *out) {
    int i = get_global_id(0); switch (i) { ${cases.join(' ')} } ${chain.join(' else ')} }`;
  const expected = [...sequence(300, (i) => i * 7 + (i % 3 ? 0 : (i + 1) * 7)), ...sequence(300, (i) => i * 3)];
  assert.deepEqual([...(await run(source, [new Int32Array(600)], { global: 300 }))], expected);
});

test('ids past 32 bits', async () => {
  const source =
    'kernel void test(global ulong *out) { out[get_global_id(0) - get_global_offset(0)] = get_global_id(0); }';
  const out = await run(source, [new BigUint64Array(6)], { global: 6, offset: 2 ** 33 - 3 });
  assert.deepEqual(
    [...out],
    sequence(6, (index) => 2n ** 33n - 3n + BigInt(index)),
  );
});

for (const [name, range] of Object.entries({
  'over 65,535 groups in the second dimension': { global: [2, 70_001, 2], local: [1, 1, 1] },
  'prime sides, with groups that reach past them': { global: [37, 101, 7] },
})) {
  test(`each work-item runs once, for ${name}`, async () => {
    const source = `kernel void test(global int *out) {
      out[(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0)]++; }`;
    const count = range.global.reduce((a, b) => a * b);
    assert.deepEqual(
      await run(source, [new Int32Array(count + 999)], range),
      new Int32Array(count + 999).fill(1, 0, count),
    );
  });
}

test('a work-item that leaves a loop early keeps what it loaded', async () => {
  const source = `kernel void test(global int *out, global const int *next, global const int *last) {
    int i = get_global_id(0), at = 0;
    do at = next[at]; while (last[i] > at);
    out[i] = at; }`;
  const last = Int32Array.of(1, 3, 2, 4);
  assert.deepEqual(await run(source, [new Int32Array(4), Int32Array.of(1, 2, 3, 4), last], { global: 4 }), last);
});

test.each([
  'if (x & 1) x += table[x & 3]; else x = 3 * x + table[0];',
  'do { if (x & 1) { x += table[x & 3]; break; } x = 3 * x + table[0]; } while (0);',
])('a loop with forty of `%s` builds', async (step) => {
  const table = Uint32Array.of(1, 2, 3, 5);
  const source = `kernel void test(global uint *out, global const uint *table) {
    uint x = get_global_id(0);
    for (uint round = 0; round < table[1]; round++) { ${step.repeat(40)} }
    out[get_global_id(0)] = x; }`;
  const next = (x) => (x & 1 ? x + table[x & 3] : 3 * x + table[0]) >>> 0;
  const expected = Uint32Array.from({ length: 8 }, (_, start) => Array(80).fill().reduce(next, start));
  assert.deepEqual(await run(source, [new Uint32Array(8), table], { global: 8 }), expected);
});

test('a large unsigned number becomes the nearest float', async () => {
  const numbers = random('uint', 4096, 3);
  const source =
    'kernel void test(global float *out, global uint *in) { out[get_global_id(0)] = in[get_global_id(0)]; }';
  assert.deepEqual(await run(source, [new Float32Array(4096), numbers], { global: 4096 }), Float32Array.from(numbers));
});
