// The checked tree: names are resolved, conversions are explicit, and each operator is the IR's own.
import type { KernelSignature } from '@sdk/core/backend';
import type { AtomicOperator, Constant, ImageQuery, Operator, RangeQuery } from '../ir/index.js';
import type { Token } from '../preprocess/token.js';
import type { PrintFormat } from '../printf/format.js';
import type { Qualifiers, Type } from './types.js';

export interface VariableSymbol {
  readonly kind: 'variable';
  readonly name: string;
  readonly at: Token;
  type: Type;
  readonly qualifiers: Qualifiers;
  readonly align: number;
  /** Other units may name it. */
  readonly external: boolean;
  /** A `__constant` variable without one is defined in another unit. */
  initializer: Initializer | undefined;
  /** The components of a constant number or vector. */
  known: readonly Constant[] | undefined;
  /** The contents of a string. */
  text: string | undefined;
  /** Something other than its initialiser writes to it by name. */
  assigned: boolean;
  /** A pointer to it is made. */
  escapes: boolean;
}

export interface Initializer {
  /** Later entries override earlier ones. */
  readonly entries: readonly { readonly offset: number; readonly unaligned: boolean; readonly value: Expression }[];
  /** Some bytes have no entry, and so are zero. */
  readonly partial: boolean;
}

export interface FunctionSymbol {
  readonly name: string;
  readonly at: Token;
  readonly returns: Type;
  readonly parameters: readonly Type[];
  readonly origin: 'library' | 'internal' | 'external';
  readonly overloadable: boolean;
  readonly componentwise: boolean;
  kernel: boolean;
  cold: boolean;
  requiredLocalSize: KernelSignature['requiredLocalSize'];
  /** A function, since the library checks a body only when it is needed. */
  definition: (() => FunctionDefinition) | undefined;
}

export interface FunctionDefinition {
  readonly parameters: readonly VariableSymbol[];
  readonly body: Block;
  /** The user's functions that it calls, each with its calls. */
  readonly callees: ReadonlyMap<FunctionSymbol, readonly [Token, ...Token[]]>;
  readonly localVariables: readonly VariableSymbol[];
  /** Labels, `goto`s and `switch`es are numbered from 1 as they are written. These are the labels, by number. */
  readonly sites: readonly (Label | undefined)[];
}

export interface Label {
  site: number;
  /** The first and last sites that jump to it. */
  earliest: number;
  latest: number;
}

interface Typed {
  readonly type: Type;
  readonly at: Token;
  /** Present on an lvalue. */
  readonly place?: Qualifiers | undefined;
}

/** Stands for a value that an `update` has already worked out. */
export interface Held extends Typed {
  readonly kind: 'held';
}

export interface Binary extends Typed {
  readonly kind: 'binary';
  readonly operator: Operator;
  readonly left: Expression;
  readonly right: Expression;
  /** A subnormal `float` result becomes a zero of its sign. */
  readonly flushes?: boolean;
}

/** With more than one lane, the callee runs once for each component. */
export interface Call extends Typed {
  readonly kind: 'call';
  readonly callee: FunctionSymbol;
  readonly args: readonly Expression[];
  readonly lanes: number;
}

export interface Print extends Typed {
  readonly kind: 'print';
  readonly format: PrintFormat;
  readonly args: readonly Expression[];
}

/** Names an object or a part of one. Used as a value, it is read. */
export type Designation = Typed &
  (
    | { readonly kind: 'variable'; readonly symbol: VariableSymbol }
    /** A compound literal, whose symbol is initialised here. */
    | { readonly kind: 'literal'; readonly symbol: VariableSymbol }
    | { readonly kind: 'dereference'; readonly pointer: Expression }
    | { readonly kind: 'member'; readonly base: Expression; readonly offset: number; readonly unaligned: boolean }
    /** Of an array or a vector. The index is a `long`. */
    | { readonly kind: 'element'; readonly base: Expression; readonly index: Expression }
    /** An index may be 3 in a vector of three, where it names nothing. */
    | { readonly kind: 'swizzle'; readonly base: Expression; readonly indices: readonly number[] }
  );

export type Intrinsic = Typed &
  (
    | { readonly kind: 'rangeQuery'; readonly query: RangeQuery; readonly dimension: Expression }
    | { readonly kind: 'dimensions' }
    | { readonly kind: 'barrier' | 'fence'; readonly flags: Expression }
    | { readonly kind: 'imageQuery'; readonly query: ImageQuery['query'] | 'data'; readonly image: Expression }
    | { readonly kind: 'atomic'; readonly operator: AtomicOperator; readonly args: readonly Expression[] }
  );

export type Expression =
  | Designation
  | Intrinsic
  | Held
  | Binary
  | Call
  | Print
  | (Typed &
      (
        | { readonly kind: 'constant'; readonly value: number | bigint }
        | { readonly kind: 'address' | 'byteOffset' | 'not'; readonly operand: Expression }
        /** `convert` also repeats a scalar across a vector, and discards a value as `void`. */
        | { readonly kind: 'convert' | 'reinterpret'; readonly operand: Expression }
        | { readonly kind: 'unary'; readonly operator: Operator; readonly operand: Expression }
        | { readonly kind: 'vector' | 'comma' | 'and' | 'or'; readonly operands: readonly Expression[] }
        /** Gives 1 for true in a scalar and -1 in a vector. `swapped` exchanges the operands once they are evaluated. */
        | {
            readonly kind: 'compare';
            readonly operator: Operator;
            readonly swapped: boolean;
            readonly left: Expression;
            readonly right: Expression;
          }
        | {
            readonly kind: 'advance';
            readonly pointer: Expression;
            readonly index: Expression;
            readonly stride: number;
          }
        | { readonly kind: 'assign'; readonly target: Expression; readonly value: Expression }
        /** `+=`, `++` and their kin. `value` is made from `current`, the target's value, and `held`, the operand's. */
        | {
            readonly kind: 'update';
            readonly target: Expression;
            readonly operand: Expression;
            readonly current: Held;
            readonly held: Held;
            readonly value: Expression;
            readonly givesOld: boolean;
          }
        /** A vector condition chooses each component by its top bit. */
        | {
            readonly kind: 'conditional';
            readonly condition: Expression;
            readonly whenTrue: Expression;
            readonly whenFalse: Expression;
          }
        | { readonly kind: 'statements'; readonly body: Block; readonly result: Expression | undefined }
      ));

/** It holds the sites from `from` to `to`, both included. */
export interface Block {
  readonly kind: 'block';
  readonly statements: readonly Statement[];
  readonly from: number;
  readonly to: number;
}

export interface If {
  readonly kind: 'if';
  readonly arms: readonly { readonly condition: Expression; readonly body: Block }[];
  readonly otherwise: Block | undefined;
}

export interface Loop {
  readonly kind: 'loop';
  readonly testFirst: boolean;
  readonly condition: Expression | undefined;
  readonly step: Expression | undefined;
  readonly body: Block;
}

export interface Switch {
  readonly kind: 'switch';
  readonly site: number;
  readonly selector: Expression;
  /** `default` has no value. */
  readonly cases: ReadonlyMap<Label, bigint | undefined>;
  readonly body: Block;
}

export type Statement =
  | Block
  | If
  | Loop
  | Switch
  | { readonly kind: 'declare'; readonly symbol: VariableSymbol }
  | { readonly kind: 'evaluate'; readonly expression: Expression }
  | { readonly kind: 'return'; readonly value: Expression | undefined }
  | { readonly kind: 'label'; readonly label: Label }
  | { readonly kind: 'goto'; readonly label: Label }
  | { readonly kind: 'break' | 'continue' };

export interface CheckedUnit {
  readonly functions: readonly FunctionSymbol[];
  readonly kernels: ReadonlyMap<FunctionSymbol, KernelSignature>;
  /** Those with external linkage. */
  readonly variables: readonly VariableSymbol[];
  readonly usedVariables: ReadonlyMap<VariableSymbol, Token>;
  readonly formats: readonly PrintFormat[];
}
