import type { AddressSpace } from '@sdk/core/backend';
import type { Block, Expression, FunctionSymbol, Held, VariableSymbol } from '../check/tree.js';
import { alignOf, innermostOf, sizeOf, type Type } from '../check/types.js';
import type { MemoryObject, Position, Procedure, Value, Variable } from '../ir/index.js';
import { siteOf, type Token } from '../preprocess/token.js';
import type { PrintFormat } from '../printf/format.js';
import type { Builder } from './builder.js';
import { type Address, startOf } from './memory.js';

/** Where a value lies. */
export type Place =
  /** With `components`, it is those of a vector. One that is `undefined` reads as zero and ignores writes. */
  | { readonly kind: 'memory'; readonly address: Address; readonly components?: readonly (number | undefined)[] }
  /** A plain value stands where nothing is ever written. */
  | { readonly kind: 'registers'; readonly cells: readonly (Variable | Value | undefined)[] }
  /** The component of a vector that an `i64` picks at run time. */
  | { readonly kind: 'picked'; readonly vector: Place; readonly type: Type; readonly index: Value };

/** What a function needs from the program around it. */
export interface Linkage {
  readonly notes?: boolean;
  /** For a variable that outlives a call, or whose contents are constant. */
  objectOf(symbol: VariableSymbol): MemoryObject;
  procedureOf(symbol: FunctionSymbol): Procedure;
  printing(format: PrintFormat): { readonly object: MemoryObject; readonly number: number };
}

/** The rules that close lowering's cycles, so that its files import one way. */
export interface Rules {
  /** Of any expression that is no aggregate. */
  values(frame: Frame, expression: Expression): readonly Value[];
  /** Of any aggregate that is no `Designation`. */
  aggregate(frame: Frame, expression: Expression): Address;
  block(block: Block): void;
}

export function variableObject(
  name: string,
  space: AddressSpace,
  type: Type,
  align = 1,
): MemoryObject & { kind: 'variable' } {
  const elementSize = Math.max(1, sizeOf(innermostOf(type)));
  return { kind: 'variable', name, space, size: sizeOf(type), align: Math.max(align, alignOf(type)), elementSize };
}

/** The function being lowered. */
export class Frame {
  readonly builder: Builder;
  readonly linkage: Linkage;
  readonly rules: Rules;
  readonly objects: MemoryObject[] = [];
  readonly places = new Map<VariableSymbol, Place>();
  /** The variable that each cell is a part of. */
  readonly owners = new Map<Variable | Value | undefined, VariableSymbol>();
  readonly held = new Map<Held, readonly Value[]>();

  constructor(builder: Builder, linkage: Linkage, rules: Rules) {
    this.builder = builder;
    this.linkage = linkage;
    this.rules = rules;
  }

  values(expression: Expression): readonly Value[] {
    return this.rules.values(this, expression);
  }

  scalar(expression: Expression): Value {
    return this.rules.values(this, expression)[0]!;
  }

  position(at: Token): Position | undefined {
    const { source, offset } = siteOf(at);
    if (source.hidden) return undefined;
    const position = source.position(offset);
    return this.linkage.notes ? { ...position, sourceLine: source.lineAt(offset) } : position;
  }

  allocate(name: string, type: Type, at: Token, align?: number): Address {
    const object = variableObject(name, 'private', type, align);
    this.objects.push(object);
    return startOf(object, this.position(at));
  }
}
