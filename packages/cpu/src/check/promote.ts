// Takes the hooks off private memory that is only ever accessed at fixed places, such as a struct or a variable whose
// address goes to a function. Its taints become variables, and then the shared passes keep all of it in registers.
import type { Body, Call, Kernel, MemoryObject, Statement, Value, Variable } from '@sdk/compiler/ir';
import { constant, ELEMENTS, forEachStatement, forEachUse, isAccess, numberOf, withBodies } from '@sdk/compiler/ir';
import type { AccessSite, CheckSite } from './plan.js';
import { CLEAN, Writer } from './writer.js';

/** The taints of an object's accessed parts, by offset. A part is as large as the smallest element accessed. */
interface Parts {
  size: number;
  readonly variables: Map<number, Variable>;
}

const fixed = (value: Value | undefined) => (value?.kind === 'constant' ? numberOf(value) : Number.NaN);

/** The hooks for memory all take a site and then a root. */
function objectOf(statement: Statement): MemoryObject | undefined {
  const root = statement.kind === 'call' && statement.callee.external ? statement.values[1] : undefined;
  return root?.kind === 'root' && /^(access|element|unset)$/.test((statement as Call).callee.name)
    ? root.object
    : undefined;
}

/** `kernel` is instrumented and simplified. It adds to `sites`. */
export function promoteTaints(kernel: Kernel, sites: CheckSite[]): Kernel {
  const promoted = findParts(kernel.body, sites);
  const out = new Writer();
  const set = (variable: Variable, value: Value) => out.emit({ kind: 'set', variable, value, at: undefined });

  function replace({ callee, values }: Call, object: MemoryObject, { size, variables }: Parts): Value[] {
    const site = sites[fixed(values[0]) - 1]!;
    if (callee.name === 'access') return [constant('i32', 1)];
    if (callee.name === 'unset') {
      const { elementSize, size: whole } = object as MemoryObject & { kind: 'variable' };
      for (const [offset, variable] of variables) {
        const index = whole > elementSize ? Math.floor(offset / elementSize) : undefined;
        set(variable, constant('i32', sites.push({ ...site, index } as CheckSite)));
      }
      return [];
    }
    const { element, action, raw } = site as AccessSite;
    const bytes = ELEMENTS[element].size;
    const start = fixed(values[2]) + fixed(values[3]) * bytes;
    const covered = Array.from({ length: bytes / size }, (_, part) => variables.get(start + part * size)!);
    if (action === 'write') {
      for (const variable of covered) set(variable, values.at(-1)!);
      return [CLEAN];
    }
    const taints = covered.map((variable): Value => out.emit({ kind: 'get', type: 'i32', variable }));
    return [raw ? taints.reduce((least, taint) => out.apply('minUnsigned', 'i32', least, taint)) : out.join(taints)];
  }

  const rewrite = (body: Body): Body =>
    out.body(() => {
      for (const statement of body.statements) {
        const object = objectOf(statement);
        const parts = object && promoted.get(object);
        if (parts) out.define((statement as Call).results, replace(statement as Call, object, parts));
        else out.emit(withBodies(statement, rewrite));
      }
      return body.yields;
    });
  return { ...kernel, body: rewrite(kernel.body) };
}

function findParts(body: Body, sites: readonly CheckSite[]): Map<MemoryObject, Parts> {
  const accesses = new Map<MemoryObject, { offset: number; site: AccessSite }[]>();
  forEachStatement(body, (statement) => {
    const object = objectOf(statement);
    if (object?.space !== 'private') return;
    if (!accesses.has(object)) accesses.set(object, []);
    const { callee, values } = statement as Call;
    if (callee.name === 'access')
      accesses.get(object)!.push({ offset: fixed(values[2]), site: sites[fixed(values[0]) - 1] as AccessSite });
  });
  forEachUse(body, (value, user) => {
    const addresses =
      'kind' in user && (objectOf(user) || (isAccess(user) && !('values' in user && user.values.includes(value))));
    if (value.kind === 'root' && !addresses) accesses.delete(value.object);
  });

  const promoted = new Map<MemoryObject, Parts>();
  for (const [object, list] of accesses) {
    const isSound = ({ offset, site }: (typeof list)[number]) =>
      site.space === 'private' &&
      offset >= 0 &&
      offset + site.bytes <= (object as { size: number }).size &&
      offset % Math.max(site.align, ELEMENTS[site.element].size) === 0;
    if (!list.every(isSound)) continue;
    const size = list.reduce((least, { site }) => Math.min(least, ELEMENTS[site.element].size), 8);
    const variables = new Map<number, Variable>();
    for (const { offset, site } of list)
      for (let at = offset; at < offset + site.bytes; at += size) variables.set(at, { type: 'i32', name: object.name });
    promoted.set(object, { size, variables });
  }
  return promoted;
}
