import type { Source } from './source.js';

export interface Token {
  /** `other` is a stray character, which is an error only if it reaches the parser. */
  readonly kind: 'name' | 'number' | 'character' | 'string' | 'punctuator' | 'other' | 'end';
  readonly text: string;
  readonly source: Source;
  readonly offset: number;
  /** What comes between it and the token before. */
  readonly gap: 'none' | 'space' | 'line';
  /** The use of the macro whose body it came from. */
  readonly expansion: Token | undefined;
  /** It was met within its own expansion, and so is never expanded again. */
  readonly inert: boolean;
}

/** Where the user wrote the token, or the macro that gave it. */
export function siteOf(token: Token): Token {
  let site = token;
  while (site.expansion) site = site.expansion;
  return site;
}

/** A token with other contents, in the place of `at`. */
export function respell(at: Token, kind: Token['kind'], text: string): Token {
  return { ...at, kind, text, inert: false };
}

/** The text of tokens, with one space wherever the source had a gap. */
export function spell(tokens: readonly Token[]): string {
  return tokens.map((token, index) => (index > 0 && token.gap !== 'none' ? ` ${token.text}` : token.text)).join('');
}
