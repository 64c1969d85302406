import { group, launchForInts } from '../../case.js';
import { equal } from '../../checks.js';
import { snippets } from './snippets.js';

const preprocessor = snippets(
  'preprocessor',
  `#define TWICE(x) (2 * (x))
#define JOIN(a, b) a##b
#define EXPAND_JOIN(a, b) JOIN(a, b)
#define QUOTE(x) #x
#define APPLY(f, x) f(x)
#define WIDTH 4
#define self self + 1
#if defined(WIDTH) && WIDTH * 2 == 8 && !defined ABSENT && ABSENT == 0 && -1 > 0u
#define CHOSEN 1
#elif 1 / 0
#else
#error not chosen
#endif`,
  {
    'nested-macros': ['return APPLY(TWICE, TWICE(i + 1));', (i) => 4 * i + 4],
    pasting: ['EXPAND_JOIN(int, WIDTH) JOIN(v, 1) = i; return v1.w + JOIN(1, 0);', (i) => i + 10],
    quoting: [String.raw`return sizeof(QUOTE(a  +  "b\n")) + QUOTE(xyz)[i % 3];`, (i) => 10 + 120 + (i % 3)],
    'no-recursion': ['#undef self\nint self = i;\n#define self self + 1\nreturn self;', (i) => i + 1],
    conditions: ['return CHOSEN + i;', (i) => i + 1],
    lines: ['#line 500\nreturn __LINE__ + /* a\ncomment */ __LI\\\nNE__ / 500 * i;', (i) => 500 + i],
  },
);

const scalars = snippets('language/scalars', 'enum Colour { RED, GREEN = 5, BLUE };\ntypedef unsigned short word;', {
  literals: [String.raw`return 010 + 0x1F + 'a' + '\n' + '\x41' + (int)0x1.8p3f + (int)(1e2f) + i;`, (i) => 323 + i],
  'literal-types': ['return sizeof(0x80000000) + sizeof(2147483648) * 10 + sizeof(1u + 1l) * 100 + i;', (i) => 884 + i],
  promotion: ['uchar a = 200 + i, b = 100; return (a + b) + (~a < 0);', (i) => ((200 + i) & 255) + 101],
  'usual-conversions': [
    'return (i - 9 < 5u) + 2 * (i - 9 < 5l);',
    (i) => Number(i >= 9 && i < 14) + 2 * Number(i < 14),
  ],
  narrowing: [
    'char c = i * 5; word w = -i; c += 1.5f * 0; return c + w;',
    (i) => (((i * 5) << 24) >> 24) + (-i & 65535),
  ],
  'division-truncates': [
    'return (i - 40) / 7 * 100 + (i - 40) % 7;',
    (i) => Math.trunc((i - 40) / 7) * 100 + ((i - 40) % 7),
  ],
  'shift-counts-wrap': [
    'return (1u << i) ^ (-1000 >> i) ^ (int)(1ul << i >> 32);',
    (i) => (1 << i) ^ (-1000 >> i) ^ (i & 32 ? 1 << i : 0),
  ],
  'long-arithmetic': [
    'long x = (i - 30) * 0x123456789l; return x / 1000003 + (x >> 33);',
    (i) => Number((BigInt(i - 30) * 0x123456789n) / 1000003n + ((BigInt(i - 30) * 0x123456789n) >> 33n)),
  ],
  booleans: ['bool a = i & 6, b = 0.25f * i; return a + 2 * b + 4 * !i;', (i) => (i & 6 ? 1 : 0) + (i ? 2 : 4)],
  increments: ['int a = i, b = a++; int c = --a; c <<= 2; return (a *= 2, a + b + c);', (i) => 7 * i],
  enumerations: ['enum Colour c = i & 1 ? BLUE : RED; return c + GREEN;', (i) => (i & 1 ? 11 : 5)],
  'division-by-zero-goes-on': [
    'int q = 100 / (i % 5) + (INT_MIN + i) / (i - 1); return i % 5 && i > 1 ? q != 0 : 1;',
    () => 1,
  ],
  'nan-and-infinity': [
    'float x = i & 1 ? NAN : INFINITY; return (x != x) + 2 * isnan(x - x) + 4 * (x > MAXFLOAT) + 8 * !(x < 0);',
    (i) => (i & 1 ? 11 : 14),
  ],
  'floats-are-not-reassociated': [
    'float x = 1e8f + i; return (x + 1.0f) - x + (i + 0x1p24f - 0x1p24f);',
    (i) => Math.fround(i + 2 ** 24) - 2 ** 24,
  ],
  reinterpreting: [
    'return as_int((float)i) ^ as_uchar4(i << 8).y;',
    (i) => new Int32Array(Float32Array.of(i).buffer)[0]! ^ i,
  ],
});

const vectors = snippets(
  'language/vectors',
  'int digits(int4 v) { return ((v.x * 100 + v.y) * 100 + v.z) * 100 + v.w; }',
  {
    literals: ['return digits((int4)((int2)(1, i), 3, 4) + (int4)(1));', (i) => 2010405 + i * 10000],
    swizzles: ['int4 v = (int4)(1, 2, 3, i); return digits(v.wzxx) + v.s3;', (i) => i * 1000001 + 30101],
    halves: [
      'int8 v = (int8)(0, 1, 2, 3, 4, 5, 6, i); return digits((int4)(v.hi.odd, v.even.lo));',
      (i) => 5000002 + i * 10000,
    ],
    'assignment-to-swizzles': [
      'int4 v = (int4)(1, 2, 3, i); v.xw = v.wx; v.lo.y += 5; return digits(v);',
      (i) => i * 1e6 + 70301,
    ],
    sixteen: ['uchar16 v = (uchar16)(i); v.sF = 250; v += (uchar)10; return v.sf * 1000 + v.sA;', (i) => 4010 + i],
    three: [
      'int3 v[2] = { (int3)(1), (int3)(i, 2, 3) }; return sizeof(v) + vec_step(v[0]) * 100 + ((int *)v)[4];',
      (i) => 432 + i,
    ],
    'comparisons-give-all-ones': [
      'return digits(-((int4)(i) > (int4)(0, 10, 20, 99)));',
      (i) => (i > 0 ? 1e6 : 0) + (i > 10 ? 1e4 : 0) + (i > 20 ? 100 : 0),
    ],
    'logic-by-component': [
      'int2 v = (int2)(i & 1, 0); return digits((int4)(-!v, -(v || (int2)(0, 7))));',
      (i) => (i & 1 ? 10101 : 1010001),
    ],
    'choice-by-sign-bit': [
      'return digits((int4)(-i, i, -1, 0) ? (int4)(1) : (int4)(2));',
      (i) => (i ? 1020102 : 2020102),
    ],
    'no-promotion': [
      'uchar2 v = (uchar2)(200, i); v = (v + v) >> (uchar2)(9); return v.x * 1000 + v.y;',
      (i) => 72000 + i,
    ],
  },
);

const aggregates = snippets(
  'language/aggregates',
  `typedef struct { int x; short tail[3]; } Inner;
typedef struct Outer { char tag; Inner inner; float2 point; } Outer;
constant int PRIMES[] = { 2, 3, 5, 7, 11 };
constant Inner TABLE[2] = { { 1, { 2, 3, 4 } }, { .tail[1] = 9, .x = 5 } };
Inner bump(Inner value) { value.x++; return value; }
void swap(int *a, int *b) { int kept = *a; *a = *b; *b = kept; }`,
  {
    'partial-initialisers': [
      'Outer o = { 1, { i } }; int a[5] = { [3] = 7 }; return o.inner.x + o.inner.tail[2] + o.point.y + a[i % 5];',
      (i) => i + (i % 5 === 3 ? 7 : 0),
    ],
    'structs-are-values': [
      'Inner a = { i, { 1, 2, 3 } }, b = bump(a); a = i & 1 ? a : b; return a.x * 10 + b.tail[i % 3];',
      (i) => (i | 1) * 10 + (i % 3) + 1,
    ],
    'compound-literals': [
      'return bump((Inner){ .x = i }).x + ((int[]){ 10, 20 })[i & 1];',
      (i) => i + 11 + (i & 1) * 10,
    ],
    unions: [
      'union { uint word; uchar bytes[4]; } u = { 0x04030201 }; u.bytes[i & 3] = 0; return u.word;',
      (i) => 0x04030201 & ~(255 << (8 * (i & 3))),
    ],
    'constant-tables': [
      'return PRIMES[i % (sizeof PRIMES / sizeof *PRIMES)] + TABLE[i & 1].tail[1] * 100;',
      (i) => [2, 3, 5, 7, 11][i % 5]! + (i & 1 ? 900 : 300),
    ],
    'private-arrays': [
      'int a[6][5]; for (int k = 0; k < 30; k++) a[k / 5][k % 5] = k * i; int (*row)[5] = a + i % 6; return (*row)[i % 5];',
      (i) => ((i % 6) * 5 + (i % 5)) * i,
    ],
    'pointers-chosen-at-run-time': [
      'int a = 1, b = 2, c[2] = { 3, 4 }; swap(i & 1 ? &a : &c[i >> 1 & 1], &b); return a * 1000 + b * 100 + c[0] * 10 + c[1];',
      (i) => [1324, 2134, 1432, 2134][i & 3]!,
    ],
    'pointers-to-pointers': [
      'int a = 1, b = 2, *both[2] = { &a, &b }, **p = both + (i & 1); **p += i; return a * 100 + b;',
      (i) => 102 + (i & 1 ? i : 100 * i),
    ],
    'pointer-arithmetic': [
      'short a[8] = { 0 }, *p = a + i % 8, *end = &a[8]; *p = 0x102; return (end - p) * 10 + (p < end) + ((char *)p)[1] * 100;',
      (i) => (8 - (i % 8)) * 10 + 101,
    ],
    scopes: [
      'int x = i; { int x = 2; { int y = x, x = y * 3; i += x; } } for (int x = 0; x < 2; x++) i++; return x + i;',
      (i) => 2 * i + 8,
    ],
  },
);

const SUBNORMAL = 'kernel void halve(global int *out, float x) { *out = as_int(x * 0.5f); }';
const DOUBLE = 'kernel void keep(global int *out, double x) { *out = (x + 0x1p-40 - x) * 0x1p42; }';
const HALF = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void square(global int *out, float x) { half h = x; h = h * h; *out = h; }`;
const PRINT = 'kernel void print(global int *out) { *out = 7 + printf("%s", ""); }';

/** A kernel that needs `feature`, its arguments, and the one `int` that it gives. */
const OPTIONAL = [
  ['float-subnormals', SUBNORMAL, 'halve', [2 ** -126], 0x400000],
  ['fp64', DOUBLE, 'keep', [1], 4],
  ['fp16', HALF, 'square', [63], 3968],
  ['printf', PRINT, 'print', [], 7],
] as const;

const optional = OPTIONAL.flatMap(([feature, source, name, args, expected]) =>
  group(
    'language/features',
    {
      [feature]: async (fixture) =>
        equal(await launchForInts(fixture, await fixture.kernel(source, name), 1, args), [expected]),
    },
    feature,
  ),
);

export const language = [...preprocessor, ...scalars, ...vectors, ...aggregates, ...optional];
