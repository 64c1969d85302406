import { describe, expect, test } from 'vitest';
import { build, failureOf, inKernel } from './build.js';

const times = (count, piece) => Array.from({ length: count }, (_, index) => piece(index)).join('');
const nest = (depth, opening, middle, closing = '') => opening.repeat(depth) + middle + closing.repeat(depth);
const callChain = (depth) =>
  `int f0(int x) { return x; }${times(depth, (i) => `int f${i + 1}(int x) { return f${i}(x); }`)}${inKernel(`*out = f${depth}(n);`)}`;

const NESTINGS = {
  brackets: (depth) => inKernel(`*out = ${nest(depth, '(', 'n', ')')};`),
  sums: (depth) => inKernel(`*out = ${nest(depth, 'n + (', 'n', ')')};`),
  blocks: (depth) => inKernel(nest(depth, '{', '*out = 1;', '}')),
  ifs: (depth) => inKernel(nest(depth, 'if (n--) ', '*out = 1;')),
  loops: (depth) => inKernel(nest(depth, 'for (; n--;) ', '*out = 1;')),
  negations: (depth) => inKernel(`*out = ${nest(depth, '!', 'n')};`),
  casts: (depth) => inKernel(`*out = ${nest(depth, '(int)', 'n')};`),
  choices: (depth) => inKernel(`*out = ${nest(depth, 'n ? out[1] : ', '0')};`),
  assignments: (depth) => inKernel(`${nest(depth, '*out = ', '0')};`),
  calls: (depth) => inKernel(`*out = ${nest(depth, 'clz(', 'n', ')')};`),
  subscripts: (depth) => inKernel(`*out = ${nest(depth, 'out[', 'n', ']')};`),
  declarators: (depth) => inKernel(`int ${nest(depth, '(', 'x', ')')};`),
  initialisers: (depth) => inKernel(`int x = ${nest(depth, '{', '1', '}')};`),
  structs: (depth) => inKernel(nest(depth, 'struct {', 'int x;', '} x;')),
  'macro arguments': (depth) => `#define F(x) x\n${inKernel(`*out = ${nest(depth, 'F(', 'n', ')')};`)}`,
  '#if': (depth) => `#if ${nest(depth, '(', '1', ')')}\n${inKernel('')}\n#endif`,
  'function calls': callChain,
};

describe.each(Object.entries(NESTINGS))('nested %s', (_, make) => {
  test('build at 240 deep', () => expect(build(make(240)).signatures).toHaveLength(1));
  test('are refused far deeper', () => {
    expect(failureOf(() => build(make(5000))).message).toMatch(/nested more than 256 deep|more than 2000000 tokens/);
  });
});

test.each(
  Object.entries({
    sum: `*out = n${' + n * 3'.repeat(10_000)};`,
    conjunction: `*out = n${' && out[1]'.repeat(10_000)};`,
    'comma list': `*out = (n${', n++'.repeat(10_000)});`,
    'else if chain': `${times(10_000, (i) => `if (n == ${i}) *out = ${i}; else `)};`,
    switch: `switch (n) { ${times(10_000, (i) => `case ${i}: *out += ${i};`)} }`,
    'list of labels': times(5000, (i) => `a${i}: if (out[${i}]) goto a${(i * 7) % 5000};`),
    table: `constant int table[] = { ${'1, '.repeat(100_000)} }; *out = table[n];`,
  }),
)('a long %s is not nesting', (_, body) => expect(build(inKernel(body)).signatures).toHaveLength(1));

const doubling = (body) =>
  `#define A0(x) x\n${times(40, (i) => `#define A${i + 1}(x) ${body.replaceAll('A', `A${i}`)}\n`)}A40(a)`;

test.each([
  ['an include cycle', '#include "loop.h"', /#include is nested more than 64 deep/],
  ['includes that multiply', '#include "wide40.h"', /more than 2000000 tokens/],
  ['macros that multiply', doubling('A(x) A(x)'), /more than 2000000 tokens/],
  [
    'a token that doubles',
    `#define C(x) x##x\n#define D(x) C(x)\n${nest(40, 'D(', 'a', ')')}`,
    /more than 2000000 tokens/,
  ],
  [
    'a string that doubles',
    `#define S(x) #x\n#define D(x) S(x)\n${nest(40, 'D(', 'a', ')')}`,
    /more than 2000000 tokens/,
  ],
  ['recursion', 'int g(int); int f(int x) { return g(x); } int g(int x) { return f(x); }', /no recursion/],
  [
    'a large private array',
    inKernel('float a[1 << 20];'),
    /4194304 bytes of private memory, over the limit of 1048576/,
  ],
  ['a private array sized by its initialiser', inKernel('int a[] = { [1 << 28] = 1 };'), /private memory/],
  ['a huge type', inKernel('local int a[1L << 40];'), /larger than 2147483647 bytes/],
  ['a huge table', 'constant char a[1 << 30] = { 1 };', /larger than 67108864 bytes/],
  [
    'calls that multiply',
    `int f0(int x) { return x + 1; }${times(40, (i) => `int f${i + 1}(int x) { return f${i}(f${i}(x)); }`)}${inKernel('*out = f40(n);')}`,
    /more than 100000 calls/,
  ],
  [
    'structs that multiply',
    `typedef struct {} S0;${times(60, (i) => `typedef struct { S${i} a, b; } S${i + 1};`)}kernel void k(global S60 *p) {}`,
    /more than 1048576 members/,
  ],
  [
    'a tower of typedefs',
    `typedef int T0;${times(30_000, (i) => `typedef T${i} T${i + 1}[1];`)}`,
    /nested more than 256 deep/,
  ],
])('%s is refused', (_, text, message) => {
  const files = { '/src/loop.h': '#include "loop.h"', '/src/wide0.h': '' };
  for (let level = 0; level < 40; level++) files[`/src/wide${level + 1}.h`] = `#include "wide${level}.h"\n`.repeat(2);
  expect(failureOf(() => build(text, { files })).message).toMatch(message);
});

test('a build stops at twenty errors', () => {
  expect(failureOf(() => build(inKernel(times(1000, (i) => `x${i};`)))).diagnostics).toHaveLength(20);
});
