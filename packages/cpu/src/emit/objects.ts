// Numbers a kernel's memory objects and gives each its place.
import type { Body, Kernel, MemoryObject, Procedure } from '@sdk/compiler/ir';
import { ELEMENTS, forEachStatement, forEachUse, isAccess } from '@sdk/compiler/ir';
import { alignUp, FAULT, rootOfParameter } from '../layout.js';

export interface Placement {
  readonly root: number;
  /** From the start of the constants, the thread's block or the gang's frame, as `home` says. */
  readonly offset: number;
  readonly home: 'launch' | 'constants' | 'thread' | 'frame';
  /** A private object's lanes lie side by side in pieces of this size. If it is 0, each lane's copy is whole. */
  readonly interleave: number;
  /** Its root is used as a value, so an access may name it only at run time. */
  readonly escapes: boolean;
}

export interface ObjectPlan {
  readonly placements: ReadonlyMap<MemoryObject, Placement>;
  /** The procedures that stay out of line. */
  readonly procedures: readonly Procedure[];
  /** The external ones, which the module imports. */
  readonly imports: readonly Procedure[];
  readonly rootCount: number;
  /** In the thread's block: an entry for each root, and then room to exchange lanes through memory. */
  readonly rootTable: number;
  readonly scratch: number;
  readonly frameSize: number;
  readonly constants: Uint8Array;
}

/** An entry of the root table. A private object has only a `privateSize`, and its base counts from the frame. */
export const ROOT_ENTRY = { base: 0, size: 4, privateSize: 8, bytes: 16 } as const;

/** A frame starts with the lanes that wait at a barrier. */
const FRAME_HEADER = 16;

export function planObjects(kernel: Kernel, lanes: number): ObjectPlan {
  const procedures = new Set<Procedure>();
  const escaping = new Set<MemoryObject>();
  /** The one element size of an object's accesses, or 0. */
  const widths = new Map<MemoryObject, number>();
  const survey = (body: Body) => {
    forEachStatement(body, (statement) => {
      if (statement.kind === 'call') procedures.add(statement.callee);
      if (!isAccess(statement) || statement.root.kind !== 'root') return;
      const { size } = ELEMENTS[statement.element];
      const same = !statement.unaligned && (widths.get(statement.root.object) ?? size) === size;
      widths.set(statement.root.object, same ? size : 0);
    });
    forEachUse(body, (value, user) => {
      if (value.kind !== 'root' || ('kind' in user && user.kind === 'imageQuery')) return;
      if (!('root' in user) || ('values' in user && user.values.includes(value))) escaping.add(value.object);
    });
  };
  survey(kernel.body);
  for (const procedure of procedures) survey(procedure.body);
  for (const object of widths.keys()) for (const target of targetsOf(object)) escaping.add(target);
  for (const object of escaping) for (const target of targetsOf(object)) escaping.add(target);

  const placements = new Map<MemoryObject, Placement>();
  const ends = { launch: 0, constants: 0, thread: FAULT.bytes as number, frame: FRAME_HEADER };
  let rootCount = rootOfParameter(kernel.signature.params.length);
  for (const object of new Set([...widths.keys(), ...escaping])) {
    const escapes = escaping.has(object);
    const root = object.kind === 'parameter' ? rootOfParameter(object.index) : rootCount++;
    if (object.kind !== 'variable') {
      placements.set(object, { root, offset: 0, home: 'launch', interleave: 0, escapes });
      continue;
    }
    const perLane = object.space === 'private';
    const home = perLane ? 'frame' : object.space === 'constant' ? 'constants' : 'thread';
    const offset = alignUp(ends[home], 64);
    ends[home] = offset + object.size * (perLane ? lanes : 1);
    const interleave = perLane && !escapes && lanes > 1 ? widths.get(object)! : 0;
    placements.set(object, { root, offset, home, interleave, escapes });
  }
  const rootTable = alignUp(ends.thread, 64);
  return {
    placements,
    procedures: [...procedures].filter(({ external }) => !external),
    imports: [...procedures].filter(({ external }) => external),
    rootCount,
    rootTable,
    scratch: alignUp(rootTable + rootCount * ROOT_ENTRY.bytes, 64),
    frameSize: alignUp(ends.frame, 16),
    constants: layOutConstants(placements, ends.constants),
  };
}

function targetsOf(object: MemoryObject): MemoryObject[] {
  return object.kind === 'variable' ? (object.pointers ?? []).map((pointer) => pointer.object) : [];
}

function layOutConstants(placements: ReadonlyMap<MemoryObject, Placement>, size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  const view = new DataView(bytes.buffer);
  for (const [object, { home, offset }] of placements) {
    if (home !== 'constants' || object.kind !== 'variable') continue;
    bytes.set(object.initial ?? [], offset);
    for (const pointer of object.pointers ?? []) {
      const packed = (BigInt(placements.get(pointer.object)!.root) << 48n) + BigInt(pointer.offset);
      view.setBigInt64(offset + pointer.at, packed, true);
    }
  }
  return bytes;
}
