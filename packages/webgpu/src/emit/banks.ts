// WGSL has no pointers to choose between or cast. So each object gets a place in a bank: one array of 32-bit words.
import type { Body, MemoryAccess, MemoryObject } from '@sdk/compiler/ir';
import { forEachStatement, isAccess } from '@sdk/compiler/ir';
import { spanOf } from '@sdk/compiler/passes';
import { type KernelSignature, layOutValues, pixelSize } from '@sdk/core/backend';
import { TEXTURE_FORMATS } from '../textures.js';
import { alignUp, entryWord, type LaunchShape, launchBlockSize, type ShaderBinding } from '../variant.js';
import type { Pointers } from './pointers.js';

/** It is a `MemoryObject` so that the lowered accesses can name it. `size` is 0 where only the launch knows it. */
export type Bank = Extract<MemoryObject, { kind: 'variable' }> & {
  size: number;
  home: 'storage' | 'uniform' | 'texture' | 'workgroup' | 'private';
  readonly source?: ShaderBinding['source'] | 'launch';
  /** The words in one element of the array. */
  unit: number;
  atomic: boolean;
  written: boolean;
  used: boolean;
};

export interface Placement {
  readonly bank: Bank;
  /** In words, or `launch` if it is in the parameter's entry. */
  readonly base: number | 'launch';
}

export interface MemoryPlan {
  readonly banks: readonly Bank[];
  readonly launch: Bank;
  /** A null pointer has none. */
  readonly placements: ReadonlyMap<MemoryObject, Placement>;
  readonly roots: ReadonlyMap<MemoryObject, number>;
  readonly constants: Uint8Array<ArrayBuffer>;
}

export const rootOfParameter = (index: number) => index + 1;

export function planMemory(
  { params }: KernelSignature,
  bodies: readonly Body[],
  pointers: Pointers,
  shape: LaunchShape,
): MemoryPlan {
  const banks: Bank[] = [];
  const createBank = (name: string, home: Bank['home'], size = 0, source?: Bank['source']) => {
    const state = { unit: home === 'uniform' ? 4 : 1, atomic: false, written: false, used: false };
    const identifier = source === 'launch' ? name : `m${banks.length}_${name.replace(/\W/g, '_')}`;
    const object = { kind: 'variable', name: identifier, space: 'global', align: 16, elementSize: 4 } as const;
    banks.push({ ...object, size, home, source, ...state });
    return banks.at(-1)!;
  };
  const launch = createBank('launch', 'uniform', launchBlockSize(params.length, layOutValues(params).size), 'launch');
  const constants = createBank('constants', 'storage', 0, 'constants');
  const slots = shape.slots.map((slot, index) => {
    const owner = shape.args.findIndex((argument) => argument?.kind === 'memory' && argument.slot === index);
    const bank = createBank(params[owner]!.name, slot.kind, slot.kind === 'uniform' ? slot.size : 0, index);
    if (slot.kind === 'texture') bank.unit = pixelSize(TEXTURE_FORMATS[slot.format].format) / 4;
    return bank;
  });

  const accesses: MemoryAccess[] = [];
  let fenced = false;
  for (const body of bodies) {
    forEachStatement(body, (statement) => {
      if (isAccess(statement)) accesses.push(statement);
      fenced ||= statement.kind === 'fence';
    });
  }
  const leaderOf = groupObjects(accesses, pointers);
  const shared = new Map<MemoryObject, Bank>();
  const append = (bank: Bank, size: number): Placement => {
    const base = bank.size / 4;
    bank.size += alignUp(Math.max(size, 1), 16);
    return { bank, base };
  };
  const appendToGroup = (object: MemoryObject, size: number) => {
    const leader = leaderOf(object);
    if (!shared.has(leader))
      shared.set(leader, createBank(object.name, object.space === 'local' ? 'workgroup' : 'private'));
    return append(shared.get(leader)!, size);
  };

  const placements = new Map<MemoryObject, Placement>();
  const roots = new Map<MemoryObject, number>();
  for (const object of pointers.objects) {
    roots.set(object, rootOfParameter(params.length + roots.size));
    if (object.kind === 'arguments') placements.set(object, { bank: launch, base: entryWord(params.length) });
    else if (object.kind === 'print')
      placements.set(object, { bank: createBank('print', 'storage', 0, 'print'), base: 0 });
    else if (object.kind === 'variable')
      placements.set(
        object,
        object.space === 'constant' ? append(constants, object.size) : appendToGroup(object, object.size),
      );
    else {
      const argument = shape.args[object.index];
      roots.set(object, argument ? rootOfParameter(argument.kind === 'memory' ? argument.same : object.index) : 0);
      if (argument?.kind === 'local') placements.set(object, appendToGroup(object, argument.size));
      if (argument?.kind === 'memory')
        placements.set(object, { bank: slots[argument.slot]!, base: argument.shifted ? 'launch' : 0 });
    }
  }

  const byBank = new Map<Bank | undefined, MemoryAccess[]>(banks.map((bank) => [bank, []]));
  for (const access of accesses)
    for (const object of pointers.targetsOf(access)) byBank.get(placements.get(object)?.bank)?.push(access);
  for (const bank of banks) {
    const slot = typeof bank.source === 'number' ? shape.slots[bank.source] : undefined;
    chooseForm(bank, byBank.get(bank)!, pointers, fenced, slot?.kind !== 'storage' || slot.whole);
  }
  return { banks, launch, placements, roots, constants: packConstants(constants, placements, roots) };
}

/** Local or private objects that one access may reach share a bank, so that choosing between them is arithmetic. */
function groupObjects(accesses: readonly MemoryAccess[], pointers: Pointers): (object: MemoryObject) => MemoryObject {
  const parents = new Map<MemoryObject, MemoryObject>();
  const leaderOf = (object: MemoryObject): MemoryObject =>
    parents.has(object) ? leaderOf(parents.get(object)!) : object;
  for (const access of accesses) {
    const [first, ...others] = new Set(pointers.targetsOf(access).map(leaderOf));
    for (const other of others) parents.set(other, first!);
  }
  return leaderOf;
}

/**
 * A store to part of a word must be atomic, or it would undo a neighbour's. So must a store to part of a vector, by
 * WGSL's rules, so a bank has vectors only if every store is of whole ones.
 */
function chooseForm(
  bank: Bank,
  accesses: readonly MemoryAccess[],
  pointers: Pointers,
  fenced: boolean,
  whole: boolean,
) {
  const covers = (access: MemoryAccess, bytes: number) =>
    pointers.alignmentOfAccess(access) >= bytes && spanOf(access) % bytes === 0;
  const writes = accesses.filter(({ kind }) => kind !== 'load');
  bank.used = accesses.length > 0;
  bank.written = writes.length > 0;
  if (bank.home === 'uniform' && bank.written && bank.source !== 'launch') bank.home = 'storage';
  if (bank.home !== 'storage' && bank.home !== 'workgroup') return;
  bank.atomic =
    bank.written &&
    (fenced ||
      accesses.some(({ kind, volatile }) => kind === 'atomic' || volatile) ||
      writes.some((access) => !covers(access, 4)));
  const suits = (unit: number) =>
    writes.every((access) => covers(access, 4 * unit)) &&
    accesses.some((access) => pointers.alignmentOfAccess(access) >= 4 * unit && spanOf(access) > 2 * unit);
  bank.unit = (whole && !bank.atomic && [4, 2].find(suits)) || 1;
}

function packConstants(bank: Bank, placements: MemoryPlan['placements'], roots: MemoryPlan['roots']) {
  const bytes = new Uint8Array(bank.size);
  const view = new DataView(bytes.buffer);
  for (const [object, placement] of placements) {
    if (placement.bank !== bank || object.kind !== 'variable') continue;
    const start = 4 * (placement.base as number);
    bytes.set(object.initial ?? [], start);
    for (const { at, object: target, offset } of object.pointers ?? [])
      view.setBigInt64(start + at, (BigInt(roots.get(target)!) << 48n) + BigInt(offset), true);
  }
  return bytes;
}
