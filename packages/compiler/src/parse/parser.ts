import type { Token } from '../preprocess/token.js';
import { Cursor, type Grammar, type ParseSettings } from './cursor.js';
import { parseAssignment } from './expressions.js';
import { parseCompound, parseDeclaration } from './statements.js';
import type { ExternalDeclaration } from './syntax.js';

export interface Parsed {
  readonly declarations: readonly ExternalDeclaration[];
  /** Names in text that a syntax error hid. To call one of them undeclared would mislead. */
  readonly skipped: ReadonlySet<string>;
}

const GRAMMAR: Grammar = { assignment: parseAssignment, compound: parseCompound };

/** Reports syntax errors, and gives what could be read around them. */
export function parse(tokens: readonly Token[], settings: ParseSettings): Parsed {
  const cursor = new Cursor(tokens, GRAMMAR, settings);
  const declarations: ExternalDeclaration[] = [];
  while (cursor.token.kind !== 'end')
    if (!cursor.accept(';')) cursor.recover(() => declarations.push(parseDeclaration(cursor)));
  return { declarations, skipped: cursor.skipped };
}
