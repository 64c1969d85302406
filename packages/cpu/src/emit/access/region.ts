// Where an access's object lies at run time.
import type { MemoryAccess, MemoryObject } from '@sdk/compiler/ir';
import { spanOf } from '@sdk/compiler/passes';
import { BINDING, LAUNCH, valuesOffset } from '../../layout.js';
import { type Expression, i32, i64, memory, op, select, store } from '../../wasm/expression.js';
import type { Lane } from '../each-lane.js';
import { type Gang, once } from '../gang.js';
import { ROOT_ENTRY } from '../objects.js';
import { bindingField } from '../values.js';

/** A lane's byte at `offset` lies at `base + offset * spread + lane * laneStride`. */
export interface Region {
  readonly root: Expression;
  readonly base: Expression;
  /** An `i64`. The access is in bounds exactly if its offset, read as unsigned, is below this. */
  readonly limit: Expression;
  readonly spread: number;
  readonly laneStride: number | Expression;
}

export function regionOf(gang: Gang, access: MemoryAccess, lane: Lane): Region {
  const span = spanOf(access);
  if (access.root.kind !== 'root') return lookUp(gang, access, lane.scalar(access.root));
  const { object } = access.root;
  const { root, home, interleave } = gang.unit.objects.placements.get(object)!;
  const limit =
    object.kind === 'parameter'
      ? once(gang, `limit ${root} ${span}`, () =>
          limitOf(gang, bindingField(gang, object.index, BINDING.size, 'i64.load32_u'), span),
        )
      : i64(Math.max(0, object.size - span + 1));
  const perLane = home === 'frame' && gang.lanes > 1 && object.kind === 'variable';
  const laneStride = perLane ? interleave || object.size : 0;
  return { root: i32(root), base: baseOf(gang, object), limit, spread: interleave ? gang.lanes : 1, laneStride };
}

function limitOf({ code }: Gang, size: Expression, span: number): Expression {
  const limit = code.let(op('i64.sub', size, span - 1));
  return select(op('i64.gt_s', limit, 0), limit, 0);
}

function baseOf(gang: Gang, object: MemoryObject): Expression {
  const { launch, thread, unit } = gang;
  const { root, home, offset } = unit.objects.placements.get(object)!;
  if (home === 'frame') return op('i32.add', gang.frame, offset);
  if (home === 'thread') return op('i32.add', thread, offset);
  return once(gang, `base ${root}`, () => {
    if (object.kind === 'arguments') return op('i32.add', launch, valuesOffset(unit.parameters.length));
    if (object.kind === 'print') return memory('i32.load', launch, LAUNCH.print);
    if (object.kind === 'variable') return op('i32.add', memory('i32.load', launch, LAUNCH.constants), offset);
    const base = bindingField(gang, object.index, BINDING.base);
    return object.space === 'local' ? op('i32.add', thread, base) : base;
  });
}

/** A root that names no object finds the null entry, whose size is 0. */
function lookUp(gang: Gang, access: MemoryAccess, root: Expression): Region {
  const { code, unit } = gang;
  const index = select(op('i32.lt_u', root, unit.objects.rootCount), root, 0);
  const entry = code.let(op('i32.add', gang.thread, op('i32.mul', index, ROOT_ENTRY.bytes)));
  const field = (offset: number) => code.let(memory('i32.load', entry, unit.objects.rootTable + offset));
  const isPrivate = access.space === 'private';
  const size = field(isPrivate ? ROOT_ENTRY.privateSize : ROOT_ENTRY.size);
  const base = field(ROOT_ENTRY.base);
  return {
    root,
    base: isPrivate ? op('i32.add', gang.frame, base) : base,
    limit: code.let(limitOf(gang, op('i64.extend_i32_u', size), spanOf(access))),
    spread: 1,
    laneStride: isPrivate && gang.lanes > 1 ? size : 0,
  };
}

/** Fills the table that `lookUp` reads. */
export function writeRootTable(gang: Gang): void {
  const { code, thread, unit } = gang;
  const entries = new Map<number, readonly Expression[]>();
  for (const [object, { root, home, offset, escapes }] of unit.objects.placements) {
    if (!escapes) continue;
    const size = object.kind === 'parameter' ? bindingField(gang, object.index, BINDING.size) : i32(object.size);
    entries.set(root, home === 'frame' ? [i32(offset), i32(0), size] : [baseOf(gang, object), size, i32(0)]);
  }
  // A buffer passed twice goes by its first parameter's root, which must then have an entry too.
  for (let root = 0; root < unit.objects.rootCount; root++) {
    const parameter = unit.parameters[root - 1];
    const isParameter = parameter?.kind === 'pointer' && parameter.space !== 'local';
    const fallback = [BINDING.base, BINDING.size].map((field) =>
      isParameter ? bindingField(gang, root - 1, field) : i32(0),
    );
    for (const [index, field] of (entries.get(root) ?? [...fallback, i32(0)]).entries())
      code.emit(store(thread, unit.objects.rootTable + root * ROOT_ENTRY.bytes + 4 * index, field));
  }
}
