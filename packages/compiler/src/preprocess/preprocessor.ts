import type { SourceUnit } from '@sdk/core/backend';
import { attempt, type Reporter } from '../diagnostics.js';
import { LIMITS } from '../limits.js';
import type { BuildOptions } from '../options.js';
import { extensionsOf, type ReadFile, type Target } from '../target.js';
import { evaluateCondition } from './condition.js';
import { Expander, type MacroEnvironment } from './expander.js';
import { Includes } from './includes.js';
import { tokenize } from './lexer.js';
import { type Macro, readMacro, sameMacro } from './macro.js';
import { predefinedMacros } from './predefined.js';
import { Source } from './source.js';
import { respell, siteOf, spell, type Token } from './token.js';

export interface Settings {
  readonly target: Target;
  readonly options: BuildOptions;
  readonly reporter: Reporter;
}

export interface Preprocessed {
  /** The last is of kind `end`. */
  readonly tokens: Token[];
  readonly files: ReadonlyMap<string, string>;
  /** Whether a product and a sum may be rounded as one. */
  readonly contracts: boolean;
}

export function preprocess(unit: SourceUnit, readFile: ReadFile, settings: Settings): Preprocessed {
  return new Preprocessor(unit, readFile, settings).run();
}

interface OpenFile {
  readonly source: Source;
  readonly tokens: readonly Token[];
  next: number;
  readonly conditionals: { readonly at: Token; taken: boolean; sawElse: boolean }[];
}

const DYNAMIC = new Set(['__LINE__', '__FILE__', '__COUNTER__', '__DATE__', '__TIME__']);
const unquote = (token: Token) => token.text.slice(1, -1).replace(/\\(["\\])/g, '$1');

class Preprocessor implements MacroEnvironment {
  readonly reporter: Reporter;
  readonly #unit: SourceUnit;
  readonly #target: Target;
  readonly #includes: Includes;
  /** A predefined macro stays text until it is used. */
  readonly #macros: Map<string, Macro | string>;
  readonly #open: OpenFile[] = [];
  readonly #onlyOnce = new Set<string>();
  readonly #seen = new Set<string>();
  /** The alignment of `#pragma pack`, or 0. It reaches the parser as an attribute of each struct and union. */
  #pack = 0;
  readonly #pushedPacks: number[] = [];
  #contracts = true;
  #spent = 0;
  #counter = 0;

  constructor(unit: SourceUnit, readFile: ReadFile, { target, options, reporter }: Settings) {
    this.reporter = reporter;
    this.#unit = unit;
    this.#target = target;
    this.#includes = new Includes(unit, readFile);
    this.#macros = predefinedMacros(target, options);
  }

  run(): Preprocessed {
    for (const [name, value] of this.#unit.defines) {
      const line = tokenize(new Source('<command line>', `#define ${name} ${value}`));
      attempt(() => this.#define(line[1]!, line.slice(2, -1)));
    }
    const end = this.#enter(new Source(this.#unit.name, this.#unit.text)).at(-1)!;
    const expander = new Expander(this, () => this.#nextOfFile());
    const tokens: Token[] = [];
    for (let token = expander.next(); token; token = expander.next()) {
      if (token.text === '_Pragma') this.#pragmaOperator(token, expander);
      else tokens.push(token);
      if (this.#pack && (token.text === 'struct' || token.text === 'union')) {
        const attribute = tokenize(new Source('<pragma>', `__attribute__((pack(${this.#pack})))`)).slice(0, -1);
        tokens.push(...attribute.map(({ kind, text }) => respell(token, kind, text)));
      }
    }
    tokens.push(end);
    return { tokens, files: this.#includes.files, contracts: this.#contracts };
  }

  find(name: string): Macro | undefined {
    const found = this.#macros.get(name);
    if (typeof found !== 'string') return found;
    const [first, ...rest] = tokenize(new Source('<built-in>', name + found, { hidden: true }));
    const macro = readMacro(first!, rest.slice(0, -1), this.reporter);
    this.#macros.set(name, macro);
    return macro;
  }

  dynamic(name: Token): Token | undefined {
    if (!DYNAMIC.has(name.text)) return undefined;
    if (name.text === '__COUNTER__') return respell(name, 'number', `${this.#counter++}`);
    const { source, offset } = siteOf(name);
    const { file, line } = source.position(offset);
    if (name.text === '__LINE__') return respell(name, 'number', `${line}`);
    // A fixed time keeps builds repeatable, and so cacheable.
    const text = { __DATE__: 'Jan  1 1970', __TIME__: '00:00:00' }[name.text] ?? file;
    return respell(name, 'string', JSON.stringify(text));
  }

  spend(at: Token, tokens: number): void {
    this.#spent += tokens;
    if (this.#spent > LIMITS.expandedTokens)
      this.reporter.fatal(siteOf(at), `macros and repeated includes make more than ${LIMITS.expandedTokens} tokens`);
  }

  #enter(source: Source): readonly Token[] {
    const tokens = tokenize(source);
    if (tokens.at(-2)?.text === '/*') this.reporter.fatal(tokens.at(-2)!, "this comment has no closing '*/'");
    this.#open.push({ source, tokens, next: 0, conditionals: [] });
    return tokens;
  }

  #nextOfFile(): Token | undefined {
    for (let file = this.#open.at(-1); file; file = this.#open.at(-1)) {
      const token = file.tokens[file.next++]!;
      if (token.kind === 'end') {
        for (const { at } of file.conditionals) this.reporter.error(at, `this #${at.text} has no #endif`);
        this.#open.pop();
      } else if (token.text === '#' && token.gap === 'line') attempt(() => this.#directive(file));
      else return token;
    }
    return undefined;
  }

  #directive(file: OpenFile): void {
    const line = restOfLine(file);
    const name = line.shift();
    if (!name) return;
    switch (name.text) {
      case 'define':
        this.#define(name, line);
        break;
      case 'undef':
        this.#macros.delete(this.#macroName(name, line[0]));
        break;
      case 'include':
        this.#include(file, name, line);
        break;
      case 'if':
      case 'ifdef':
      case 'ifndef':
      case 'elif':
      case 'else':
      case 'endif':
        this.#conditional(file, name, line);
        break;
      case 'error':
        this.reporter.error(name, `#error ${spell(line)}`);
        break;
      case 'warning':
        this.reporter.warn(name, `#warning ${spell(line)}`);
        break;
      case 'pragma':
        this.#pragma(name, line);
        break;
      default:
        if (name.text !== 'line' && name.kind !== 'number')
          this.reporter.abandon(name, `unknown preprocessor directive '#${name.text}'`);
        this.#renumber(file, name, name.kind === 'number' ? [name, ...line] : line);
    }
  }

  #macroName(directive: Token, name: Token | undefined): string {
    if (name?.kind !== 'name' || name.text === 'defined')
      this.reporter.abandon(name ?? directive, `expected a macro name after '${directive.text}'`);
    return name.text;
  }

  #define(directive: Token, line: readonly Token[]): void {
    const name = this.#macroName(directive, line[0]);
    const macro = readMacro(line[0]!, line.slice(1), this.reporter);
    const earlier = this.find(name);
    if (earlier && !sameMacro(earlier, macro)) this.reporter.warn(line[0]!, `macro '${name}' is redefined`);
    this.#macros.set(name, macro);
  }

  #conditional(file: OpenFile, name: Token, line: readonly Token[]): void {
    if (name.text.startsWith('if')) file.conditionals.push({ at: name, taken: false, sawElse: false });
    const group = file.conditionals.at(-1) ?? this.reporter.abandon(name, `#${name.text} has no #if`);
    if (name.text === 'endif') {
      file.conditionals.pop();
      return;
    }
    if (group.sawElse) this.reporter.error(name, `#${name.text} follows #else`);
    group.sawElse = name.text === 'else';
    if (!group.taken) {
      attempt(() => {
        group.taken = group.sawElse || this.#holds(name, line);
      });
      if (group.taken) return;
    }
    skipGroup(file);
  }

  #holds(directive: Token, line: readonly Token[]): boolean {
    const defined = (name: string) => this.#macros.has(name) || DYNAMIC.has(name);
    if (directive.text.endsWith('def'))
      return defined(this.#macroName(directive, line[0])) === (directive.text === 'ifdef');
    // All of the line is read before any error is raised, so that no macro is left active.
    const expander = Expander.over(this, line);
    const tokens: Token[] = [];
    for (let token = expander.next(); token; token = expander.next()) {
      if (token.text === 'defined') {
        let name = expander.nextUnexpanded();
        if (name?.text === '(') {
          name = expander.nextUnexpanded();
          if (expander.nextUnexpanded()?.text !== ')') name = undefined;
        }
        if (name?.kind !== 'name') this.reporter.error(token, "expected 'defined NAME' or 'defined(NAME)'");
        tokens.push(respell(token, 'number', name && defined(name.text) ? '1' : '0'));
      } else tokens.push(token);
    }
    return evaluateCondition(directive, tokens, this.reporter);
  }

  #include(file: OpenFile, directive: Token, line: readonly Token[]): void {
    const tokens = line[0]?.kind === 'name' ? Expander.over(this, line).rest() : line;
    const [, quoted, angled] = /^"([^"]+)"|^<([^>]+)>/.exec(spell(tokens)) ?? [];
    const at = siteOf(line[0] ?? directive);
    const name = quoted ?? angled ?? this.reporter.abandon(at, 'expected "FILE" or <FILE> after #include');
    const found = this.#includes.find(name, quoted ? file.source.name : undefined);
    if (!found) {
      const { includeDirs } = this.#unit;
      const hint = includeDirs.length > 0 ? `in ${includeDirs.join(', ')}` : 'and no include directory was given';
      this.reporter.fatal(at, `'${name}' was not found ${hint}`);
    }
    if (this.#onlyOnce.has(found.path)) return;
    if (this.#open.length >= LIMITS.includeDepth)
      this.reporter.fatal(at, `#include is nested more than ${LIMITS.includeDepth} deep: does '${name}' lack a guard?`);
    const { length } = this.#enter(new Source(found.path, found.text, { includedAt: at }));
    if (this.#seen.has(found.path)) this.spend(at, length + 32 + (found.text.length >> 6));
    this.#seen.add(found.path);
  }

  #renumber(file: OpenFile, directive: Token, line: readonly Token[]): void {
    const [number, name] = Expander.over(this, line).rest();
    if (!number || !/^\d{1,10}$/.test(number.text) || (name && name.kind !== 'string'))
      this.reporter.abandon(number ?? directive, 'expected #line NUMBER or #line NUMBER "FILE"');
    file.source.renumber(line.at(-1)!.offset, Number(number.text), name && unquote(name));
  }

  #pragmaOperator(at: Token, expander: Expander): void {
    const [opening, text, closing] = [expander.next(), expander.next(), expander.next()];
    if (opening?.text === '(' && text?.kind === 'string' && closing?.text === ')')
      this.#pragma(at, tokenize(new Source('<pragma>', unquote(text))));
    else this.reporter.error(at, 'expected _Pragma("TEXT")');
  }

  #setPack(line: readonly Token[]): void {
    const has = (word: string) => line.some(({ text }) => text === word);
    const number = line.find(({ kind }) => kind === 'number');
    if (has('push')) this.#pushedPacks.push(this.#pack);
    else this.#pack = (has('pop') && this.#pushedPacks.pop()) || 0;
    if (number) this.#pack = Number.parseInt(number.text, 10);
  }

  /** Other pragmas, such as `unroll`, are hints. */
  #pragma(at: Token, line: readonly Token[]): void {
    const [first, second, extension, , behaviour] = line.map((token) => token.text);
    if (first === 'once') this.#onlyOnce.add(siteOf(at).source.name);
    if (first === 'pack') this.#setPack(Expander.over(this, line).rest());
    if (first === 'OPENCL' && second === 'FP_CONTRACT' && extension === 'OFF') this.#contracts = false;
    const enabling = first === 'OPENCL' && second === 'EXTENSION' && behaviour === 'enable';
    if (enabling && extension !== 'all' && !extensionsOf(this.#target).includes(extension!))
      this.reporter.warn(at, `this device lacks the extension '${extension}'`);
  }
}

function restOfLine(file: OpenFile): Token[] {
  const start = file.next;
  while (file.tokens[file.next]!.gap !== 'line') file.next++;
  return file.tokens.slice(start, file.next);
}

/** Moves to the `#` of the next `#elif`, `#else` or `#endif` of the innermost conditional. */
function skipGroup(file: OpenFile): void {
  for (let depth = 0; file.tokens[file.next]!.kind !== 'end'; file.next++) {
    const token = file.tokens[file.next]!;
    if (token.gap !== 'line' || token.text !== '#') continue;
    const { text, gap } = file.tokens[file.next + 1]!;
    if (gap === 'line') continue;
    if (text === 'if' || text === 'ifdef' || text === 'ifndef') depth++;
    else if (depth === 0 && (text === 'elif' || text === 'else' || text === 'endif')) return;
    else if (text === 'endif') depth--;
  }
}
