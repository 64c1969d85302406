import { type Reporter, wrongCount } from '../diagnostics.js';
import { LIMITS } from '../limits.js';
import { tokenize } from './lexer.js';
import type { Macro } from './macro.js';
import { Source } from './source.js';
import { respell, siteOf, spell, type Token } from './token.js';

export interface MacroEnvironment {
  readonly reporter: Reporter;
  find(name: string): Macro | undefined;
  /** The value of a macro such as `__LINE__`, which differs from use to use. */
  dynamic(name: Token): Token | undefined;
  /** Counts work against `LIMITS.expandedTokens`. */
  spend(at: Token, tokens: number): void;
}

/** Expands the macros in a stream of tokens, by C99's rules. */
export class Expander {
  readonly #environment: MacroEnvironment;
  readonly #input: () => Token | undefined;
  readonly #depth: number;
  readonly #open: { readonly macro: Macro | undefined; readonly tokens: readonly Token[]; next: number }[] = [];

  constructor(environment: MacroEnvironment, input: () => Token | undefined, depth = 0) {
    this.#environment = environment;
    this.#input = input;
    this.#depth = depth;
  }

  static over(environment: MacroEnvironment, tokens: readonly Token[], depth = 0): Expander {
    let next = 0;
    return new Expander(environment, () => tokens[next++], depth);
  }

  next(): Token | undefined {
    for (;;) {
      const token = this.nextUnexpanded();
      if (token?.kind !== 'name' || token.inert) return token;
      const macro = this.#environment.find(token.text);
      if (!macro) return this.#environment.dynamic(token) ?? token;
      const args = macro.parameters ? this.#readArguments(token, macro) : [];
      if (!args) return token;
      const tokens = this.#substitute(token, macro, args);
      macro.active = true;
      this.#open.push({ macro, tokens, next: 0 });
    }
  }

  rest(): Token[] {
    const tokens: Token[] = [];
    for (let token = this.next(); token; token = this.next()) tokens.push(token);
    return tokens;
  }

  nextUnexpanded(): Token | undefined {
    let token: Token | undefined;
    while (!token && this.#open.length > 0) {
      const top = this.#open.at(-1)!;
      token = top.tokens[top.next++];
      if (token) break;
      if (top.macro) top.macro.active = false;
      this.#open.pop();
    }
    token ??= this.#input();
    return token?.kind === 'name' && this.#environment.find(token.text)?.active ? { ...token, inert: true } : token;
  }

  /** Gives nothing if the name is not followed by `(`. */
  #readArguments(name: Token, macro: Macro): Token[][] | undefined {
    const opening = this.nextUnexpanded();
    if (opening?.text !== '(') {
      if (opening) this.#open.push({ macro: undefined, tokens: [opening], next: 0 });
      return undefined;
    }
    const count = macro.parameters!.size;
    const args: Token[][] = [[]];
    let depth = 0;
    for (let token = this.nextUnexpanded(); token?.text !== ')' || depth > 0; token = this.nextUnexpanded()) {
      if (!token) this.#environment.reporter.fatal(name, `the arguments of macro '${name.text}' have no closing ')'`);
      if (token.text === '(') depth++;
      if (token.text === ')') depth--;
      if (token.text === ',' && depth === 0 && !(macro.variadic && args.length === count)) args.push([]);
      else args.at(-1)!.push(token);
    }
    const given = count === 0 && args.length === 1 && args[0]!.length === 0 ? 0 : args.length;
    if (given !== count && !(macro.variadic && given === count - 1))
      this.#environment.reporter.error(name, `macro '${name.text}' ${wrongCount(count, given)}`);
    while (args.length < count) args.push([]);
    return args;
  }

  #substitute(name: Token, macro: Macro, args: readonly Token[][]): Token[] {
    const { body, parameters } = macro;
    const expanded: Token[][] = [];
    const result: Token[] = [];
    // Whether the last operand had no tokens, in which case `##` has nothing to join on its left.
    let empty = false;
    for (let index = 0; index < body.length; index++) {
      const pasting = body[index]!.text === '##';
      if (pasting) index++;
      const token: Token = { ...body[index]!, expansion: name };
      const parameter = parameters?.get(token.text);
      let piece: readonly Token[] = [token];
      if (parameters && token.text === '#') piece = [this.#quote(token, args[parameters.get(body[++index]!.text)!]!)];
      else if (parameter !== undefined && (pasting || body[index + 1]?.text === '##')) piece = args[parameter]!;
      else if (parameter !== undefined) piece = expanded[parameter] ??= this.#expandArgument(name, args[parameter]!);
      this.#environment.spend(name, piece.length + 1);

      const commaBeforeRest =
        pasting && macro.variadic && parameter === args.length - 1 && body[index - 2]!.text === ',';
      if (commaBeforeRest && piece.length === 0) result.pop();
      const first = piece[0];
      if (first && pasting && !empty && !commaBeforeRest && result.length > 0)
        result.push(this.#paste(result.pop()!, first));
      else if (first) {
        const gap = result.length === 0 ? name.gap : token.gap;
        result.push(first.gap === gap ? first : { ...first, gap });
      }
      for (let at = 1; at < piece.length; at++) result.push(piece[at]!);
      empty = !first && (empty || !pasting);
    }
    return result;
  }

  #expandArgument(name: Token, tokens: readonly Token[]): Token[] {
    if (this.#depth >= LIMITS.nesting)
      this.#environment.reporter.fatal(siteOf(name), `macro arguments are nested more than ${LIMITS.nesting} deep`);
    this.#environment.spend(name, tokens.length);
    return Expander.over(this.#environment, tokens, this.#depth + 1).rest();
  }

  #quote(at: Token, tokens: readonly Token[]): Token {
    const escaped = tokens.map((token) =>
      token.kind === 'string' || token.kind === 'character'
        ? { ...token, text: token.text.replace(/["\\]/g, '\\$&') }
        : token,
    );
    const text = `"${spell(escaped)}"`;
    this.#environment.spend(at, text.length >> 3);
    return respell(at, 'string', text);
  }

  #paste(left: Token, right: Token): Token {
    const text = left.text + right.text;
    this.#environment.spend(left, text.length >> 3);
    const [joined, after] = tokenize(new Source('', text));
    if (after?.kind === 'end' && joined!.kind !== 'other') return respell(left, joined!.kind, joined!.text);
    this.#environment.reporter.error(left, `pasting '${left.text}' and '${right.text}' does not give one token`);
    return left;
  }
}
