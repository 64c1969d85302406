// The driver names a parameter's type as the source spells it. What a typedef or a struct is on the device is found by
// adding a kernel to the source that measures it.
import { isDeepStrictEqual } from 'node:util';
import type { Field, Layout, ScalarName } from '@sdk/core/backend';
import { type Owned, words } from '../driver/driver.js';
import type { Session } from '../session.js';
import { buildRecipe, type Recipe, slowCall } from './compile.js';
import { createKernel } from './kernels.js';

export interface Unknown {
  /** A type, in OpenCL C. */
  readonly type: string;
  /** Our compiler's view. It supplies the names of members, which a driver cannot list, and nothing else. */
  readonly hint: Layout | undefined;
}

const SIZES: Readonly<Record<ScalarName, number>> = {
  ...{ char: 1, uchar: 1, short: 2, ushort: 2, int: 4, uint: 4, long: 8, ulong: 8 },
  ...{ half: 2, float: 4, double: 8 },
};

/** Every scalar and vector type, by name. */
export const BUILT_IN_TYPES: ReadonlyMap<string, Layout> = new Map<string, Layout>(
  (Object.entries(SIZES) as [ScalarName, number][]).flatMap(([scalar, size]): [string, Layout][] => [
    [scalar, { kind: 'scalar', size, scalar }],
    ...[2, 3, 4, 8, 16].map((length): [string, Layout] => [
      `${scalar}${length}`,
      { kind: 'vector', size: size * (length === 3 ? 4 : length), scalar, length },
    ]),
  ]),
);

/** Types as `recipe.sources[unit]` declares them. One that cannot be measured is opaque, of unknown size. */
export async function probeTypes(
  session: Session,
  recipe: Recipe,
  unit: number,
  unknowns: readonly Unknown[],
): Promise<Layout[]> {
  const expressions: string[] = [];
  const plans = unknowns.map(({ type, hint }) => plan(type, '', hint, (text) => expressions.push(text) - 1));
  const measured = await evaluate(session, recipe, unit, expressions);
  if (measured) return plans.map((read) => read(measured));

  // A type may be incomplete, or lack a member on this driver. Halving finds it and saves the others.
  const again = (some: readonly Unknown[]) => probeTypes(session, recipe, unit, some);
  const half = unknowns.length >> 1;
  if (half > 0) return [...(await again(unknowns.slice(0, half))), ...(await again(unknowns.slice(half)))];
  const { type, hint } = unknowns[0]!;
  return hint && 'fields' in hint ? again([{ type, hint: undefined }]) : [{ kind: 'opaque', size: 0 }];
}

const CANDIDATES = [...BUILT_IN_TYPES, ['signed char', BUILT_IN_TYPES.get('char')!] as const];

type Ask = (expression: string) => number;
type Read<T> = (answers: readonly number[]) => T;

/** Asks about the member of `root` at `path`, and returns how to read the answers. */
function plan(root: string, path: string, hint: Layout | undefined, ask: Ask): Read<Layout> {
  const type = path ? `__typeof__((*(${root}*)0)${path})` : root;
  const [sizeAt, kindAt] = [ask(`sizeof(${type})`), ask(`CLSDK_KIND(${type})`)];
  const element = hint?.kind === 'array' && path ? plan(root, `${path}[0]`, hint.element, ask) : undefined;
  const record = hint && 'fields' in hint ? hint : undefined;
  const fields = planFields(root, path, record?.fields ?? [], ask);

  return (answers) => {
    const size = answers[sizeAt]!;
    const builtIn = CANDIDATES[answers[kindAt]! - 1];
    if (builtIn) return builtIn[1];
    if (element) {
      const layout = element(answers);
      return { kind: 'array', size, element: layout, length: size / layout.size || 0 };
    }
    return record ? { kind: record.kind, size, fields: fields(answers) } : { kind: 'opaque', size };
  };
}

/** Offsets count from the member at `path`. */
function planFields(root: string, path: string, hints: readonly Field[], ask: Ask): Read<Field[]> {
  const offsetOf = (member: string) => (member ? `__builtin_offsetof(${root}, ${member.slice(1)})` : '0');
  const reads = hints.map(({ name, layout }): Read<Field> => {
    if (name || !('fields' in layout)) {
      const offsetAt = ask(`${offsetOf(`${path}.${name}`)} - ${offsetOf(path)}`);
      const read = plan(root, `${path}.${name}`, layout, ask);
      return (answers) => ({ name, offset: answers[offsetAt]!, layout: read(answers) });
    }
    // A member without a name can be reached only through its own members, so its end padding cannot be measured.
    const inner = planFields(root, path, layout.fields, ask);
    return (answers) => {
      const members = inner(answers);
      const offset = members[0]?.offset ?? 0;
      const fields = members.map((field) => ({ ...field, offset: field.offset - offset }));
      const end = Math.max(...fields.map((field) => field.offset + field.layout.size));
      const size = isDeepStrictEqual(fields, layout.fields) ? layout.size : end;
      return { name, offset, layout: { kind: layout.kind, size, fields } };
    };
  });
  return (answers) => reads.map((read) => read(answers));
}

function probeText({ devices }: Session, expressions: readonly string[]): string {
  const exists = (name: string) =>
    devices.every(({ features }) =>
      /^double/.test(name) ? features.has('fp64') : !/^half./.test(name) || features.has('fp16'),
    );
  const tests = CANDIDATES.map(([name], index) =>
    exists(name) ? `${index + 1} * __builtin_types_compatible_p(T, ${name})` : '0',
  );
  return `\n
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLSDK_KIND(T) (${tests.join(' + ')})
__kernel void clsdk_probe(__global ulong* clsdk_answers) {
${expressions.map((expression, index) => `clsdk_answers[${index}] = ${expression};`).join('\n')}
}\n`;
}

/** `undefined` if the expressions do not compile. */
async function evaluate(session: Session, recipe: Recipe, unit: number, expressions: readonly string[]) {
  const { driver, context, devices } = session;
  const { files, flags, ...rest } = recipe.sources[unit]!;
  const main = { ...files[0]!, text: files[0]!.text + probeText(session, expressions) };
  const source = { ...rest, files: files.with(0, main), flags: [...flags.filter((flag) => flag !== '-Werror'), '-w'] };
  const program = await buildRecipe(session, { ...recipe, sources: recipe.sources.with(unit, source) }).catch(
    (error) => (error.code === 'BUILD_FAILED' ? undefined : Promise.reject(error)),
  );
  if (!program) return undefined;

  const owned: Owned[] = [program];
  const own = async (created: Promise<Owned>) => owned[owned.push(await created) - 1]!.handle;
  try {
    const answers = new BigUint64Array(expressions.length);
    const size = answers.byteLength;
    const kernel = await own(createKernel(session, program, 'clsdk_probe'));
    const buffer = await own(driver.create('clCreateBuffer', 'clReleaseMemObject', context.handle, 0, size, 0));
    const queue = await own(
      driver.create('clCreateCommandQueue', 'clReleaseCommandQueue', context.handle, devices[0]!.handle, 0),
    );
    await driver.call('clSetKernelArg', kernel, 0, 8, words([buffer]));
    await driver.call('clEnqueueNDRangeKernel', queue, kernel, 1, 0, words([1]));
    await slowCall(() => driver.call('clEnqueueReadBuffer', queue, buffer, 1, 0, size, answers));
    return Array.from(answers, Number);
  } finally {
    for (const { resource } of owned.reverse()) driver.release(resource);
  }
}
