import { SCALAR_ARRAYS } from '@sdk/core';
import { type Fixture, group, launchForInts } from '../../case.js';
import { equal } from '../../checks.js';
import { INTEGER_TYPES } from '../../reference/integers.js';
import { counting, sequence, sum } from '../../reference/sequences.js';
import { COMMON } from '../common-kernels.js';

const WIDTHS = [1, 2, 3, 4, 8, 16];
const TOTAL = sum(WIDTHS);
const BUFFERS = sequence(20, (index) => `b${index}`);

/** Takes one argument of each width, and stores their components side by side. */
function echoKernel(type: string): string {
  const params = WIDTHS.map((width) => `${type}${width > 1 ? width : ''} v${width}`);
  const stores = WIDTHS.slice(1).map(
    (width, index) => `vstore${width}(v${width}, 0, out + ${sum(WIDTHS.slice(0, index + 1))});`,
  );
  return `kernel void echo_${type}(global ${type} *out, ${params.join(', ')}) { *out = v1; ${stores.join(' ')} }`;
}

const SOURCE = `${[...INTEGER_TYPES.map(({ name }) => name), 'float'].map(echoKernel).join('\n')}
typedef float real;
typedef struct { int x, y; } Point;
kernel void described(global const real *a, constant uint4 *b, local short *c, unsigned char d, global Point *e, real f) {}
kernel void optional(global int *out, global const int *maybe) { *out = maybe ? *maybe : -1; }
kernel void untyped(global int *out, global const void *any, global const Point *point) {
  *out = *(global const int *)any + point->y;
}
kernel void aliased(global int *a, global int *b) { *a = 1; *b += 10; *a += 100; }
kernel void many(global int *out, ${BUFFERS.map((name) => `global const int *${name}`).join(', ')}) {
  ${BUFFERS.map((name, index) => `out[${index}] = *${name};`).join(' ')}
}`;

async function echo(fixture: Fixture, source: string, type: keyof typeof SCALAR_ARRAYS, values: (number | bigint)[]) {
  const out = fixture.context.createBuffer(new SCALAR_ARRAYS[type](TOTAL));
  const rest = [...values];
  const args = WIDTHS.map((width) => (width > 1 ? rest.splice(0, width) : rest.shift()!));
  fixture.queue.task(await fixture.kernel(source, `echo_${type}`), [out, ...args]);
  equal(await fixture.queue.read(out), values);
}

const reals = (round: (value: number) => number) =>
  sequence(TOTAL, (index) => [0.1, -0, Number.NaN, Number.NEGATIVE_INFINITY][index] ?? 1e30 / -(index ** 9)).map(round);

const ONE = { global: [1] };

export const kernelArguments = [
  ...group('arguments', {
    ...Object.fromEntries(
      INTEGER_TYPES.map(({ name, bits, min, max }) => {
        const values = sequence(TOTAL, (index) => (index % 2 ? min + BigInt(index - 1) : max - BigInt(index)));
        return [name, (fixture: Fixture) => echo(fixture, SOURCE, name, bits === 64 ? values : values.map(Number))];
      }),
    ),
    float: (fixture) => echo(fixture, SOURCE, 'float', reals(Math.fround)),
    async signature({ kernel }) {
      const { params } = await kernel(SOURCE, 'described');
      equal(
        params.map(({ name, type, space }) => `${space} ${type} ${name}`),
        [
          'global float* a',
          'constant uint4* b',
          'local short* c',
          'private uchar d',
          'global Point* e',
          'private float f',
        ],
        'params',
      );
    },
    async 'value-as-bytes'(fixture) {
      equal(await launchForInts(fixture, await fixture.kernel(COMMON, 'append'), 1, [Int32Array.of(-5).buffer]), [-5]);
    },
    async 'null-pointer'(fixture) {
      const optional = await fixture.kernel(SOURCE, 'optional');
      for (const given of [true, false, true]) {
        const maybe = given ? fixture.context.createBuffer(counting(1)) : null;
        equal(await launchForInts(fixture, optional, 1, [maybe]), [given ? 1 : -1]);
      }
    },
    async 'unsigned-and-raw-buffers'(fixture) {
      const inputs = [
        fixture.context.createBuffer(Uint32Array.of(2 ** 32 - 1)),
        fixture.context.createBuffer(counting(1).buffer as ArrayBuffer),
      ];
      equal(await launchForInts(fixture, await fixture.kernel(COMMON, 'add'), 1, [inputs[0]!, inputs[0]!]), [-2]);
      equal(await launchForInts(fixture, await fixture.kernel(COMMON, 'add'), 1, [inputs[1]!, inputs[1]!]), [2]);
    },
    async 'void-and-struct-pointers-take-any-buffer'(fixture) {
      const inputs = [
        fixture.context.createBuffer(Float32Array.of(2)),
        fixture.context.createBuffer(Uint16Array.of(0, 0, 5, 0)),
      ];
      equal(await launchForInts(fixture, await fixture.kernel(SOURCE, 'untyped'), 1, inputs), [0x40000005]);
    },
    async 'one-buffer-twice'({ context, queue, kernel }) {
      const buffer = context.createBuffer(Int32Array, 1);
      queue.task(await kernel(SOURCE, 'aliased'), [buffer, buffer]);
      equal(await queue.read(buffer), [111]);
    },
    async 'many-buffers'(fixture) {
      const inputs = BUFFERS.map((_, index) => fixture.context.createBuffer(Int32Array.of(index + 1)));
      equal(await launchForInts(fixture, await fixture.kernel(SOURCE, 'many'), 20, inputs, ONE), counting(20));
    },
    async 'are-taken-at-the-call'({ context, queue, kernel }) {
      const [append, gate] = [await kernel(COMMON, 'append'), context.createUserEvent()];
      const [first, second] = [context.createBuffer(Int32Array, 2), context.createBuffer(Int32Array, 2)];
      const [args, global] = [[first, 1], [2]];
      queue.launch(append, args, { global, after: [gate] });
      [args[0], args[1], global[0]] = [second, 2, 1];
      queue.launch(append, args, { global });
      gate.complete();
      equal(
        [await queue.read(first), await queue.read(second)].flatMap((values) => [...values]),
        [1, 1, 2, 0],
      );
    },
  }),
  ...group('arguments', { double: (fixture) => echo(fixture, echoKernel('double'), 'double', reals(Number)) }, 'fp64'),
];
