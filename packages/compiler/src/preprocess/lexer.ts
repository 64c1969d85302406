import type { Source } from './source.js';
import type { Token } from './token.js';

const NAME = /[A-Za-z_$\p{L}][\w$\p{L}\p{N}\p{M}]*/uy;
const ASCII_NAME = /[A-Za-z_$][\w$]*/y;
const NUMBER = /\.?\d(?:[eEpP][+-]|[\w.])*/y;
const STRING = /"(?:[^"\\\n]|\\.)*"/y;
const CHARACTER = /'(?:[^'\\\n]|\\.)*'/y;
const PUNCTUATOR =
  /[()[\]{},;~?]|\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|%:%:|<[:%]|[:%]>|%:|[-+*/%&|^<>=!]=?|[.:#]/y;
const DIGRAPHS = new Map(Object.entries({ '<:': '[', ':>': ']', '<%': '{', '%>': '}', '%:': '#', '%:%:': '##' }));

/** Cuts a source into preprocessing tokens, the last of kind `end`. An unclosed comment is the `other` token `/*`. */
export function tokenize(source: Source): Token[] {
  const { text } = source;
  const tokens: Token[] = [];
  let gap: Token['gap'] = 'line';
  let offset = 0;

  const endOf = (pattern: RegExp) => {
    pattern.lastIndex = offset;
    return pattern.test(text) ? pattern.lastIndex : 0;
  };
  const add = (kind: Token['kind'], end: number, spelling = text.slice(offset, end)) => {
    tokens.push({ kind, text: spelling, source, offset, gap, expansion: undefined, inert: false });
    offset = end;
    gap = 'none';
  };
  const skipTo = (end: number) => {
    offset = end;
    if (gap === 'none') gap = 'space';
  };
  const take = (kind: Token['kind'], pattern: RegExp) => {
    const end = endOf(pattern);
    if (end) add(kind, end);
    return end > 0;
  };

  while (offset < text.length) {
    const character = text[offset]!;
    if (character === '\n') {
      gap = 'line';
      offset++;
    } else if (character <= ' ' || (character > '~' && /\s/.test(character))) skipTo(offset + 1);
    else if (character === '/' && text[offset + 1] === '/') {
      const end = text.indexOf('\n', offset);
      skipTo(end < 0 ? text.length : end);
    } else if (character === '/' && text[offset + 1] === '*') {
      const end = text.indexOf('*/', offset + 2);
      if (end < 0) add('other', text.length, '/*');
      else skipTo(end + 2);
    } else {
      const nameEnd = character >= 'A' || character === '$' ? endOf(ASCII_NAME) : 0;
      if (nameEnd && !(text.charCodeAt(nameEnd) > 127)) add('name', nameEnd);
      else if (character > '9' || character < '.' || !take('number', NUMBER)) {
        const end = endOf(PUNCTUATOR);
        if (end) add('punctuator', end, end - offset > 1 ? DIGRAPHS.get(text.slice(offset, end)) : character);
        else if (!take('string', STRING) && !take('character', CHARACTER) && !take('name', NAME))
          add('other', offset + String.fromCodePoint(text.codePointAt(offset)!).length);
      }
    }
  }
  gap = 'line';
  offset = text.trimEnd().length;
  add('end', offset);
  return tokens;
}
