import { link } from '@sdk/compiler';
import { printKernel, verifyKernel } from '@sdk/compiler/ir';
import { describe, expect, test } from 'vitest';
import { build, compileText, failureOf, inKernel } from './build.js';

describe('signatures', () => {
  test('parameters have their resolved types and spaces', () => {
    const [signature] = build(`
      typedef float real; typedef struct { int x; } Point; struct tagged { int x; };
      kernel __attribute__((reqd_work_group_size(4, 2 * 4, 1), vec_type_hint(float4)))
      void k(const global real *restrict a, constant Point *b, local struct tagged c[], unsigned d, global void *e,
             write_only image3d_t f, sampler_t g) {}`).signatures;
    expect(signature.requiredLocalSize).toEqual([4, 8, 1]);
    expect(signature.params).toMatchObject([
      { name: 'a', type: 'float*', space: 'global', readOnly: true, pointee: { kind: 'scalar', scalar: 'float' } },
      { name: 'b', type: 'Point*', space: 'constant', readOnly: true },
      { name: 'c', type: 'struct tagged*', space: 'local', readOnly: false },
      { name: 'd', type: 'uint', space: 'private', kind: 'value' },
      { name: 'e', type: 'void*', pointee: { kind: 'opaque', size: 0 } },
      { name: 'f', kind: 'image', image: 'image3d', access: 'write' },
      { name: 'g', kind: 'sampler' },
    ]);
  });

  test.each([
    ['struct { char a; float3 b; short c; }', 48, [0, 16, 32]],
    ['struct __attribute__((packed)) { char a; int b; long c; }', 13, [0, 1, 5]],
    ['struct { char a; int b __attribute__((packed)); char c __attribute__((aligned(8))); }', 16, [0, 1, 8]],
    ['struct { short a[3]; } __attribute__((aligned(32)))', 32, [0]],
    ['union { char a[5]; int b; }', 8, [0, 0]],
  ])('%s', (type, size, offsets) => {
    const { layout } = build(`typedef ${type} T; kernel void k(T value) {}`).signatures[0].params[0];
    expect([layout.size, layout.fields.map(({ offset }) => offset)]).toEqual([size, offsets]);
  });

  test('local memory counts a kernel that is called', () => {
    const program = build('kernel void a() { local float4 x[3]; } kernel void b() { local int y[8]; a(); a(); }');
    expect([program.localMemory('a'), program.localMemory('b')]).toEqual([48, 80]);
  });
});

describe('linking', () => {
  const linked = (...texts) => link(texts.map((text) => compileText(text)));
  const user = `extern constant int table[]; int f(int); static int own() { return 1; } ${inKernel('*out = f(table[n]) + own();')}`;
  const library = 'constant int table[] = { 1, 2 }; static int own() { return 2; } int f(int x) { return x + own(); }';

  test('units share external names and keep static ones', () => {
    const kernel = linked(user, library).lower('k');
    verifyKernel(kernel);
    expect(printKernel(kernel)).toMatch(/&table/);
  });

  test.each([
    [[user], /'f' is declared but never defined.*'table' is declared but never defined/s],
    [[user, library, library], /'f' is defined in more than one unit/],
    [[user, library.replace('int f(int', 'int f(float')], /'f' is defined with another type/],
    [[user, library.replace('constant int', 'constant long')], /'table' is defined with another type/],
    [['void a(); void b() { a(); }', 'void b(); void a() { b(); }'], /no recursion/],
  ])('failure %#', (texts, message) => expect(failureOf(() => linked(...texts)).message).toMatch(message));

  test('a missing kernel is named beside those that exist', () => {
    expect(failureOf(() => build(inKernel('')).lower('other')).message).toMatch(/no kernel 'other'.*: k/);
  });
});

describe('lowering', () => {
  const lowered = (body) => printKernel(build(inKernel(body)).lower('k'));

  test('a choice between cheap values has no branch, but one that loads keeps it', () => {
    expect(lowered('*out = n > 0 && n < 9 ? n + 1 : 0;')).not.toMatch(/\bif\b/);
    expect(lowered('*out = n > 0 ? out[n] : 0;')).toMatch(/\bif\b/);
  });

  test('a table that never changes is constant data', () => {
    expect(lowered('const int t[8] = { 1, 2, 3 }; *out = t[n];')).toMatch(/load constant i32 &t/);
    expect(lowered('int t[8] = { 1, 2, 3 }; t[n]++; *out = t[n];')).not.toMatch(/load constant i32 &t/);
  });
});
