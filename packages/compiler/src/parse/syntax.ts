// The syntax tree. `at` is the token that names a node or that an error should point to: for an operator, itself.
import type { Token } from '../preprocess/token.js';

export interface Link {
  readonly at: Token;
  readonly operand: Expression;
}

export type Expression = { readonly at: Token } & (
  | { readonly kind: 'name' | 'number' | 'character' }
  | { readonly kind: 'string'; readonly parts: readonly Token[] }
  | { readonly kind: 'prefix' | 'postfix'; readonly operand: Expression }
  /** Operators applied from the left. A list, so that a long sum makes no deep tree. */
  | { readonly kind: 'chain'; readonly first: Expression; readonly links: readonly Link[] }
  | { readonly kind: 'comma'; readonly operands: readonly Expression[]; readonly bracketed?: true }
  | { readonly kind: 'assignment'; readonly target: Expression; readonly value: Expression }
  | {
      readonly kind: 'conditional';
      readonly condition: Expression;
      readonly whenTrue: Expression;
      readonly whenFalse: Expression;
    }
  | { readonly kind: 'call'; readonly args: readonly Expression[] }
  | { readonly kind: 'subscript'; readonly base: Expression; readonly index: Expression }
  | { readonly kind: 'member'; readonly base: Expression; readonly throughPointer: boolean }
  /** With a vector type and a `comma` operand, a cast is a vector literal. */
  | { readonly kind: 'cast' | 'reinterpret' | 'convert'; readonly type: TypeName; readonly operand: Expression }
  | { readonly kind: 'compoundLiteral'; readonly type: TypeName; readonly initializer: InitializerList }
  /** `sizeof`, `vec_step` or `__alignof__`. */
  | { readonly kind: 'measure'; readonly operand: Expression | TypeName }
  /** GNU's `({ ... })`. */
  | { readonly kind: 'statements'; readonly body: Compound }
);

export interface Attribute {
  readonly at: Token;
  /** Without the underscores that may surround it. */
  readonly name: string;
  readonly args: readonly Expression[];
}

export type BaseType = { readonly at: Token } & (
  | { readonly kind: 'keywords'; readonly words: readonly string[] }
  | { readonly kind: 'typedef' }
  | {
      readonly kind: 'struct' | 'union';
      readonly tag: Token | undefined;
      readonly members: readonly Declaration[] | undefined;
      readonly attributes: readonly Attribute[];
    }
  | {
      readonly kind: 'enum';
      readonly tag: Token | undefined;
      readonly enumerators: readonly { readonly name: Token; readonly value: Expression | undefined }[] | undefined;
      readonly attributes: readonly Attribute[];
    }
  | { readonly kind: 'typeof'; readonly operand: Expression | TypeName }
  /** The library's `__vector`, `__signed_of` and `__unsigned_of`. */
  | { readonly kind: 'computed'; readonly operand: TypeName; readonly length: Expression | undefined }
);

export interface Specifiers {
  readonly base: BaseType;
  /** Qualifiers, storage classes and function specifiers, each in its plainest spelling: `global`, not `__global`. */
  readonly words: ReadonlySet<string>;
  readonly attributes: readonly Attribute[];
}

export type Derivation = { readonly at: Token } & (
  | { readonly kind: 'pointer'; readonly words: ReadonlySet<string> }
  | { readonly kind: 'array'; readonly length: Expression | undefined }
  | { readonly kind: 'function'; readonly parameters: readonly TypeName[]; readonly variadic: boolean }
);

export interface Declarator {
  readonly at: Token;
  readonly name: Token | undefined;
  /** In the order that they apply to the base type: `int *a[3]` has the pointer, then the array. */
  readonly derivations: readonly Derivation[];
  readonly attributes: readonly Attribute[];
}

/** A type name, or a parameter, which may have a name. */
export interface TypeName {
  readonly kind: 'typeName';
  readonly specifiers: Specifiers;
  readonly declarator: Declarator;
}

export type Designator =
  | { readonly kind: 'field'; readonly at: Token }
  | { readonly kind: 'index'; readonly at: Token; readonly index: Expression };

export interface InitializerList {
  readonly kind: 'list';
  readonly at: Token;
  readonly items: readonly { readonly designators: readonly Designator[]; readonly value: Initializer }[];
}

export type Initializer = Expression | InitializerList;

export interface Declaration {
  readonly kind: 'declaration';
  readonly at: Token;
  readonly specifiers: Specifiers;
  readonly declarators: readonly { readonly declarator: Declarator; readonly initializer: Initializer | undefined }[];
}

export interface FunctionDefinition {
  readonly kind: 'function';
  readonly specifiers: Specifiers;
  readonly declarator: Declarator;
  readonly body: Compound;
}

export interface StaticAssertion {
  readonly kind: 'assertion';
  readonly at: Token;
  readonly condition: Expression;
  readonly message: string;
}

export type ExternalDeclaration = Declaration | FunctionDefinition | StaticAssertion;

/** Labels are items of the list, before what they label. The body of each `if`, loop and `switch` is a compound. */
export interface Compound {
  readonly kind: 'compound';
  readonly at: Token;
  readonly items: readonly Statement[];
}

export type Statement =
  | Compound
  | Declaration
  | StaticAssertion
  | ({ readonly at: Token } & (
      | { readonly kind: 'expression'; readonly expression: Expression }
      /** With its `else if`s as further arms. */
      | {
          readonly kind: 'if';
          readonly arms: readonly { readonly condition: Expression; readonly body: Compound }[];
          readonly otherwise: Compound | undefined;
        }
      | {
          readonly kind: 'loop';
          readonly testFirst: boolean;
          readonly condition: Expression | undefined;
          readonly step: Expression | undefined;
          readonly body: Compound;
        }
      | { readonly kind: 'switch'; readonly selector: Expression; readonly body: Compound }
      /** `default` has no value. */
      | { readonly kind: 'case' | 'return'; readonly value: Expression | undefined }
      | { readonly kind: 'label' | 'goto' | 'break' | 'continue' }
      /** The library's `__each`, whose counter is `at`. */
      | { readonly kind: 'each'; readonly count: Expression; readonly body: Compound }
    ));
