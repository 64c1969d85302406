// Cuts the library's source into definitions. It runs when the package is built.
import type { SourceUnit } from '@sdk/core/backend';
import { Reporter } from '../diagnostics.js';
import { DEFAULT_OPTIONS } from '../options.js';
import { preprocess } from '../preprocess/preprocessor.js';
import { spell, type Token } from '../preprocess/token.js';
import type { ReadFile, Target } from '../target.js';

/** One top-level definition, already preprocessed. */
export interface Entry {
  readonly kind: 'function' | 'typedef' | 'value';
  /** Each `__generic` variable, with the tokens that it ranges over. */
  readonly generics: Readonly<Record<string, readonly string[]>>;
  readonly head: string;
  /** Empty but for a function. */
  readonly body: string;
}

const DEPTHS: Readonly<Record<string, number>> = { '(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1 };
const namesDouble = (text: string) => /^double\d*$/.test(text);

export function libraryTarget(double: boolean): Target {
  return { features: new Set(['images', 'int64-atomics', ...(double ? (['fp64'] as const) : [])]) };
}

/** Each definition of a file, under each name that it declares. */
export function cutEntries(
  unit: SourceUnit,
  readFile: ReadFile,
  double: boolean,
  componentwise: boolean,
): [string, Entry][] {
  const reporter = new Reporter('fail');
  const { tokens } = preprocess(unit, readFile, { target: libraryTarget(double), options: DEFAULT_OPTIONS, reporter });
  reporter.finish();

  const entries: [string, Entry][] = [];
  let next = 0;
  const takeBalanced = () => {
    const start = next;
    let depth = 0;
    do {
      if (tokens[next]!.kind === 'end') reporter.fatal(tokens[start]!, 'this definition has no end');
      depth += DEPTHS[tokens[next++]!.text] ?? 0;
    } while (depth > 0);
    return tokens.slice(start, next);
  };

  while (tokens[next]!.kind !== 'end') {
    const generics: Record<string, string[]> = {};
    // Each is one token, or a whole bracketed group.
    const parts: Token[][] = [];
    const has = (text: string) => parts.some(([first]) => first!.text === text);
    const atBody = () => tokens[next]!.text === '{' && has('(') && !has('typedef') && !has('=');
    while (!atBody() && !has(';')) {
      const part = takeBalanced();
      if (part[0]!.text === '__generic') {
        const [, variable, , ...range] = takeBalanced()
          .slice(0, -1)
          .map(({ text }) => text);
        generics[variable!] = range.filter((text) => double || !namesDouble(text));
      } else parts.push(part);
    }
    const kind = atBody() ? 'function' : has('typedef') ? 'typedef' : 'value';
    const body = kind === 'function' ? join(takeBalanced()) : '';
    const head = (componentwise && kind === 'function' ? '__componentwise ' : '') + join(parts.flat());
    if (double || !parts.flat().some(({ text }) => namesDouble(text)))
      for (const name of declaredNames(kind, parts)) entries.push([name, { kind, generics, head, body }]);
  }
  return entries;
}

/** Spaces keep apart the tokens that macros brought together. */
function join(tokens: readonly Token[]): string {
  const touches = (token: Token | undefined) => /^[()[\]{},;]$/.test(token?.text ?? '');
  return spell(
    tokens.map((token, index) => ({ ...token, gap: touches(token) || touches(tokens[index - 1]) ? 'none' : 'space' })),
  );
}

function declaredNames(kind: Entry['kind'], parts: readonly Token[][]): string[] {
  const texts = parts.map(([first]) => first!.text);
  const before = (followers: string) =>
    texts.filter(
      (text, index) =>
        parts[index]![0]!.kind === 'name' && text !== '__attribute__' && followers.includes(texts[index + 1] ?? ' '),
    );
  if (kind === 'function') return before('(').slice(-1);
  if (texts[0] !== 'enum') return before(kind === 'typedef' ? '[;' : '[=');
  const list = parts[texts.indexOf('{')]!;
  return list
    .filter((token, index) => token.kind === 'name' && '{,'.includes(list[index - 1]!.text))
    .map(({ text }) => text);
}
