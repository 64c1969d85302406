import { attempt, type Reporter } from '../diagnostics.js';
import { LIMITS } from '../limits.js';
import { siteOf, type Token } from '../preprocess/token.js';
import { BUILT_IN_TYPEDEFS, KEYWORDS } from './keywords.js';
import type { Compound, Expression } from './syntax.js';

/** All that the grammar needs to know of a name. */
export type NameKind = 'value' | 'type' | 'vector';

/** The rules that close the grammar's cycles, so that its files import one way. */
export interface Grammar {
  assignment(cursor: Cursor): Expression;
  compound(cursor: Cursor): Compound;
}

export interface ParseSettings {
  readonly reporter: Reporter;
  /** Given for the built-in library, whose names need no declaration and whose extra syntax is then accepted. */
  readonly library?: { kindOf(name: string): NameKind | undefined };
}

/** A place in the tokens, and the names in scope there. */
export class Cursor {
  readonly reporter: Reporter;
  readonly library: ParseSettings['library'];
  readonly grammar: Grammar;
  /** Names in text that was passed over after an error. They may have been declared there. */
  readonly skipped = new Set<string>();
  token: Token;
  readonly #tokens: readonly Token[];
  readonly #scopes = [new Map<string, NameKind>()];
  #index = 0;
  #depth = 0;

  constructor(tokens: readonly Token[], grammar: Grammar, { reporter, library }: ParseSettings) {
    this.#tokens = tokens;
    this.token = tokens[0]!;
    this.grammar = grammar;
    this.reporter = reporter;
    this.library = library;
  }

  peek(ahead = 1): Token {
    return this.#tokens[this.#index + ahead] ?? this.#tokens.at(-1)!;
  }

  advance(): Token {
    const { token } = this;
    if (token.kind !== 'end') this.token = this.#tokens[++this.#index]!;
    return token;
  }

  is(text: string): boolean {
    return this.token.text === text;
  }

  accept(text: string): boolean {
    if (this.token.text !== text) return false;
    this.advance();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail(`'${text}'`);
  }

  /** A `;` that is missing at the end of a line is reported there, and parsing goes on as if it were present. */
  expectSemicolon(): void {
    if (this.accept(';')) return;
    if (this.token.gap !== 'line' && !this.is('}')) this.fail("';'");
    const last = this.peek(-1);
    const after = last.expansion ? siteOf(last) : { ...last, offset: last.offset + last.text.length };
    this.reporter.error(after, `expected ';' after '${last.text}'`);
  }

  atName(): boolean {
    return this.token.kind === 'name' && !KEYWORDS.has(this.token.text);
  }

  name(): Token {
    return this.atName() ? this.advance() : this.fail('a name');
  }

  fail(due: string): never {
    const { kind, text } = this.token;
    if (kind === 'other' && `"'`.includes(text)) this.reporter.abandon(this.token, `missing closing ${text}`);
    this.reporter.abandon(
      this.token,
      `expected ${due}, but found ${kind === 'end' ? 'the end of the file' : `'${text}'`}`,
    );
  }

  /** Goes `levels` deeper into the tree, or back out if negative. */
  descend(levels = 1): void {
    this.#depth += levels;
    if (this.#depth > LIMITS.nesting)
      this.reporter.fatal(this.token, `code is nested more than ${LIMITS.nesting} deep`);
  }

  kindOf(name: string): NameKind {
    for (let level = this.#scopes.length - 1; level >= 0; level--) {
      const kind = this.#scopes[level]!.get(name);
      if (kind) return kind;
    }
    return BUILT_IN_TYPEDEFS.get(name) ?? this.library?.kindOf(name) ?? 'value';
  }

  declare(name: Token | undefined, kind: NameKind): void {
    if (name) this.#scopes.at(-1)!.set(name.text, kind);
  }

  openScope(): void {
    this.#scopes.push(new Map());
  }

  closeScope(): void {
    this.#scopes.pop();
  }

  /** Runs a rule. After an error, moves past the `;` or `}` that ends the construct, or to the `}` that encloses it. */
  recover(rule: () => void): void {
    const start = this.#index;
    const depth = this.#depth;
    const scopes = this.#scopes.length;
    if (attempt(rule)) return;
    this.#depth = depth;
    this.#scopes.length = scopes;
    const failed = this.#index;
    this.#index = start;
    this.token = this.#tokens[start]!;
    const loop = this.is('for');
    let braces = 0;
    let brackets = 0;
    while (this.token.kind !== 'end' && !(this.is('}') && braces === 0 && this.#index > start)) {
      const { kind, text } = this.advance();
      if (kind === 'name') this.skipped.add(text);
      braces += text === '{' ? 1 : text === '}' ? -1 : 0;
      brackets += text === '(' ? 1 : text === ')' ? -1 : 0;
      const ends = text === '}' || (text === ';' && !(loop && brackets > 0));
      if (ends && braces <= 0 && this.#index > failed && !this.is('else')) return;
    }
  }
}
