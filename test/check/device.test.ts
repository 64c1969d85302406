import { createContext, getDevices } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { check } from '@sdk/tools';
import { afterAll, describe, expect, test } from 'vitest';

const reports = [];
const [device] = await getDevices([cpu({ checked: { onReport: (report) => reports.push(report) } })]);
const context = await createContext(device);
const queue = context.createQueue();
afterAll(() => context.dispose());

const program = await context.buildProgram(`kernel void shift(global const int *from, global int *to) {
  const int i = get_global_id(0);
  const int value = from[i + 1];
  to[i] = value;
}
kernel void corner(global int *out) {
  if (get_local_id(0) == 1 && get_local_id(1) == 1) out[get_group_id(0)] = get_global_id(1);
}`);
const shift = program.kernel('shift');

test('a race names the variable, index, both work-items and both lines, and the queue then works again', async () => {
  const data = context.createBuffer(Int32Array.of(1, 2, 3, 4, 5));
  const error = await queue.launch(shift, [data, data], { global: 4, local: 4 }).catch((thrown) => thrown);
  expect(error.code).toBe('KERNEL_FAULT');
  expect(error.message).toBe(`Kernel shift has a fault.
<source>:4:5: error: race: work-item [1] wrote to[1], which work-item [0] read. No barrier(CLK_GLOBAL_MEM_FENCE) lies between them.
  to[i] = value;
    ^
<source>:3:25: note: work-item [0] read it here.
  const int value = from[i + 1];
                        ^`);
  expect(reports.at(-1).findings).toMatchObject([
    { kind: 'race', variable: 'to', index: 1, workItems: [[1], [0]], count: 3 },
  ]);

  const other = context.createBuffer(Int32Array, 4);
  queue.write(data, Int32Array.of(1, 2, 3, 4, 5));
  queue.launch(shift, [data, other], { global: 4, local: 4 });
  expect(await queue.read(other)).toEqual(Int32Array.of(2, 3, 4, 5));
});

test('sub-buffers race exactly where they overlap', async () => {
  const whole = context.createBuffer(Int32Array, 128);
  const [from, to] = [whole.subBuffer({ length: 64 }), whole.subBuffer({ offset: 32 })];
  await queue.launch(shift, [from, to], { global: 31 });
  await expect(queue.launch(shift, [from, to], { global: 32 })).rejects.toThrow(/work-item \[31\] read from\[32\]/);
});

test('ids in findings count dimensions and the offset', async () => {
  const range = { global: [4, 4], local: [2, 2], offset: [10, 20] };
  await expect(queue.launch(program.kernel('corner'), [context.createBuffer(Int32Array, 2)], range)).rejects.toThrow(
    'work-item [11, 23] wrote out[0], which work-item [11, 21] wrote. They are in different work-groups',
  );
});

describe('following a kernel', () => {
  const job = {
    kernel: 'k',
    source: `kernel void k(global uint *out, global const float2 *in, local int *total) {
  const uint i = get_global_id(0);
  float2 v;
  for (int round = 0; round < 1; round++)
    v.y = in[i].x + 0.1f;
  global uint *mine = out + i;
  *mine = -1 - i;
  if (i == 0) *total = 10;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(total, i);
}`,
    global: 3,
    local: 3,
    args: [
      { buffer: 'uint', length: 3 },
      { buffer: 'float', length: 6, fill: Float32Array.of(0, 1, 2, 3, 4, 5) },
      { local: 'int', length: 1 },
    ],
  };

  test('a trace has each line with its values', async () => {
    const { steps } = await check(job, { trace: 2 });
    expect(steps.filter(({ line }) => line > 1).map(({ line, text }) => `${line}: ${text}`)).toEqual([
      '2: i = 2',
      '3: v = (?, ?)',
      '4: round = 0',
      '4: the condition is true',
      '5: read in[2]: 4',
      '5: v = (?, 4.1)',
      '4: round = 1',
      '4: the condition is false',
      '6: mine = &out[2]',
      '7: out[2] = 4294967293',
      '8: the condition is false',
      '9: waits at the barrier',
      '10: total = 13, atomically from 11',
    ]);
  });

  test('a watch has every access to one element', async () => {
    const watched = async (watch) =>
      (await check(job, { watch })).steps.map(({ workItem, line, text }) => [...workItem, line, text]);
    expect(await watched('out[1]')).toEqual([[1, 7, 'out[1] = 4294967294']]);
    expect(await watched('total')).toEqual([
      [0, 8, 'total = 10'],
      [0, 10, 'total = 10, atomically from 10'],
      [1, 10, 'total = 11, atomically from 10'],
      [2, 10, 'total = 13, atomically from 11'],
    ]);
  });

  test('a long trace is cut, and one that ends in a fault is kept', async () => {
    const source = 'kernel void k(global int *out) { for (int k = 0; k <= 6000; k++) out[k] = 1; }';
    const { steps, omittedSteps, findings } = await check(
      { kernel: 'k', source, global: 1, args: [{ buffer: 'int', length: 6000 }] },
      { trace: 0 },
    );
    // The parameter, then a count, a test and a store for each round, and the last count and test.
    expect([steps.length, omittedSteps]).toEqual([10_000, 1 + 3 * 6000 + 2 - 10_000]);
    expect(findings).toMatchObject([{ kind: 'out-of-bounds', variable: 'out', index: 6000 }]);
  });

  test.each([
    [{ trace: 3 }, 'no work-item [3, 0, 0]'],
    [{ trace: [-1] }, 'whole numbers'],
    [{ watch: 'out[3]' }, 'out has only 3 elements'],
    [{ watch: 'put[0]' }, 'There is out, in, total'],
    [{ watch: 'out[1][2]' }, 'one flat index'],
    [{ wotch: 'out' }, 'no option "wotch"'],
  ])('%j is refused', async (options, message) => {
    await expect(check(job, options)).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining(message),
    });
  });
});
