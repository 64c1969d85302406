import { describe, expect, test } from 'vitest';
import { Reporter } from '../dist/diagnostics.js';
import { parseFlags } from '../dist/options.js';
import { readFloat } from '../dist/preprocess/literals.js';
import { preprocess } from '../dist/preprocess/preprocessor.js';
import { compileText, sourceUnit } from './build.js';

function expand(text, { files = {}, target = {}, ...settings } = {}) {
  const reporter = new Reporter('fail');
  const unit = sourceUnit(text, settings);
  const options = parseFlags(unit.flags);
  const { tokens } = preprocess(unit, (path) => files[path], {
    target: { features: new Set(), ...target },
    options,
    reporter,
  });
  reporter.finish();
  return tokens
    .slice(0, -1)
    .map((token) => token.text)
    .join(' ');
}

describe('macros', () => {
  test.each([
    ['#define A B\n#define B A\nA B', 'A B'],
    ['#define f(x) x f\nf(1)(2)', '1 f ( 2 )'],
    ['#define f(x) [x]\n#define g f\ng(1) g + f\n(2)', '[ 1 ] f + [ 2 ]'],
    ['#define z z[0]\n#define f(a) a\nf(f(z))', 'z [ 0 ]'],
    ['#define h g(~\n#define g(a) <a>\nh 5)', '< ~ 5 >'],
    ['#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)', '2 * 9 * g'],
    ['#define j(a,b,c) a##b##c\nj(1,2,3) j(,4,5) j(6,,7) j(8,9,) j(,,1) x j(,,) y', '123 45 67 89 1 x y'],
    ['#define N 4\n#define c(a,b) a##b\n#define x(a,b) c(a,b)\nc(int,N) x(int,N)', 'intN int4'],
    ['#define s(x) #x\ns( a  +\n b ) s("q\\n" \'"\') s()', '"a + b" "\\"q\\\\n\\" \'\\"\'" ""'],
    ['#define H # ## #\n#define s(a) #a\n#define x(a) s(a)\nx(p H q)', '"p ## q"'],
    ['#define v(a, ...) a(__VA_ARGS__) #__VA_ARGS__\nv(f, 1, (2, 3)) v(g)', 'f ( 1 , ( 2 , 3 ) ) "1, (2, 3)" g ( ) ""'],
    ['#define p(f, rest...) q(f, ##rest)\np(a) p(a, b, c)', 'q ( a ) q ( a , b , c )'],
    ['#define o (x)\n#define e()\no e() #', '( x ) #'],
    ['#define m -\n-m 1e+m 0x1p-3f a+++b', '- - 1e+m 0x1p-3f a ++ + b'],
    ['#define f(x) x\nf(1\n#ifdef f\n2\n#else\n3\n#endif\n)', '1 2'],
    ['#def\\\nine A 1 /* two\nlines */ + \\  \n2 // and \\\nthis\nA', '1 + 2'],
    ['%:define A <: ??) <% ??>\nA', '[ ] { }'],
    [
      '#define L __LINE__\n\nL __FILE__\n#line 70 "x.cl"\nL __FILE__ __COUNTER__ __COUNTER__',
      '3 "/src/main.cl" 70 "x.cl" 0 1',
    ],
    ['#define P(x) _Pragma(#x) a\nP(unroll 4)\n#pragma anything at all\n#\nb', 'a b'],
    ['#undef INT_MAX\n#define constructor toString\nINT_MAX constructor __proto__', 'INT_MAX toString __proto__'],
  ])('%j', (text, expected) => expect(expand(text)).toBe(expected));

  test('defines may have parameters', () => {
    expect(
      expand('MAX(A, 2)', {
        defines: [
          ['MAX(a,b)', 'a>b'],
          ['A', ''],
        ],
      }),
    ).toBe('> 2');
  });

  test('the target and flags decide what is predefined', () => {
    const names = 'cl_khr_fp64 __IMAGE_SUPPORT__ __FAST_RELAXED_MATH__ __OPENCL_VERSION__ __OPENCL_C_VERSION__ cl_x';
    expect(expand(names)).toBe('cl_khr_fp64 __IMAGE_SUPPORT__ __FAST_RELAXED_MATH__ 120 120 cl_x');
    const target = { features: new Set(['images']), extensions: ['cl_khr_fp64', 'cl_x'], version: 300 };
    expect(expand(names, { target, flags: ['-cl-fast-relaxed-math', '-cl-std=CL1.1'] })).toBe('1 1 1 300 110 1');
  });
});

describe('conditions', () => {
  test.each([
    '1 + 2 * 3 == 7 && (1 << 40) > 0xffffffff',
    '-1 > 0u && -1 < 0 && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1u == -4',
    '(1 ? -1 : 0u) > 0 && ~0 == -1 && !0 == 1 && 010 == 8',
    '1 || 1 / 0',
    '0 ? 1 / 0 : !UNDEFINED',
    "'a' == 97 && '\\377' < 0",
    'defined INT_MAX && !defined(X) && defined __LINE__ && INT_MIN < 0',
  ])('%s', (condition) => expect(expand(`#if ${condition}\nyes\n#else\nno\n#endif`)).toBe('yes'));

  test('skipped groups are not read', () => {
    const text = "#if 0\n#if 1 /\n#bad it's\n#else\na\n#endif\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif";
    expect(expand(text)).toBe('b');
  });
});

describe('includes', () => {
  const files = {
    '/src/a.h': '#pragma once\n#include "my dir/b.h"\na',
    '/src/my dir/b.h': '\uFEFF#include "c.h"\r\n#include "../a.h"\r\nb // \u00e9',
    '/src/my dir/c.h': 'near',
    '/lib/c.h': 'far',
  };

  test('quotes look beside the includer first, and angles do not', () => {
    const text = '#include "a.h"\n#include "./a.h"\n#define C <c.h>\n#include C';
    expect(expand(text, { files, includeDirs: ['/lib'] })).toBe('near b a far');
  });

  test('headers given as text come before files', () => {
    expect(
      expand('#include "a.h"', {
        files,
        headers: { 'a.h': '#include "x/y.h"', 'x/y.h': '#include "z.h"', 'x/z.h': 'z' },
      }),
    ).toBe('z');
  });

  test('a unit lists the files that it read', () => {
    expect([...compileText('#include "e.h"', { files: { '/src/e.h': '// none' } }).files]).toEqual([
      ['/src/e.h', '// none'],
    ]);
  });
});

test.each([
  // Just above the tie between 1 and the next float, by less than a double can hold.
  ['1.00000005960464477539062500000001f', 'float', 1 + 2 ** -23],
  ['1.000000059604644775390625f', 'float', 1],
  ['0x1.00000100000000000001p0f', 'float', 1 + 2 ** -23],
  ['0x1p-149f', 'float', 2 ** -149],
  ['0x1p-150f', 'float', 0],
  ['0x.8p-1073', 'double', Number.MIN_VALUE],
  ['0x1.fffffffffffffp1023', 'double', Number.MAX_VALUE],
  ['0x1p99999999', 'double', Infinity],
  ['1.e1', 'double', 10],
])('%s is rounded once', (text, precision, expected) => expect(readFloat({ text })[precision]).toBe(expected));
