// The built-in functions, parsed and checked one overload at a time as programs need them.
import { checkFunctionBody, createContext } from '../check/checker.js';
import type { Binding, BuiltIns, Context } from '../check/context.js';
import { checkDeclaration, checkFunctionHead } from '../check/declarations.js';
import { checkSpecifiers } from '../check/declared-types.js';
import type { FunctionDefinition, FunctionSymbol } from '../check/tree.js';
import { elementOf, isNumeric, lengthOf, spellType, type Type } from '../check/types.js';
import { attempt, Reporter } from '../diagnostics.js';
import { DEFAULT_OPTIONS } from '../options.js';
import { parse } from '../parse/parser.js';
import type * as Syntax from '../parse/syntax.js';
import { tokenize } from '../preprocess/lexer.js';
import { Source } from '../preprocess/source.js';
import { respell, type Token } from '../preprocess/token.js';
import type { Target } from '../target.js';
import { type Entry, libraryTarget } from './entries.js';
import { WITH_DOUBLE, WITHOUT_DOUBLE } from './library.generated.js';

type Substitution = Readonly<Record<string, string>>;

interface OpenEntry extends Entry {
  /** By the tokens that its variables stand for. */
  readonly instances: Map<string, FunctionSymbol>;
}

const libraries = new Map<boolean, Library>();

/** What has been checked is kept for later builds. */
export function builtInsFor({ features }: Target): Library {
  const double = features.has('fp64');
  if (!libraries.has(double)) libraries.set(double, new Library(double));
  return libraries.get(double)!;
}

export class Library implements BuiltIns {
  readonly #double: boolean;
  readonly #entries = new Map<string, readonly OpenEntry[]>();
  readonly #bindings = new Map<string, Binding>();

  constructor(double: boolean) {
    this.#double = double;
  }

  has(name: string): boolean {
    return this.#find(name)[0]?.kind === 'function';
  }

  *candidates(name: string, args: readonly Type[]): Iterable<readonly FunctionSymbol[]> {
    const hints = new Set(args.flatMap(hintsOf));
    yield this.#instances(name, (range) => {
      const hinted = range.filter((token) => hints.has(token));
      return hinted.length > 0 ? hinted : range;
    });
    yield this.#instances(name, (range) => range);
  }

  binding(name: string): Binding | undefined {
    const [entry] = this.#find(name);
    if (!entry || entry.kind === 'function') return undefined;
    if (!this.#bindings.has(name))
      this.#read(name, entry.head, {}, (context, syntax) => {
        checkDeclaration(context, syntax as Syntax.Declaration);
        for (const [declared, binding] of context.scope.names) this.#bindings.set(declared, binding);
      });
    return this.#bindings.get(name);
  }

  #find(name: string): readonly OpenEntry[] {
    const table = !this.#double && WITHOUT_DOUBLE.has(name) ? WITHOUT_DOUBLE : WITH_DOUBLE;
    if (table.has(name) && !this.#entries.has(name)) {
      const entries: Entry[] = JSON.parse(table.get(name)!);
      this.#entries.set(
        name,
        entries.map((entry) => ({ ...entry, instances: new Map() })),
      );
    }
    return this.#entries.get(name) ?? [];
  }

  #instances(name: string, narrow: (range: readonly string[]) => readonly string[]): FunctionSymbol[] {
    return this.#find(name).flatMap((entry) => {
      let substitutions: Substitution[] = [{}];
      for (const [variable, range] of Object.entries(entry.generics))
        substitutions = substitutions.flatMap((rest) => narrow(range).map((token) => ({ ...rest, [variable]: token })));
      return substitutions.map((substitution) => {
        const key = Object.values(substitution).join();
        if (!entry.instances.has(key)) entry.instances.set(key, this.#instantiate(name, entry, substitution));
        return entry.instances.get(key)!;
      });
    });
  }

  #instantiate(name: string, { head: text, body }: Entry, substitution: Substitution): FunctionSymbol {
    const read = <Result>(source: string, use: (context: Context, syntax: Syntax.FunctionDefinition) => Result) =>
      this.#read(name, source, substitution, (context, syntax) => use(context, syntax as Syntax.FunctionDefinition));
    const head = read(`${text}{}`, (context, { specifiers, declarator }) =>
      checkFunctionHead(context, checkSpecifiers(context, specifiers), specifiers, declarator),
    );
    let definition: FunctionDefinition | undefined;
    head.symbol.definition = () => {
      definition ??= read(text + body, (context, syntax) => checkFunctionBody(context, head, syntax.body));
      return definition;
    };
    return head.symbol;
  }

  #read<Result>(
    name: string,
    text: string,
    substitution: Substitution,
    use: (context: Context, syntax: Syntax.ExternalDeclaration) => Result,
  ): Result {
    const substitute = (token: Token) => {
      const replacement = Object.hasOwn(substitution, token.text) ? substitution[token.text]! : undefined;
      return replacement ? respell(token, /^\d/.test(replacement) ? 'number' : 'name', replacement) : token;
    };
    const source = new Source(`<built-in ${[name, ...Object.values(substitution)].join(' ')}>`, text, { hidden: true });
    const reporter = new Reporter('hide');
    const kindOf = (word: string) => (word !== name && this.#find(word)[0]?.kind === 'typedef' ? 'type' : undefined);
    const { declarations, skipped } = parse(tokenize(source).map(substitute), { reporter, library: { kindOf } });
    reporter.finish();
    const target = libraryTarget(this.#double);
    const context = createContext({
      target,
      options: DEFAULT_OPTIONS,
      reporter,
      builtIns: this,
      inLibrary: true,
      skipped,
    });
    let result: Result | undefined;
    attempt(() => {
      result = use(context, declarations[0]!);
    });
    reporter.finish();
    return result as Result;
  }
}

/** The tokens that a `__generic` variable is likely to stand for, given one argument. */
function hintsOf(type: Type): string[] {
  if (type.kind === 'pointer') return [`__${type.qualifiers.space}`, ...hintsOf(type.target)];
  return isNumeric(type) ? [spellType(type), elementOf(type).name, `${lengthOf(type)}`] : [spellType(type)];
}
