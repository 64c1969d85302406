import { ComputeError, type Context, type Program } from '@sdk/core';
import { each, type Fixture, group, launchForInts, Unsupported } from '../../case.js';
import { check, equal, fails, throws } from '../../checks.js';

type BuildOptions = Parameters<Context['buildProgram']>[1];

const answering = (value: string) => `kernel void answer(global int *out) { *out = ${value}; }`;

async function answerOf(fixture: Pick<Fixture, 'context' | 'queue'>, program: Program): Promise<number | undefined> {
  return (await launchForInts(fixture, program.kernel('answer'), 1))[0];
}

/** Sources that all answer 42. */
const SOURCES: Record<string, [source: string, options?: BuildOptions]> = {
  defines: [answering('A * B'), { defines: { A: 6, B: '(3 + 4)' } }],
  'define-flags': [answering('A + B * C'), { options: ['-DA=40', '-D', 'B=2', '-DC'] }],
  headers: [
    `#include "outer.h"\n#include "outer.h"\n${answering('twice(INNER)')}`,
    {
      headers: {
        'outer.h': '#ifndef OUTER\n#define OUTER\n#include "inner.h"\nint twice(int x) { return 2 * x; }\n#endif',
        'inner.h': '#define INNER 21',
      },
    },
  ],
  'as-editors-save-it': [
    `\uFEFF// größer ≥ 行列\r\n#define SUM 40 + \\\r\n  2\r\n${answering('SUM')} // no last newline`,
  ],
  'fast-maths-is-off': [`#ifndef __FAST_RELAXED_MATH__\n${answering('42')}\n#endif`],
  'standard-options': [
    answering('__FAST_RELAXED_MATH__ * sizeof(1.0) * 10 + (__OPENCL_C_VERSION__ == 120) * 2'),
    { options: ['-cl-std=CL1.2', '-cl-fast-relaxed-math', '-cl-single-precision-constant', '-cl-mad-enable', '-w'] },
  ],
  'optimisation-off': [answering('6 * 7'), { options: ['-cl-opt-disable'] }],
};

const building = group('programs', {
  ...each(SOURCES, async (fixture, [source, options]) => {
    equal(await answerOf(fixture, await fixture.context.buildProgram(source, options)), 42);
  }),
  async 'no-stale-build'(fixture) {
    const source = `#include "value.h"\n${answering('TENS * 10 + UNITS')}`;
    for (const answer of [11, 12, 22, 11]) {
      const options = {
        defines: { TENS: Math.floor(answer / 10) },
        headers: { 'value.h': `#define UNITS ${answer % 10}` },
      };
      equal(await answerOf(fixture, await fixture.context.buildProgram(source, options)), answer);
    }
  },
  async 'builds-at-the-same-time'(fixture) {
    const built = await Promise.all(['1', '2', '1'].map((value) => fixture.context.buildProgram(answering(value))));
    equal(await Promise.all(built.map((program) => answerOf(fixture, program))), [1, 2, 1]);
  },
  async 'kernel-names'({ context }) {
    const program = await context.buildProgram(
      `int helper(void) { return 1; }\nkernel void idle() {}\n${answering('1')}`,
    );
    equal(program.kernelNames.toSorted(), ['answer', 'idle']);
    throws('INVALID_ARGUMENT', () => program.kernel('helper'), 'helper', 'answer');
  },
});

/** Each source is wrong in one way, and its error must show the texts that follow it. */
const WRONG_SOURCES: Record<string, [source: string, ...mentions: string[]]> = {
  'line-column-and-source': [
    'kernel void k(global int *out) {\n  *out = 1 + missing;\n}',
    ':2:14',
    '*out = 1 + missing;',
  ],
  several: ['kernel void k(global int *out) {\n  out[0] = first;\n  out[1] = second;\n}', ':2:12', ':3:12'],
  syntax: ['kernel void k(global int *out) {\n  *out = (1 + ;\n}', ':2:15'],
  'error-directive': ['#error not for this device', 'not for this device'],
  'missing-include': ['#include "absent.h"', 'absent.h'],
  'vector-sizes': ['kernel void k(global float4 *a, global float2 *b) {\n  *a = *a + *b;\n}', ':2:'],
  'address-spaces': ['kernel void k(global int *a, local int *b) {\n  a = b;\n}', ':2:'],
  'write-to-constant': ['kernel void k(constant int *a) {\n  *a = 1;\n}', ':2:'],
};

const errors = group('build-errors', {
  ...each(WRONG_SOURCES, ({ context }, [source, ...mentions]) =>
    fails('BUILD_FAILED', context.buildProgram(source), ...mentions),
  ),
  async 'in-a-header'({ context }) {
    const headers = { 'broken.h': '\n\nint f(void) { return missing; }' };
    await fails(
      'BUILD_FAILED',
      context.buildProgram('#include "broken.h"', { headers }),
      'broken.h:3:22',
      'return missing;',
    );
  },
  async 'include-cycle'({ context }) {
    await fails('BUILD_FAILED', context.buildProgram('#include "a.h"', { headers: { 'a.h': '#include "a.h"\n' } }));
  },
  async 'leave-the-context-working'(fixture) {
    await fails('BUILD_FAILED', fixture.context.buildProgram(answering('missing')));
    equal(await answerOf(fixture, await fixture.context.buildProgram(answering('1'))), 1);
  },
});

const PAIR_SOURCE = `typedef struct { char tens; int units; } Pair;
kernel void answer(global int *out, Pair pair) { *out = pair.tens * 10 + pair.units; }`;

const binaries = group('binaries', {
  async 'load-in-another-context'({ context, ownContext }) {
    const built = await context.buildProgram(PAIR_SOURCE);
    const other = await ownContext();
    const kernel = (await other.loadProgram(await built.binary())).kernel('answer');
    equal(kernel.params, built.kernel('answer').params, 'params');
    equal(
      await launchForInts({ context: other, queue: other.createQueue() }, kernel, 1, [{ tens: 4, units: 2 }]),
      [42],
    );
  },
  async 'damage-is-refused'({ context }) {
    const binary = await (await context.buildProgram(PAIR_SOURCE)).binary();
    const middle = binary.length >> 1;
    const damaged = {
      cut: binary.slice(0, middle),
      changed: binary.map((byte, index) => (index === middle ? byte ^ 1 : byte)),
      foreign: new TextEncoder().encode('not a program'),
    };
    for (const [name, bytes] of Object.entries(damaged)) {
      const outcome = await context.loadProgram(bytes).catch((error) => error);
      check(outcome instanceof ComputeError, `A ${name} binary should be refused with a ComputeError`);
    }
  },
});

const CALLER = `extern constant int base;\nint twice(int x);\nstatic int own(void) { return 2; }\n${answering('twice(base) + own()')}`;
const CALLEE =
  'constant int base = BASE;\nstatic int own(void) { return 0; }\nint twice(int x) { return 2 * x + own(); }';

async function compile({ context }: Fixture, source: string) {
  return context.compileProgram(source, { defines: { BASE: 20 } }).catch((error) => {
    throw error instanceof ComputeError && error.code === 'UNSUPPORTED' ? new Unsupported(error.message) : error;
  });
}

const linking = group('linking', {
  async 'two-units'(fixture) {
    const units = [await compile(fixture, CALLER), await compile(fixture, CALLEE)];
    const program = await fixture.context.linkProgram(units);
    for (const unit of units) unit.dispose();
    equal(await answerOf(fixture, program), 42);
    equal(await answerOf(fixture, await fixture.context.loadProgram(await program.binary())), 42, 'from its binary');
  },
  async 'missing-definition'(fixture) {
    await fails('BUILD_FAILED', fixture.context.linkProgram([await compile(fixture, CALLER)]));
  },
  async 'compile-error'(fixture) {
    await compile(fixture, CALLEE);
    await fails('BUILD_FAILED', compile(fixture, answering('missing')), 'missing');
  },
});

export const programs = [...building, ...errors, ...binaries, ...linking];
