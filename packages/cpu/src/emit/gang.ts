// A gang is the work-items that run together, one in each SIMD lane. With one lane it is the scalar path.
import type { MemoryAccess, Procedure, Statement, Value, ValueType } from '@sdk/compiler/ir';
import type { Parameter } from '@sdk/core/backend';
import type { Site } from '../variant.js';
import type { Code, Memo, Target } from '../wasm/code.js';
import { type Expression, i32, type Local, v128 } from '../wasm/expression.js';
import type { WasmType } from '../wasm/opcodes.js';
import type { ObjectPlan } from './objects.js';
import type { Shapes } from './shapes.js';
import type { Stretch } from './stretches.js';

/** One value for all lanes, in 128-bit registers. A `bool` lane is 32 equal bits. */
export type Vector = readonly Local[];

/** Lanes are `first + lane * stride`, wrapping, provided that none of `doubts` is true. */
export interface Linear {
  readonly first: Expression;
  readonly stride: number | Local;
  readonly doubts: readonly Expression[];
}

/** What the functions of one module share. */
export interface Unit {
  readonly objects: ObjectPlan;
  readonly parameters: readonly Parameter[];
  readonly sites: Site[];
  scratchSize: number;
  anchorCount: number;
}

/** Where the gang is in the range. Ids are those of lane 0. */
export interface Place {
  readonly laneDimension: number;
  readonly groupId: readonly Local[];
  readonly localId: readonly Local[];
  readonly globalId: readonly Local[];
}

/** Set before a branch to `exit`, where the fault is recorded. */
export interface FaultExit {
  readonly exit: Target;
  readonly site: Local;
  readonly root: Local;
  readonly offset: Local;
  readonly lane: Local;
}

/** What to do at particular statements. */
export interface Plans {
  readonly anchors: ReadonlyMap<Statement, readonly Value[]>;
  readonly stretches: ReadonlyMap<Statement, Stretch>;
  /** Uniform loads that only vector operations use. */
  readonly broadcasts: ReadonlySet<Statement>;
  /** Atomics whose old values nothing uses. */
  readonly unread: ReadonlySet<Statement>;
}

/** The state of emitting one function. */
export interface Gang {
  readonly unit: Unit;
  readonly code: Code;
  readonly lanes: number;
  /** The mask with every lane active. */
  readonly full: number;
  readonly shapes: Shapes;
  readonly plans: Plans;
  /** Set where one lane of a wider gang runs by itself. */
  readonly soloLane?: Expression;
  /** The accesses whose tests have been passed already. */
  readonly trusted: Memo<MemoryAccess, true>;
  readonly launch: Local;
  readonly thread: Local;
  readonly frame: Local;
  /** A bit for each active lane. It is never 0 where code runs. */
  readonly mask: Local;
  readonly place: Place;
  readonly fault: FaultExit;
  /** Offsets in the frame of the values that cross a barrier. */
  readonly slots: ReadonlyMap<Value, number>;
  readonly forms: {
    readonly scalar: Memo<Value, Local>;
    readonly vector: Memo<Value, Vector>;
    readonly shorts: Memo<Value, Vector>;
    readonly linear: Memo<Value, Linear>;
    readonly bits: Memo<Value, Local>;
    readonly entry: Memo<string, Local>;
  };
}

export const emptyForms = (): Gang['forms'] => ({
  scalar: new Map(),
  vector: new Map(),
  shorts: new Map(),
  linear: new Map(),
  bits: new Map(),
  entry: new Map(),
});

export const wasmType = (type: ValueType): WasmType => (type === 'bool' ? 'i32' : type);
export const isWide = (type: ValueType) => type === 'i64' || type === 'f64';
export const shapeName = (type: ValueType) => `${wasmType(type)}x${isWide(type) ? 2 : 4}`;
export const registerCount = ({ lanes }: Pick<Gang, 'lanes'>, type: ValueType) => lanes / (isWide(type) ? 2 : 4);
export const functionIndex = ({ objects: { imports, procedures } }: Unit, procedure: Procedure) =>
  procedure.external ? imports.indexOf(procedure) : imports.length + 1 + procedures.indexOf(procedure);

export function times<T>(count: number, make: (index: number) => T): T[] {
  const items: T[] = [];
  for (let index = 0; index < count; index++) items.push(make(index));
  return items;
}

/** Computes something once, at the function's entry. */
export function once({ code, forms }: Gang, key: string, make: () => Expression): Local {
  return forms.entry.get(key) ?? code.atEntry(() => code.remember(forms.entry, key, code.let(make())));
}

/** A register of constant 32-bit lanes. */
export function words(gang: Gang, lane: (index: number) => number): Local {
  const values = times(4, lane);
  return once(gang, values.join(), () => v128(values));
}

export function emitFault(gang: Gang, site: Site, root: Expression, offset: Expression, lane: Expression): void {
  const { code, fault, unit } = gang;
  code.set(fault.site, i32(unit.sites.push(site)));
  code.set(fault.root, root);
  code.set(fault.offset, offset);
  code.set(fault.lane, lane);
  code.branch(fault.exit);
}
