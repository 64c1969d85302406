import { type Feature, SCALAR_ARRAYS } from '@sdk/core';
import { type Case, each, type Fixture, group } from '../../case.js';
import { check } from '../../checks.js';
import { ulp } from '../../reference/floats.js';
import { sequence } from '../../reference/sequences.js';

type ScalarName = keyof typeof SCALAR_ARRAYS;
type Value = number | bigint;

/** An expression in `a`, `b` and `c`, in which `#` stands for the vector width, or for nothing in the scalar form. */
export interface Operation<Input> {
  readonly code: string;
  /** Without it, the inputs' type. */
  readonly result?: ScalarName;
  /** Gives undefined where the specification leaves the result open. `lanes` is 1 in the scalar form. */
  readonly expected: (a: Input, b: Input, c: Input, lanes: number) => Value | undefined;
  /** The error allowed. Without it the result is exact, down to the sign of a zero. */
  readonly ulps?: number;
}

export interface OperationTable<Input> {
  readonly type: ScalarName;
  /** Every pair of them is tried. */
  readonly samples: readonly Input[];
  /** The width of the vector form, which runs beside the scalar one. */
  readonly lanes: number;
  readonly needs?: Feature | undefined;
  readonly operations: Record<string, Operation<Input>>;
}

/** One case for each operation. They share two kernels, which compute them all. */
export function operationCases<Input extends Value>(prefix: string, table: OperationTable<Input>): Case[] {
  const { type, samples, lanes, operations } = table;
  const count = Math.ceil(samples.length ** 2 / lanes) * lanes;
  const inputs = [
    sequence(count, (index) => samples[index % samples.length]!),
    sequence(count, (index) => samples[Math.floor(index / samples.length) % samples.length]!),
    sequence(count, (index) => samples[(index * 5 + Math.floor(index / samples.length)) % samples.length]!),
  ] as const;
  const source = [1, lanes].map((width) => kernelSource(table, width, count)).join('\n');

  async function evaluate({ context, queue, kernel }: Fixture, width: number, slot: number): Promise<ArrayBuffer> {
    const array = new SCALAR_ARRAYS[type](3 * count);
    for (const [index, value] of inputs.flat().entries()) array[index] = type.endsWith('long') ? value : Number(value);
    const [input, out] = [
      context.createBuffer(array),
      context.createBuffer(Object.keys(operations).length * count * 8),
    ];
    queue.launch(await kernel(source, `width${width}`), [out, input], { global: [count / width] });
    const bytes = await queue.read(out, { offset: slot * count * 8, length: count * 8 });
    for (const buffer of [input, out]) buffer.dispose();
    return bytes.buffer as ArrayBuffer;
  }

  const runs = each(operations, async (fixture, operation, name) => {
    const { code, result = type } = operation;
    const flushes = result === 'float' && !fixture.device.features.has('float-subnormals');
    for (const width of [1, lanes]) {
      const results = new SCALAR_ARRAYS[result](await evaluate(fixture, width, Object.keys(operations).indexOf(name)));
      for (let index = 0; index < count; index++) {
        const [a, b, c] = inputs.map((values) => values[index]) as [Input, Input, Input];
        const actual = results[index]!;
        const expected = operation.expected(a, b, c, width);
        if (expected === undefined || accepts(actual, expected, result, operation.ulps)) continue;
        const flushed = flushes && actual === 0 && Math.abs(Number(expected)) < 2 ** -126;
        const given = `${type}${suffix(width)} a = ${show(a)}, b = ${show(b)}, c = ${show(c)}`;
        check(
          flushed,
          `${code.replaceAll('#', suffix(width))} is ${show(actual)}, and should be ${show(expected)}, for ${given}`,
        );
      }
    }
  });
  return group(prefix, runs, table.needs);
}

const suffix = (width: number) => (width > 1 ? String(width) : '');
const show = (value: Value) => (Object.is(value, -0) ? '-0' : String(value));

function kernelSource<Input>({ type, operations }: OperationTable<Input>, width: number, count: number): string {
  const load = (name: string, index: number) =>
    `${name} = ${width > 1 ? `vload#(i, in + ${index * count})` : `in[i + ${index * count}]`}`;
  const stores = Object.values(operations).map(({ code, result = type }, slot) => {
    const target = `((global ${result} *)(out + ${slot * count}))`;
    return width > 1 ? `vstore#(${code}, i, ${target});` : `${target}[i] = ${code};`;
  });
  return `kernel void width${width}(global ulong *out, global const ${type} *in) {
  size_t i = get_global_id(0);
  ${type}# ${['a', 'b', 'c'].map(load).join(', ')}, spare;
  int# whole;
  ${stores.join('\n  ')}
}`.replaceAll('#', suffix(width));
}

function accepts(actual: Value, expected: Value, type: ScalarName, ulps: number | undefined): boolean {
  if (type !== 'float' && type !== 'double') return BigInt(actual) === BigInt(expected);
  const exact = Number(expected);
  const rounded = type === 'float' ? Math.fround(exact) : exact;
  if (ulps === undefined || exact === 0 || !Number.isFinite(rounded)) return Object.is(actual, rounded);
  return Math.abs(Number(actual) - exact) <= ulps * ulp(exact, type);
}
