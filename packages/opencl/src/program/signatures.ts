// Signatures as the driver sees them: its own macros may make them differ from what our compiler read.
import type { AddressSpace, KernelSignature, Layout, Parameter } from '@sdk/core/backend';
import { isImageType } from '../images.js';
import type { Session } from '../session.js';
import type { Recipe } from './compile.js';
import type { NamedKernel } from './kernels.js';
import { BUILT_IN_TYPES, probeTypes, type Unknown } from './probe.js';

/** Our compiler's signatures, or none if it cannot read the source. Called only when they are needed. */
export type Hints = () => Promise<readonly KernelSignature[]>;

interface Declared {
  readonly name: string;
  /** As the source spells it. */
  readonly type: string;
  readonly space: AddressSpace;
  readonly access: number;
  readonly constant: boolean;
}

const NUM_ARGS = 0x1191;
const COMPILE_WORK_GROUP_SIZE = 0x11b1;
const ARG = { ADDRESS: 0x1196, ACCESS: 0x1197, TYPE_NAME: 0x1198, TYPE_QUALIFIER: 0x1199, NAME: 0x119a };
const SPACES: Readonly<Record<number, AddressSpace>> = { 4507: 'global', 4508: 'local', 4509: 'constant' };
const ACCESS = { READ_ONLY: 0x11a0, NONE: 0x11a3 };
const CONST = 1;
const NO_ARGUMENT_INFO = -19;
const VOID: Layout = { kind: 'opaque', size: 0 };

export async function findSignatures(
  session: Session,
  recipe: Recipe,
  kernels: readonly NamedKernel[],
  hints: Hints,
): Promise<KernelSignature[]> {
  const hintFor = async (name: string) => (await hints()).find((signature) => signature.name === name);
  // For each unit, the types to measure in one build, and where the results will be.
  const probes = recipe.sources.map(() => ({
    unknowns: new Map<string, Unknown>(),
    layouts: new Map<string, Layout>(),
  }));

  async function planParameter(kernel: string, declared: Declared, index: number): Promise<() => Parameter> {
    const known = knownParameter(declared);
    if (known) return () => known;
    const hint = (await hintFor(kernel))?.params[index];
    if (hint?.kind === 'image' || hint?.kind === 'sampler') return () => hint;
    const probe = probes[definingUnit(recipe, kernel)];
    const layout = hint && (hint.kind === 'value' ? hint.layout : hint.pointee);
    const type = measuredType(declared);
    // A probe of an incomplete type fails to compile, which some drivers announce on standard error.
    const incomplete = layout?.size === 0 && hint?.type === declared.type;
    if (declared.access === ACCESS.NONE && !incomplete) probe?.unknowns.set(type, { type, hint: layout });
    return () => withLayout(declared, probe?.layouts.get(type) ?? VOID, hint);
  }

  const plans: (() => KernelSignature)[] = [];
  for (const kernel of kernels) {
    const { name } = kernel;
    const declared = await declaredParameters(session, kernel).catch(async (error: Error) => {
      const hint = error.cause === NO_ARGUMENT_INFO && (await hintFor(name));
      return hint || Promise.reject(error);
    });
    if ('params' in declared) {
      plans.push(() => declared);
      continue;
    }
    const params = await Promise.all(declared.map((parameter, index) => planParameter(name, parameter, index)));
    const query = [
      'clGetKernelWorkGroupInfo',
      kernel.handle,
      session.devices[0]!.handle,
      COMPILE_WORK_GROUP_SIZE,
    ] as const;
    const [x = 0, y = 0, z = 0] = await session.driver.numbers(query, 3);
    plans.push(() => ({ name, params: params.map((read) => read()), ...(x > 0 && { requiredLocalSize: [x, y, z] }) }));
  }

  for (const [unit, { unknowns, layouts }] of probes.entries()) {
    const measured = unknowns.size > 0 ? await probeTypes(session, recipe, unit, [...unknowns.values()]) : [];
    for (const [index, type] of [...unknowns.keys()].entries()) layouts.set(type, measured[index]!);
  }
  return plans.map((read) => read());
}

async function declaredParameters({ driver }: Session, { handle }: NamedKernel): Promise<Declared[]> {
  const length = await driver.number(['clGetKernelInfo', handle, NUM_ARGS]);
  const declared = Array.from({ length }, async (_, index) => {
    const query = (key: number) => ['clGetKernelArgInfo', handle, index, key] as const;
    return {
      name: await driver.text(query(ARG.NAME)),
      type: (await driver.text(query(ARG.TYPE_NAME))).replace(/\s+\*/g, '*').replace(/^unsigned /, 'u'),
      space: SPACES[await driver.number(query(ARG.ADDRESS))] ?? 'private',
      access: await driver.number(query(ARG.ACCESS)),
      constant: ((await driver.number(query(ARG.TYPE_QUALIFIER))) & CONST) !== 0,
    };
  });
  return Promise.all(declared);
}

/** A parameter whose type is one of the language's own. */
function knownParameter(declared: Declared): Parameter | undefined {
  const { name, type, access } = declared;
  const image = type.replace(/_t$/, '');
  if (isImageType(image) && access !== ACCESS.NONE) {
    return {
      name,
      type,
      space: 'global',
      kind: 'image',
      image,
      access: access === ACCESS.READ_ONLY ? 'read' : 'write',
    };
  }
  if (type === 'sampler_t') return { name, type, space: 'private', kind: 'sampler' };
  const layout = type === 'void*' ? VOID : BUILT_IN_TYPES.get(measuredType(declared));
  return layout && withLayout(declared, layout, undefined);
}

/** A value's own type, or the one that a pointer points to, even through a typedef of the pointer. */
function measuredType({ type, space }: Declared): string {
  if (space === 'private') return type;
  return type.endsWith('*') ? type.slice(0, -1) : `__typeof__(*(${type})0)`;
}

function withLayout(declared: Declared, layout: Layout, hint: Parameter | undefined): Parameter {
  const { name, space, constant } = declared;
  const star = space === 'private' ? '' : '*';
  const builtIn = 'scalar' in layout && `${layout.scalar}${layout.kind === 'vector' ? layout.length : ''}${star}`;
  const type = builtIn || ('fields' in layout && hint?.type) || declared.type;
  if (space === 'private') return { name, type, space, kind: 'value', layout };
  return { name, type, space, kind: 'pointer', pointee: layout, readOnly: constant || space === 'constant' };
}

/** Two units may give one name to different types. -1 if it is unclear which of them defines the kernel. */
function definingUnit({ sources }: Recipe, kernel: string): number {
  if (sources.length === 1) return 0;
  const definition = new RegExp(String.raw`\bvoid\b[^;{}]*\b${kernel.replaceAll('$', '\\$')}\s*\([^;{}]*\{`);
  const defines = sources.map(({ files }) => files.some(({ text }) => definition.test(text)));
  return defines.indexOf(true) === defines.lastIndexOf(true) ? defines.indexOf(true) : -1;
}
