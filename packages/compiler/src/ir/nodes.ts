// The IR: trees of `if`, `loop`, `block` and `break` over scalar values.
//
// - A vector is its components, and a pointer is an `i32` root and an `i64` byte offset. Aggregates lie in memory.
// - `char` and `short` are `i32` values, kept sign- or zero-extended as their C type asks.
// - A value is defined once and is visible to the later statements of its body, nested bodies included. It leaves a
//   body only through `yields` or a `break`.
// - Lowering keeps mutable state in variables. The `simplify` pass turns them into results and loop parameters.
// - `break` is the last statement of its body. Nothing is recursive.
import type { AddressSpace, KernelSignature } from '@sdk/core/backend';
import type { Operator, ValueType } from './operators.js';

/** Where the user wrote something. Code of the built-in library has none, and takes its caller's when inlined. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** Only in a kernel that was lowered with notes. */
  readonly sourceLine?: string;
}

/** One piece of memory with its own bounds: what a pointer's root names. */
export type MemoryObject = { readonly name: string; readonly space: AddressSpace } & (
  | VariableStorage
  /** The buffer, `__local` argument or image behind kernel parameter `index`. */
  | { readonly kind: 'parameter'; readonly index: number; readonly elementSize: number }
  /** The launch's by-value arguments, laid out by `layOutValues`. Its space is `constant`. */
  | { readonly kind: 'arguments'; readonly size: number }
  /** Where `printf` appends its records. Its space is `global`, and it starts each launch as zeros. */
  | { readonly kind: 'print'; readonly size: number }
);

interface VariableStorage {
  readonly kind: 'variable';
  readonly size: number;
  readonly align: number;
  /** The size of the innermost array element, for messages that give an index. */
  readonly elementSize: number;
  /** The contents of a `constant` variable. */
  readonly initial?: Uint8Array;
  /** Packed pointers within `initial`, which only a backend can number. */
  readonly pointers?: readonly { readonly at: number; readonly object: MemoryObject; readonly offset: number }[];
}

/** `i32` holds a signed number and `i64` a signed bigint. A float holds its bits likewise, which keeps NaNs whole. */
export interface Constant {
  readonly kind: 'constant';
  readonly type: ValueType;
  readonly bits: number | bigint;
}

/** The root of pointers into `object`. It is 0 where a null pointer was passed for a parameter. */
export interface Root {
  readonly kind: 'root';
  readonly type: 'i32';
  readonly object: MemoryObject;
}

/** The least and greatest that an integer can be, read as signed. Both are exact as numbers. */
export type Range = readonly [low: number, high: number];

/** A parameter of a function or loop, or one result of a statement. */
export interface Definition {
  readonly kind: 'definition';
  readonly type: ValueType;
  readonly name?: string;
  readonly range?: Range | undefined;
}

export interface Operation {
  readonly kind: 'operation';
  readonly type: ValueType;
  readonly operator: Operator;
  readonly operands: readonly Value[];
  readonly range?: Range | undefined;
}

export type RangeQuery = 'globalId' | 'localId' | 'groupId' | 'globalSize' | 'localSize' | 'groupCount' | 'offset';

/** A fact about the work-item or its launch. `sampler` gives the `CLK_` bits of the kernel parameter at `index`. */
export interface Query {
  readonly kind: 'query';
  /** Lowering gives range queries `i64` and the others `i32`. A backend may narrow those that it knows to fit. */
  readonly type: 'i32' | 'i64';
  readonly query: RangeQuery | 'dimensions' | 'sampler';
  /** The dimension, from 0 to 2. */
  readonly index: number;
  readonly range?: Range | undefined;
}

/** An image is the root of its tightly packed pixels. Extents are those of `ImageDescription`. */
export interface ImageQuery {
  readonly kind: 'imageQuery';
  readonly type: 'i32';
  readonly image: Value;
  readonly query: 'extent0' | 'extent1' | 'extent2' | 'channelOrder' | 'channelType';
}

/** Mutable state of one function. It is zero until set. */
export interface Variable {
  readonly type: ValueType;
  readonly name: string;
}

export interface Get {
  readonly kind: 'get';
  readonly type: ValueType;
  readonly variable: Variable;
}

export interface Assign {
  readonly kind: 'set';
  readonly variable: Variable;
  readonly value: Value;
  readonly at: Position | undefined;
}

/** What lies in memory. The 8- and 16-bit kinds load as `i32`, extended by their sign, and store its low bits. */
export type Element = 'i8' | 'u8' | 'i16' | 'u16' | 'i32' | 'i64' | 'f32' | 'f64';

interface Access {
  readonly space: AddressSpace;
  readonly root: Value;
  /** In bytes, as an `i64`. A backend that has proved it in bounds may make it an `i32`, read as unsigned. */
  readonly offset: Value;
  readonly element: Element;
  /** The source said `volatile`, so the access is never merged, moved or dropped. */
  readonly volatile: boolean;
  /** The offset may not be a multiple of the element's size, as in a packed struct. */
  readonly unaligned: boolean;
  /** Of the type that the source reads or writes as a whole. */
  readonly declared?: { readonly align: number; readonly unsigned: boolean };
  /** It copies an aggregate as plain words, padding and all. */
  readonly raw?: boolean;
  readonly at: Position | undefined;
}

/** Reads up to 16 consecutive elements, one for each result. */
export interface Load extends Access {
  readonly kind: 'load';
  readonly results: readonly Definition[];
}

/** Writes up to 16 consecutive elements. */
export interface Store extends Access {
  readonly kind: 'store';
  readonly values: readonly Value[];
}

export type AtomicOperator =
  | 'add'
  | 'subtract'
  | 'and'
  | 'or'
  | 'xor'
  | 'minSigned'
  | 'minUnsigned'
  | 'maxSigned'
  | 'maxUnsigned'
  | 'exchange'
  | 'compareExchange';

/** On an `i32` or `i64`. Its one result is the old value. `compareExchange` takes the expected value, then the new. */
export interface Atomic extends Access {
  readonly kind: 'atomic';
  readonly operator: AtomicOperator;
  readonly values: readonly Value[];
  readonly results: readonly Definition[];
}

/** Both order all memory. A `barrier` also waits for the whole work-group. */
export interface Synchronization {
  readonly kind: 'barrier' | 'fence';
  /** The `CLK_` bits of the memory that the source asks it to order, if they are constant. */
  readonly flags?: number | undefined;
  readonly at: Position | undefined;
}

export interface Call {
  readonly kind: 'call';
  readonly callee: Procedure;
  readonly values: readonly Value[];
  readonly results: readonly Definition[];
  readonly at: Position | undefined;
  readonly note?: Note;
}

/** What a call stands for in a kernel that was lowered with notes. A tool replaces these before any shared pass. */
export type Note =
  /** The variable now holds the call's values. */
  | { readonly kind: 'value'; readonly name: string; readonly shown: 'signed' | 'unsigned' | 'pointer' }
  /** A declaration with no initialiser. The call gives the variable's values, or takes its root if it lies in memory. */
  | { readonly kind: 'unset'; readonly name: string }
  /** The call's value indexes an array inside a larger object, whose element is then read or written. */
  | { readonly kind: 'subscript'; readonly length: number };

export interface Body {
  readonly statements: readonly Statement[];
  /** What it hands on when control runs off its end. Empty if control never does. */
  readonly yields: readonly Value[];
}

/** Names a block or loop for `break`. Its identity is all that counts. */
export interface Label {
  readonly name: string;
}

/** Its results come from the body's `yields` or from a `break`. */
export interface Block {
  readonly kind: 'block';
  readonly label: Label;
  readonly body: Body;
  readonly results: readonly Definition[];
}

/** Repeats until a `break`, which gives the results. The body's `yields` are the next round's parameters. */
export interface Loop {
  readonly kind: 'loop';
  readonly label: Label;
  readonly parameters: readonly Definition[];
  readonly initial: readonly Value[];
  readonly body: Body;
  readonly results: readonly Definition[];
}

/** Its results come from the `yields` of the arm that ran. */
export interface If {
  readonly kind: 'if';
  readonly condition: Value;
  readonly whenTrue: Body;
  readonly whenFalse: Body;
  readonly results: readonly Definition[];
  readonly at: Position | undefined;
}

/** Leaves an enclosing block or loop. `continue`, `return`, `switch` and `goto` all lower to it. */
export interface Break {
  readonly kind: 'break';
  readonly label: Label;
  readonly values: readonly Value[];
}

/** A statement that is its own value, and has no effect. */
export type Instruction = Operation | Query | ImageQuery | Get;
export type Value = Constant | Root | Definition | Instruction;
export type MemoryAccess = Load | Store | Atomic;
export type Construct = Block | Loop | If;
export type Statement = Instruction | Assign | MemoryAccess | Synchronization | Call | Construct | Break;

/** A function. It returns its body's `yields`. */
export interface Procedure {
  readonly name: string;
  readonly parameters: readonly Definition[];
  readonly returns: readonly ValueType[];
  /** Its `private` variables that lie in memory. */
  readonly objects: readonly MemoryObject[];
  readonly body: Body;
  /** Marked `noinline`: a rare path that a backend may keep out of line. */
  readonly cold: boolean;
  /** It has no body, and has effects: the backend's host provides it. Its calls are never merged, moved or dropped. */
  readonly external?: boolean;
  /** One of the target's `natives`. It stays a call, which the backend replaces. */
  readonly native?: boolean;
}

/** The body takes no parameters: it loads by-value arguments from the `arguments` object. */
export interface Kernel {
  readonly signature: KernelSignature;
  readonly body: Body;
}
