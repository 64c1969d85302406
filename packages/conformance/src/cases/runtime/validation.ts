import { type ComputeError, local } from '@sdk/core';
import { each, type Fixture, group, type Range, type Run } from '../../case.js';
import { throws } from '../../checks.js';
import { COMMON } from '../common-kernels.js';

const SOURCE = `
typedef struct { int low; float weight; } Limits;
kernel void takes(global float *samples, int total, uchar level, ulong ticks, float2 point, Limits limits, local int *tile) {
  tile[0] = total;
  *samples = tile[0] + level + ticks + point.x + limits.weight;
}
kernel __attribute__((reqd_work_group_size(2, 1, 1))) void paired(global int *out) {}`;

/** A call that must pass when `wrong` is false, and differs in one thing when it is true. */
type Attempt = (wrong: boolean) => unknown;

function rule(
  code: ComputeError['code'],
  prepare: (fixture: Fixture) => Attempt | Promise<Attempt>,
  mention = '',
): Run {
  return async (fixture) => {
    const attempt = await prepare(fixture);
    await attempt(false);
    throws(code, () => attempt(true), mention);
    await fixture.queue.finish();
  };
}

const invalid = (attempt: (fixture: Fixture, wrong: boolean) => unknown) =>
  rule('INVALID_ARGUMENT', (fixture) => (wrong) => attempt(fixture, wrong));

function goodArguments({ context }: Fixture): Record<string, unknown> {
  const limits = { low: 1, weight: 0.5 };
  const samples = context.createBuffer(Float32Array, 1);
  return {
    samples,
    total: -(2 ** 31),
    level: 255,
    ticks: 2n ** 64n - 1n,
    point: [1, 2],
    limits,
    tile: local(Int32Array, 1),
  };
}

/** The error must name `parameter`. */
function argumentRule(
  parameter: string,
  bad: (fixture: Fixture) => unknown,
  code: ComputeError['code'] = 'INVALID_ARGUMENT',
) {
  const prepare = async (fixture: Fixture): Promise<Attempt> => {
    const kernel = await fixture.kernel(SOURCE, 'takes');
    const change = { [parameter]: await bad(fixture) };
    return (wrong) =>
      fixture.queue.task(kernel, Object.values({ ...goodArguments(fixture), ...(wrong && change) }) as never);
  };
  return rule(code, prepare, code === 'INVALID_ARGUMENT' && parameter !== 'extra' ? parameter : '');
}

const WRONG_ARGUMENTS: Record<string, Parameters<typeof argumentRule>> = {
  'too-many': ['extra', () => 1],
  'element-type': ['samples', ({ context }) => context.createBuffer(Float64Array, 1)],
  'integers-for-floats': ['samples', ({ context }) => context.createBuffer(Int32Array, 1)],
  'host-array-for-buffer': ['samples', () => new Float32Array(1)],
  'number-for-buffer': ['samples', () => 0],
  'local-for-global': ['samples', () => local(Float32Array, 1)],
  'other-context': ['samples', async ({ ownContext }) => (await ownContext()).createBuffer(Float32Array, 1)],
  'buffer-for-number': ['total', ({ context }) => context.createBuffer(Int32Array, 1)],
  'string-for-number': ['total', () => '1'],
  missing: ['total', () => undefined],
  fraction: ['total', () => 1.5],
  'not-a-number': ['total', () => Number.NaN],
  'above-int': ['total', () => 2 ** 31],
  'above-uchar': ['level', () => 256],
  'negative-unsigned': ['level', () => -1],
  'above-ulong': ['ticks', () => 2n ** 64n],
  'bytes-of-another-size': ['total', () => new ArrayBuffer(8)],
  'vector-length': ['point', () => [1, 2, 3]],
  'missing-field': ['limits', () => ({ low: 1 })],
  'unknown-field': ['limits', () => ({ low: 1, weight: 1, high: 2 })],
  'fraction-in-field': ['limits', () => ({ low: 0.5, weight: 1 })],
  'buffer-for-local': ['tile', ({ context }) => context.createBuffer(Int32Array, 1)],
  'too-much-local-memory': [
    'tile',
    ({ device }) => local(Int32Array, device.limits.localMemory / 4 + 1),
    'OUT_OF_MEMORY',
  ],
};

function rangeRule(good: Range, bad: Range, source = COMMON, name = 'count'): Run {
  return rule('INVALID_ARGUMENT', async ({ context, queue, kernel }) => {
    const built = await kernel(source, name);
    return (wrong) => queue.launch(built, [context.createBuffer(Int32Array, 8)], wrong ? bad : good);
  });
}

const ints = ({ context }: Fixture) => context.createBuffer(Int32Array, 8);

export const validation = [
  ...group('validation/arguments', {
    ...each(WRONG_ARGUMENTS, (fixture, wrong) => argumentRule(...wrong)(fixture)),
    'too-few': rule('INVALID_ARGUMENT', async (fixture) => {
      const kernel = await fixture.kernel(COMMON, 'append');
      return (wrong) => fixture.queue.task(kernel, wrong ? [ints(fixture)] : [ints(fixture), 1]);
    }),
  }),
  ...group('validation/ranges', {
    'four-dimensions': rangeRule({ global: [1, 1, 1] }, { global: [1, 1, 1, 1] }),
    negative: rangeRule({ global: [1] }, { global: [-1] }),
    fraction: rangeRule({ global: [1] }, { global: [1.5] }),
    'local-does-not-divide': rangeRule({ global: [6], local: [2] }, { global: [7], local: [2] }),
    'local-of-zero': rangeRule({ global: [2], local: [2] }, { global: [2], local: [0] }),
    'local-dimensions': rangeRule({ global: [2], local: [2] }, { global: [2], local: [2, 1] }),
    'negative-offset': rangeRule({ global: [1], offset: [1] }, { global: [1], offset: [-1] }),
    'misspelt-option': rangeRule({ global: [2], local: [2] }, { global: [2], locals: [2] } as Range),
    'required-local-size': rangeRule({ global: [4], local: [2] }, { global: [4], local: [4] }, SOURCE, 'paired'),
    async 'group-over-the-limit'({ context, queue, kernel, device }) {
      const count = await kernel(COMMON, 'count');
      const limit = Math.min(count.limits().maxWorkGroupSize, device.limits.maxWorkItemSizes[0]);
      const launch = (size: number) =>
        queue.launch(count, [context.createBuffer(Int32Array, size)], { global: size, local: size });
      await launch(limit);
      throws('INVALID_ARGUMENT', () => launch(limit + 1), String(limit));
    },
  }),
  ...group('validation/buffers', {
    'negative-length': invalid(({ context }, wrong) => context.createBuffer(Int32Array, wrong ? -1 : 1)),
    'over-the-limit': rule('OUT_OF_MEMORY', ({ context, device }) => (wrong) => {
      return context.createBuffer(wrong ? device.limits.maxBufferSize + 1 : 1);
    }),
    'reinterpret-a-remainder': invalid(({ context }, wrong) => context.createBuffer(wrong ? 6 : 8).as(Int32Array)),
    'read-past-the-end': invalid((f, wrong) => f.queue.read(ints(f), { offset: 4, length: wrong ? 5 : 4 })),
    'write-past-the-end': invalid((f, wrong) => f.queue.write(ints(f), new Int32Array(4), { offset: wrong ? 5 : 4 })),
    'write-another-type': invalid((f, wrong) =>
      f.queue.write(ints(f), new (wrong ? Float32Array : Int32Array)(8) as never),
    ),
    'fill-past-the-end': invalid((f, wrong) => f.queue.fill(ints(f), 1, { length: wrong ? 9 : 8 })),
    'fill-with-a-fraction': invalid((f, wrong) => f.queue.fill(ints(f), wrong ? 0.5 : 1)),
    'fill-pattern-size': invalid((f, wrong) => f.queue.fill(ints(f), new Int32Array(wrong ? 3 : 2), { length: 6 })),
    'copy-past-the-end': invalid((f, wrong) => f.queue.copy(ints(f), ints(f), { targetOffset: wrong ? 1 : 0 })),
    'copy-overlaps': invalid((f, wrong) => {
      const buffer = ints(f);
      return f.queue.copy(buffer, buffer, { targetOffset: wrong ? 3 : 4, length: 4 });
    }),
    'rectangle-past-the-end': invalid((f, wrong) =>
      f.queue.readRect(ints(f), { region: [2, 2], buffer: { origin: [2, wrong ? 1 : 0], rowPitch: 4 } }),
    ),
    'rectangle-pitch': invalid((f, wrong) =>
      f.queue.readRect(ints(f), { region: [2, 2], buffer: { rowPitch: wrong ? 1 : 2 } }),
    ),
    'sub-buffer-past-the-end': invalid((f, wrong) => ints(f).subBuffer({ length: wrong ? 9 : 8 })),
    'sub-buffer-alignment': invalid(({ context, device }, wrong) => {
      const alignment = device.limits.subBufferAlignment;
      return context.createBuffer(4 * alignment).subBuffer({ offset: wrong ? alignment + 1 : alignment });
    }),
    'unmap-another-array': rule('INVALID_ARGUMENT', async (f) => {
      const view = await f.queue.map(ints(f));
      return (wrong) => f.queue.unmap(wrong ? view.slice() : view);
    }),
    'wait-for-a-promise': invalid(({ queue }, wrong) =>
      queue.marker({ after: [wrong ? (Promise.resolve() as never) : queue.marker()] }),
    ),
  }),
];
