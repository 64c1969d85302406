// A work-item's accesses to neighbouring elements become one access. Where lanes lie far apart, it then moves whole
// registers and transposes them, instead of moving each element of each lane.
import type { Body, Load, Operation, Statement, Store, Value } from '@sdk/compiler/ir';
import { constant, ELEMENTS, withBodies } from '@sdk/compiler/ir';
import { match, spanOf } from '@sdk/compiler/passes';
import { isProved } from '../emit/access/offsets.js';
import type { Shapes } from '../emit/shapes.js';

const MOST_ELEMENTS = 16;

/** Accesses that differ only in a constant part of their offsets, in the order of the code. */
interface Group {
  readonly base: Value;
  readonly members: { readonly access: Load | Store; readonly at: number }[];
}

/** Only a proved access can move: any other must fault in its own place. */
export function isSpreadOut(statement: Statement, { varying, progressions }: Shapes): statement is Load | Store {
  if ((statement.kind !== 'load' && statement.kind !== 'store') || statement.volatile) return false;
  if (!isProved(statement) || statement.space === 'private' || !varying.has(statement.offset)) return false;
  return !(Math.abs(progressions.get(statement.offset)?.stride ?? Infinity) <= spanOf(statement));
}

/** Gives nothing if no accesses join. */
export function joinNeighbours(root: Body, shapes: Shapes): Body | undefined {
  const replacements = new Map<Statement, readonly Statement[]>();

  function join({ base, members }: Group): void {
    const byOffset = members.toSorted((a, b) => a.at - b.at);
    for (let start = 0, end = 1; start < byOffset.length; start = end++) {
      const { access: first, at } = byOffset[start]!;
      const limit = at + MOST_ELEMENTS * ELEMENTS[first.element].size;
      const endOf = (index: number) => byOffset[index]!.at + spanOf(byOffset[index]!.access);
      while (byOffset[end]?.at === endOf(end - 1) && endOf(end) <= limit) end++;
      const run = byOffset.slice(start, end).map(({ access }) => access);
      if (run.length === 1) continue;
      const inOrder = members.map(({ access }) => access).filter((access) => run.includes(access));
      const offset: Operation = {
        kind: 'operation',
        type: 'i32',
        operator: 'add',
        operands: [base, constant('i32', at)],
      };
      const joined: Load | Store =
        first.kind === 'load'
          ? { ...first, offset, results: run.flatMap((load) => (load as Load).results) }
          : { ...first, offset, values: run.flatMap((store) => (store as Store).values) };
      for (const access of run) replacements.set(access, []);
      replacements.set(inOrder.at(first.kind === 'load' ? 0 : -1)!, [offset, joined]);
    }
  }

  function visit(body: Body): Body {
    let groups: Group[] = [];
    const close = (ends: (group: Group) => boolean) => {
      groups.filter(ends).forEach(join);
      groups = groups.filter((group) => !ends(group));
    };
    for (const statement of body.statements) {
      if (statement.kind === 'operation' || statement.kind === 'query') continue;
      if (statement.kind !== 'load' && statement.kind !== 'store') {
        close(() => true);
        continue;
      }
      const [moving, fixed] = match(statement.offset, 'add') ?? [];
      const [base, at] = fixed?.kind === 'constant' ? [moving!, Number(fixed.bits)] : [statement.offset, 0];
      const joins = isSpreadOut(statement, shapes);
      const isOwn = ({ members, ...group }: Group) => {
        const { kind, root, element } = members[0]!.access;
        const overwrites =
          kind === 'store' &&
          members.some((other) => other.at < at + spanOf(statement) && at < other.at + spanOf(other.access));
        return (
          joins &&
          group.base === base &&
          kind === statement.kind &&
          root === statement.root &&
          element === statement.element &&
          !overwrites
        );
      };
      // Two parameters may be one buffer, so nothing passes a store to its space.
      close((group) => {
        const { kind, space } = group.members[0]!.access;
        return space === statement.space && (kind === 'store' || statement.kind === 'store') && !isOwn(group);
      });
      const own = groups.find(isOwn);
      if (own) own.members.push({ access: statement, at });
      else if (joins) groups.push({ base, members: [{ access: statement, at }] });
    }
    close(() => true);
    const statements = body.statements.flatMap((each) => replacements.get(each) ?? withBodies(each, visit));
    return { statements, yields: body.yields };
  }

  const joined = visit(root);
  return replacements.size > 0 ? joined : undefined;
}
