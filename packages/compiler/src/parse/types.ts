// Specifiers, declarators and type names.
import { Abandoned } from '../diagnostics.js';
import type { Token } from '../preprocess/token.js';
import type { Cursor } from './cursor.js';
import {
  ATTRIBUTE_KEYWORDS,
  COMPUTED_TYPES,
  KEYWORDS,
  SPECIFIER_WORDS,
  TYPE_KEYWORDS,
  TYPEOF_KEYWORDS,
} from './keywords.js';
import type {
  Attribute,
  BaseType,
  Declaration,
  Declarator,
  Derivation,
  Expression,
  Specifiers,
  TypeName,
} from './syntax.js';

/** The arguments of any other attribute are passed over unread. */
const READ_ARGUMENTS = new Set(['aligned', 'pack', 'reqd_work_group_size', 'ext_vector_type']);

export function startsType(cursor: Cursor, { kind, text }: Token = cursor.token): boolean {
  if (kind !== 'name') return false;
  if (KEYWORDS.has(text)) return TYPE_KEYWORDS.has(text) || SPECIFIER_WORDS.has(text) || startsLongType(cursor, text);
  return cursor.kindOf(text) !== 'value' || startsLongType(cursor, text);
}

function startsLongType(cursor: Cursor, text: string): boolean {
  if (text === 'struct' || text === 'union' || text === 'enum') return true;
  return ATTRIBUTE_KEYWORDS.has(text) || TYPEOF_KEYWORDS.has(text) || (!!cursor.library && COMPUTED_TYPES.has(text));
}

export function isVector(cursor: Cursor, { base, attributes }: Specifiers, declarator: Declarator): boolean {
  if (declarator.derivations.length > 0) return false;
  if ([...attributes, ...declarator.attributes].some(({ name }) => name === 'ext_vector_type')) return true;
  return base.kind === 'typedef' && cursor.kindOf(base.at.text) === 'vector';
}

export function parseTypeName(cursor: Cursor, named = false): TypeName {
  const specifiers = parseSpecifiers(cursor);
  const declarator = parseDeclarator(cursor, 'optional');
  if (declarator.name && !named)
    cursor.reporter.abandon(declarator.name, `expected ')' before '${declarator.name.text}'`);
  return { kind: 'typeName', specifiers, declarator };
}

export function parseSpecifiers(cursor: Cursor): Specifiers {
  const words = new Set<string>();
  const attributes: Attribute[] = [];
  const keywords: string[] = [];
  let base: BaseType | undefined;
  cursor.descend();
  for (let at = cursor.token; at.kind === 'name'; at = cursor.token) {
    if (SPECIFIER_WORDS.has(at.text)) words.add(SPECIFIER_WORDS.get(cursor.advance().text)!);
    else if (ATTRIBUTE_KEYWORDS.has(at.text)) parseAttributes(cursor, attributes);
    else if (TYPE_KEYWORDS.has(at.text) && (!base || base.kind === 'keywords')) {
      keywords.push(cursor.advance().text);
      base ??= { kind: 'keywords', at, words: keywords };
    } else if (!base && startsType(cursor)) base = parseBase(cursor);
    else break;
  }
  cursor.descend(-1);
  if (base) return { base, words, attributes };
  if (cursor.skipped.has(cursor.token.text) && cursor.atName()) throw new Abandoned();
  if (cursor.atName()) cursor.reporter.abandon(cursor.token, `unknown type name '${cursor.token.text}'`);
  return cursor.fail('a type');
}

function parseBase(cursor: Cursor): BaseType {
  const at = cursor.advance();
  if (at.text === 'struct' || at.text === 'union' || at.text === 'enum') {
    const attributes = parseAttributes(cursor);
    const tag = cursor.is('{') ? undefined : cursor.name();
    const defined = cursor.accept('{');
    const enumerators = defined && at.text === 'enum' ? parseEnumerators(cursor) : undefined;
    const members = defined && !enumerators ? parseMembers(cursor) : undefined;
    if (defined) parseAttributes(cursor, attributes);
    return at.text === 'enum'
      ? { kind: 'enum', at, tag, enumerators, attributes }
      : { kind: at.text, at, tag, members, attributes };
  }
  if (!startsLongType(cursor, at.text)) return { kind: 'typedef', at };
  cursor.expect('(');
  let base: BaseType;
  if (TYPEOF_KEYWORDS.has(at.text))
    base = {
      kind: 'typeof',
      at,
      operand: startsType(cursor) ? parseTypeName(cursor) : cursor.grammar.assignment(cursor),
    };
  else {
    const operand = parseTypeName(cursor);
    base = {
      kind: 'computed',
      at,
      operand,
      length: cursor.accept(',') ? cursor.grammar.assignment(cursor) : undefined,
    };
  }
  cursor.expect(')');
  return base;
}

function parseEnumerators(cursor: Cursor): { name: Token; value: Expression | undefined }[] {
  const enumerators = [];
  do {
    const name = cursor.name();
    parseAttributes(cursor);
    enumerators.push({ name, value: cursor.accept('=') ? cursor.grammar.assignment(cursor) : undefined });
    cursor.declare(name, 'value');
  } while (cursor.accept(',') && !cursor.is('}'));
  cursor.expect('}');
  return enumerators;
}

function parseMembers(cursor: Cursor): Declaration[] {
  const members: Declaration[] = [];
  while (!cursor.accept('}')) {
    if (cursor.accept(';')) continue;
    const at = cursor.token;
    const specifiers = parseSpecifiers(cursor);
    const declarators = [];
    if (!cursor.is(';'))
      do declarators.push({ declarator: parseDeclarator(cursor, 'required'), initializer: undefined });
      while (cursor.accept(','));
    if (cursor.is(':')) cursor.reporter.abandon(cursor.token, 'OpenCL C has no bit-fields');
    cursor.expectSemicolon();
    members.push({ kind: 'declaration', at, specifiers, declarators });
  }
  return members;
}

export function parseAttributes(cursor: Cursor, attributes: Attribute[] = []): Attribute[] {
  while (ATTRIBUTE_KEYWORDS.has(cursor.token.text)) {
    cursor.advance();
    cursor.expect('(');
    cursor.expect('(');
    do {
      if (cursor.token.kind !== 'name') continue;
      const at = cursor.advance();
      const name = at.text.replace(/^__(.+)__$/, '$1');
      const args: Expression[] = [];
      if (cursor.accept('(')) {
        if (READ_ARGUMENTS.has(name))
          do args.push(cursor.grammar.assignment(cursor));
          while (cursor.accept(','));
        else skipArguments(cursor);
        cursor.expect(')');
      }
      attributes.push({ at, name, args });
    } while (cursor.accept(','));
    cursor.expect(')');
    cursor.expect(')');
  }
  return attributes;
}

function skipArguments(cursor: Cursor): void {
  for (let depth = 0; cursor.token.kind !== 'end' && (depth > 0 || !cursor.is(')')); cursor.advance())
    depth += cursor.is('(') ? 1 : cursor.is(')') ? -1 : 0;
}

export function parseDeclarator(cursor: Cursor, naming: 'required' | 'optional'): Declarator {
  const attributes = parseAttributes(cursor);
  const pointers: Derivation[] = [];
  while (cursor.is('*')) {
    cursor.descend();
    pointers.push({ kind: 'pointer', at: cursor.advance(), words: parseQualifiers(cursor, attributes) });
  }
  let at = cursor.token;
  let name: Token | undefined;
  let inner: readonly Derivation[] = [];
  cursor.descend();
  if (cursor.is('(') && (naming === 'required' || !(cursor.peek().text === ')' || startsType(cursor, cursor.peek())))) {
    cursor.advance();
    const nested = parseDeclarator(cursor, naming);
    cursor.expect(')');
    ({ at, name, derivations: inner } = nested);
    attributes.push(...nested.attributes);
  } else if (naming === 'required' || cursor.atName()) name = cursor.name();

  const suffixes: Derivation[] = [];
  while (cursor.is('[') || cursor.is('(')) {
    cursor.descend();
    suffixes.unshift(cursor.is('[') ? parseArray(cursor) : parseParameters(cursor));
  }
  cursor.descend(-1 - pointers.length - suffixes.length);
  return {
    at,
    name,
    derivations: [...pointers, ...suffixes, ...inner],
    attributes: parseAttributes(cursor, attributes),
  };
}

function parseQualifiers(cursor: Cursor, attributes: Attribute[]): Set<string> {
  const words = new Set<string>();
  for (;;) {
    parseAttributes(cursor, attributes);
    if (!SPECIFIER_WORDS.has(cursor.token.text)) return words;
    words.add(SPECIFIER_WORDS.get(cursor.advance().text)!);
  }
}

function parseArray(cursor: Cursor): Derivation {
  const at = cursor.advance();
  parseQualifiers(cursor, []);
  const length = cursor.is(']') ? undefined : cursor.grammar.assignment(cursor);
  cursor.expect(']');
  return { kind: 'array', at, length };
}

function parseParameters(cursor: Cursor): Derivation {
  const at = cursor.advance();
  const parameters: TypeName[] = [];
  let variadic = false;
  cursor.openScope();
  if (!cursor.is(')'))
    do {
      variadic = cursor.accept('...');
      if (variadic) break;
      parameters.push(parseTypeName(cursor, true));
      cursor.declare(parameters.at(-1)!.declarator.name, 'value');
    } while (cursor.accept(','));
  cursor.closeScope();
  cursor.expect(')');
  return { kind: 'function', at, parameters, variadic };
}
