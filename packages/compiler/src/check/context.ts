import type { AddressSpace, KernelSignature } from '@sdk/core/backend';
import type { Reporter } from '../diagnostics.js';
import { LIMITS } from '../limits.js';
import type { BuildOptions } from '../options.js';
import type * as Syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/token.js';
import type { PrintFormat } from '../printf/format.js';
import type { Target } from '../target.js';
import type { Block, Expression, FunctionSymbol, Label, VariableSymbol } from './tree.js';
import { type RecordType, type Scalar, sizeOf, type Type } from './types.js';

/** A type as a declaration gives it. */
export interface Declared {
  readonly type: Type;
  readonly space?: AddressSpace | undefined;
  readonly const?: boolean | undefined;
  readonly volatile?: boolean | undefined;
  /** From an `aligned` attribute. */
  readonly align?: number | undefined;
  /** The typedef that names the record at its base. */
  readonly alias?: string | undefined;
}

export type Binding =
  | VariableSymbol
  | { readonly kind: 'functions'; readonly overloads: FunctionSymbol[] }
  | { readonly kind: 'typedef'; readonly declared: Declared }
  | { readonly kind: 'enumerator'; readonly value: bigint; readonly type: Scalar }
  /** Its declaration had an error, so its uses report no more. */
  | { readonly kind: 'invalid' };

export interface Scope {
  readonly names: Map<string, Binding>;
  readonly tags: Map<string, RecordType | Scalar>;
}

export interface BuiltIns {
  has(name: string): boolean;
  /** Sets of overloads to choose from: first the likely ones for such arguments, then all. */
  candidates(name: string, args: readonly Type[]): Iterable<readonly FunctionSymbol[]>;
  /** A table, typedef or enumerator of the library's own. */
  binding(name: string): Binding | undefined;
}

export interface CheckSettings {
  readonly target: Target;
  readonly options: BuildOptions;
  readonly reporter: Reporter;
  readonly builtIns: BuiltIns;
  readonly inLibrary: boolean;
  /** Names whose declarations a syntax error may have hidden. */
  readonly skipped: ReadonlySet<string>;
}

/** The rules that close the checker's cycles, so that its files import one way. */
export interface Rules {
  /** An array stays an array, and an lvalue an lvalue. */
  expression(context: Context, syntax: Syntax.Expression): Expression;
  block(context: Context, syntax: Syntax.Compound): Block;
}

export interface OpenSwitch {
  readonly site: number;
  readonly type: Scalar;
  readonly cases: Map<Label, bigint | undefined>;
  readonly values: Set<bigint | undefined>;
}

/** The function whose body is being checked. */
export interface OpenFunction {
  readonly symbol: FunctionSymbol;
  readonly callees: Map<FunctionSymbol, [Token, ...Token[]]>;
  readonly localVariables: VariableSymbol[];
  readonly sites: (Label | undefined)[];
  readonly labels: Map<string, Label & { readonly at: Token }>;
  /** The loops, switches and statement expressions around the statement at hand, innermost last. */
  readonly enclosing: (OpenSwitch | 'loop' | 'expression')[];
  privateMemory: number;
  returns: boolean;
}

export class Context {
  readonly settings: CheckSettings;
  readonly reporter: Reporter;
  readonly scopes: Scope[] = [{ names: new Map(), tags: new Map() }];
  readonly functions: FunctionSymbol[] = [];
  readonly kernels = new Map<FunctionSymbol, KernelSignature>();
  readonly variables: VariableSymbol[] = [];
  readonly usedVariables = new Map<VariableSymbol, Token>();
  readonly formats: PrintFormat[] = [];
  function: OpenFunction | undefined;
  readonly #rules: Rules;

  constructor(settings: CheckSettings, rules: Rules) {
    this.settings = settings;
    this.reporter = settings.reporter;
    this.#rules = rules;
  }

  get scope(): Scope {
    return this.scopes.at(-1)!;
  }

  expression(syntax: Syntax.Expression): Expression {
    return this.#rules.expression(this, syntax);
  }

  block(syntax: Syntax.Compound): Block {
    return this.#rules.block(this, syntax);
  }

  fail(at: Token, message: string): never {
    this.reporter.abandon(at, message);
  }

  scoped<Result>(work: () => Result): Result {
    this.scopes.push({ names: new Map(), tags: new Map() });
    try {
      return work();
    } finally {
      this.scopes.pop();
    }
  }

  find(name: string): Binding | undefined {
    for (let level = this.scopes.length - 1; level >= 0; level--) {
      const binding = this.scopes[level]!.names.get(name);
      if (binding) return binding;
    }
    return this.settings.inLibrary ? this.settings.builtIns.binding(name) : undefined;
  }

  declare(name: Token, binding: Binding): void {
    const earlier = this.scope.names.get(name.text);
    if (earlier && earlier.kind !== 'invalid')
      this.reporter.error(name, `'${name.text}' is already declared in this scope`);
    this.scope.names.set(name.text, binding);
  }

  reservePrivate(at: Token, type: Type): void {
    if (!this.function || (type.kind !== 'array' && type.kind !== 'record')) return;
    const total = this.function.privateMemory + sizeOf(type);
    if (total > LIMITS.privateMemory)
      this.fail(
        at,
        `'${this.function.symbol.name}' needs ${total} bytes of private memory, over the limit of ` +
          `${LIMITS.privateMemory}; keep large data in a __global buffer`,
      );
    this.function.privateMemory = total;
  }
}
