import { describe, expect, test } from 'vitest';
import { build, failureOf, inKernel } from './build.js';

const placesOf = (text, settings) =>
  failureOf(() => build(text, settings)).diagnostics.map(
    ({ severity, file, line, column }) => `${severity} ${file}:${line}:${column}`,
  );

test('one build reports errors of every stage, in source order', () => {
  const text = [
    'kernel void k(global int *p) {',
    '  int a = b;',
    '  int c = 1 +;',
    '#error stop',
    '  p[c] = a',
    '  p.x = 1;',
    '}',
  ];
  expect(failureOf(() => build(text.join('\n'))).message).toBe(
    [
      ...["/src/main.cl:2:11: error: 'b' is not declared", text[1], '          ^'],
      ...["/src/main.cl:3:14: error: expected an expression, but found ';'", text[2], '             ^'],
      ...['/src/main.cl:4:2: error: #error stop', text[3], ' ^'],
      ...["/src/main.cl:5:11: error: expected ';' after 'a'", text[4], '          ^'],
      ...["/src/main.cl:6:5: error: '__global int*' has no member 'x'; use '->'", text[5], '    ^'],
    ].join('\n'),
  );
});

test('an error is traced through macros and includes', () => {
  const files = { '/src/a.h': '#define INNER missing\n#define OUTER (1 + INNER)\nint f() { return OUTER; }' };
  expect(placesOf('\n#include "a.h"', { files })).toEqual([
    'error /src/a.h:3:18',
    'note /src/a.h:1:15',
    'note /src/a.h:2:20',
    'note /src/main.cl:2:10',
  ]);
});

test('positions are those of the file as saved', () => {
  expect(placesOf('\uFEFF// \u00fc\r\nint f() { return \\\r\n  1 + x; }')).toEqual(['error /src/main.cl:3:7']);
  expect(placesOf('#line 40 "made.cl"\n\nint f() { return x; }')).toEqual(['error made.cl:41:18']);
});

test('a faulty declaration causes no further errors', () => {
  expect(
    placesOf('typedef nothing T;\nflaot g(int x) { return x; }\nint f() { T t; int a[n]; return g(a[0]) + t + n; }'),
  ).toHaveLength(3);
});

describe('errors', () => {
  test.each([
    ['int4 v = (int4)(1, 2, 3);', /needs 4 components, but was given 3/],
    ['int4 v = 0; float4 f = v;', /use convert_float4/],
    ['int4 v = 0; v = v * 1.5f;', /cannot take 'int4' and 'float'/],
    ['char4 v = 0; v = v + n;', /cannot take 'char4' and 'int'/],
    ['int2 v = 0; v.z = 1;', /no component 'z'/],
    ['int2 v = 0; v.xx = 1;', /one component twice/],
    ['int2 v = 0; int *p = &v.x;', /no address/],
    ['int2 v = 0; if (v) {}', /any\(\) or all\(\)/],
    ['const int c = 1; c++;', /'c', which is const/],
    ['(int)n = 1;', /lvalue/],
    ['local int *p = out;', /address space/],
    ['local int x = 1;', /cannot have an initialiser/],
    ['static int x;', /must be __constant/],
    ['constant int x = n;', /initialised with constants/],
    ['int a[n];', /integer constant/],
    ['int a; float a;', /already declared/],
    ['struct { int a : 2; } s;', /bit-fields/],
    ['struct s v;', /cannot have the type 'struct s'/],
    ['void (*f)(void);', /function pointers/],
    ['n = min(n, 1u);', /ambiguous/],
    ['n = dot(out, 1);', /no overload of 'dot'/],
    ['n = get_global_id();', /takes 1 argument,/],
    ['n = as_int(1L);', /one size/],
    ['n = __sqrt(1.0f);', /not declared/],
    ['n = 1.0f % 2;', /cannot take/],
    ['n = 09;', /not a valid number/],
    ['n = 99999999999999999999;', /64 bits/],
    ['break;', /not within a loop or switch/],
    ['switch (n) { case 1: case 2 - 1: continue; }', /already has a case 1.*not within a loop/s],
    ['goto nowhere;', /label 'nowhere' is not defined/],
    ['return 1;', /cannot return a value/],
    ['printf(out);', /string literal/],
    ['_Static_assert(sizeof(int) == 2, "narrow");', /assertion failed "narrow"/],
  ])('%s', (body, message) => {
    expect(failureOf(() => build(inKernel(body)))).toMatchObject({
      code: 'BUILD_FAILED',
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ['kernel int k() { return 0; }', /must return void/],
    ['kernel void k(int *p) {}', /must be __global, __constant or __local/],
    ['kernel void k(bool b) {}', /cannot be 'bool'/],
    ['kernel void k(write_only image2d_t i) { read_imagef(i, (int2)0); }', /needs a read_only image/],
    ['void f() { local int x; }', /only a kernel/],
    ['int x = 1;', /must be __constant/],
    ['int f(int); float f(int);', /another type/],
    ['void f() {} void f() {}', /already defined/],
    ['void f(int a, ...);', /variadic/],
    ['void f() {', /no closing '}'/],
    ['/* open', /no closing '\*\/'/],
    ['#if 1', /no #endif/],
    ['#if 1 +\n#endif', /expected a value/],
    ['#include "absent.h"', /'absent.h' was not found/],
    ['#define f(a) a\nf(1, 2)', /takes 1 argument, but was given 2/],
    ['#define f(a) a##+\nf(x)', /does not give one token/],
  ])('%j', (text, message) => expect(failureOf(() => build(text)).message).toMatch(message));
});

describe('warnings', () => {
  test.each([
    [inKernel('global float *p = out;'), /incompatible pointer types/],
    [inKernel('const int c = 1; int *p = &c;'), /discards qualifiers/],
    [inKernel('n = out;'), /without a cast/],
    [inKernel('n = 1.5f;'), /from 1.5 to 1/],
    [inKernel('int a[1] = {1, 2};'), /too many values/],
    [inKernel('printf("%f", n);'), /does not match/],
    ['int f() {}', /does not return a value/],
    ['#define A 1\n#define A 2', /redefined/],
    ['#pragma OPENCL EXTENSION cl_other : enable', /lacks the extension/],
  ])('%j', (text, message) => {
    expect(build(text).log).toMatch(message);
    expect(build(text, { flags: ['-w'] }).log).toBe('');
    expect(failureOf(() => build(text, { flags: ['-Werror'] })).message).toMatch(message);
  });
});

describe('what a device lacks', () => {
  test.each([
    'double2 d;',
    'n = convert_double(n);',
    'printf("a");',
    'atom_inc((global long *)out);',
    'n = *(global half *)out;',
  ])('%s', (body) => {
    const { code, diagnostics } = failureOf(() => build(`\n${inKernel(body)}`, { features: [] }));
    expect([code, diagnostics[0].line]).toEqual(['UNSUPPORTED', 2]);
  });

  test('an unsuffixed literal is a float only without double, or by request', () => {
    const sized = (size) => `_Static_assert(sizeof(1.0) == ${size} && sizeof(sin(1.0)) == ${size}, "");`;
    expect(build(sized(8)).log).toBe('');
    expect(build(sized(4), { features: [] }).log).toBe('');
    expect(build(sized(4), { flags: ['-cl-single-precision-constant'] }).log).toBe('');
  });
});

test('an unknown option is named', () => {
  expect(failureOf(() => build('', { flags: ['-cl-quick'] })).message).toMatch(/Unknown build option '-cl-quick'/);
  expect(failureOf(() => build('', { flags: ['-cl-std=CL2.0'] })).code).toBe('UNSUPPORTED');
});
