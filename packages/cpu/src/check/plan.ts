// What instrumented code and the monitor that it calls agree on.
import type { Element, Note, Position, ValueType } from '@sdk/compiler/ir';
import type { AddressSpace, KernelSignature } from '@sdk/core/backend';
import type { VariantInfo } from '../variant.js';

/** What to follow, besides looking for faults. */
export interface Probes {
  /** A global id, in three dimensions. */
  readonly trace: readonly number[] | undefined;
  readonly watch: { readonly name: string; readonly index: number } | undefined;
}

/** Volatile reads have a kind of their own, because they may run beside atomics. */
export type Action = 'read' | 'volatileRead' | 'write' | 'atomic';

export interface AccessSite {
  readonly kind: 'access';
  readonly action: Action;
  readonly space: AddressSpace;
  readonly element: Element;
  readonly unsigned: boolean;
  readonly bytes: number;
  readonly align: number;
  /** What the source calls the memory, if that is fixed. A buffer passed twice has two names and one root. */
  readonly name: string | undefined;
  /** What it writes does not depend on what was there. */
  readonly replaces: boolean;
  /** It may move padding, which is never initialised. */
  readonly raw: boolean;
  /** It is part of an asynchronous copy, which no one work-item can be said to make. */
  readonly asynchronous: boolean;
}

export type CheckSite = { readonly at: Position } & (
  | AccessSite
  | (Note & { readonly types: readonly ValueType[]; readonly index?: number | undefined })
  | { readonly kind: 'barrier'; readonly flags: number; readonly awaitsCopies: boolean }
  | { readonly kind: 'branch' | 'call' | 'copy' }
);

/** It travels to the worker thread in a custom section of the kernel's module. */
export interface CheckPlan extends Probes, Pick<VariantInfo, 'objects' | 'hasBarriers'> {
  readonly signature: KernelSignature;
  /** Numbered from 1. */
  readonly sites: readonly CheckSite[];
}

export const PLAN_SECTION = 'check';

/** A launch's report is its length as 32 bits, and then JSON. */
export const reportSize = ({ trace, watch }: Probes) => (trace || watch ? 2 ** 23 : 2 ** 18);

export const FENCES = { local: 1, global: 2 } as const;

/**
 * The calls that instrumented code makes. Every value has a taint: 0, or a number that tells which uninitialised
 * memory it came from. The taint of a variable that was never set is the number of its declaration's site.
 */
export interface Hooks {
  /** A work-item starts. Both indices are flat. */
  start(group: number, item: number): void;
  /** It waits at a barrier, or ends if `site` is 0. `path` is a hash of the calls and loop rounds that led here. */
  stop(site: number, path: number): void;
  resume(item: number): void;
  /** Before each access. 1 asks for a call of `element` for each element, which a tainted value also causes. */
  access(site: number, root: number, offset: number): number;
  /** Gives the taint of what was read. */
  element(
    site: number,
    root: number,
    offset: number,
    index: number,
    before: bigint,
    after: bigint,
    taint: number,
  ): number;
  /** A tainted value decides a branch or an address. */
  misuse(site: number, taint: number): void;
  unset(site: number, root: number): void;
  /** An index is outside an array that lies within something larger. */
  overrun(site: number, index: number): void;
  /** An asynchronous copy starts, with this hash of its arguments. */
  copy(site: number, hash: number): void;
  /** 1 if the running work-item is the traced one. */
  traced(): number;
  /** One component of a variable's new value, or a branch's condition. */
  show(site: number, index: number, bits: bigint, taint: number): void;
}

export const HOOK_TYPES: Record<keyof Hooks, readonly [parameters: ValueType[], returns: ValueType[]]> = {
  start: [['f64', 'i32'], []],
  stop: [['i32', 'i32'], []],
  resume: [['i32'], []],
  access: [['i32', 'i32', 'f64'], ['i32']],
  element: [['i32', 'i32', 'f64', 'i32', 'i64', 'i64', 'i32'], ['i32']],
  misuse: [['i32', 'i32'], []],
  unset: [['i32', 'i32'], []],
  overrun: [['i32', 'f64'], []],
  copy: [['i32', 'i32'], []],
  traced: [[], ['i32']],
  show: [['i32', 'i32', 'i64', 'i32'], []],
};
