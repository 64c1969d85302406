// Statements and declarations.
import type { Token } from '../preprocess/token.js';
import type { Cursor } from './cursor.js';
import { parseAssignment, parseExpression, parseInitializer } from './expressions.js';
import type { Compound, Declaration, Expression, ExternalDeclaration, Statement, StaticAssertion } from './syntax.js';
import { isVector, parseAttributes, parseDeclarator, parseSpecifiers, startsType } from './types.js';

const ASSEMBLY = new Set(['asm', '__asm', '__asm__']);

/** A function's body is taken wherever it stands, and `parseItem` refuses one within a block. */
export function parseDeclaration(cursor: Cursor): ExternalDeclaration {
  const at = cursor.token;
  if (cursor.accept('_Static_assert')) return parseAssertion(cursor, at);
  const specifiers = parseSpecifiers(cursor);
  const declarators: Declaration['declarators'][number][] = [];
  if (!cursor.is(';'))
    do {
      const declarator = parseDeclarator(cursor, 'required');
      const typedef = specifiers.words.has('typedef');
      cursor.declare(
        declarator.name,
        !typedef ? 'value' : isVector(cursor, specifiers, declarator) ? 'vector' : 'type',
      );
      const last = declarator.derivations.at(-1);
      if (last?.kind === 'function' && declarators.length === 0 && !typedef && cursor.is('{')) {
        cursor.openScope();
        for (const parameter of last.parameters) cursor.declare(parameter.declarator.name, 'value');
        const body = parseCompound(cursor);
        cursor.closeScope();
        return { kind: 'function', specifiers, declarator, body };
      }
      declarators.push({ declarator, initializer: cursor.accept('=') ? parseInitializer(cursor) : undefined });
    } while (cursor.accept(','));
  cursor.expectSemicolon();
  return { kind: 'declaration', at, specifiers, declarators };
}

function parseAssertion(cursor: Cursor, at: Token): StaticAssertion {
  cursor.expect('(');
  const condition = parseAssignment(cursor);
  const message = cursor.accept(',') ? parseAssignment(cursor).at.text : '';
  cursor.expect(')');
  cursor.expectSemicolon();
  return { kind: 'assertion', at, condition, message };
}

export function parseCompound(cursor: Cursor): Compound {
  const at = cursor.token;
  const items: Statement[] = [];
  cursor.expect('{');
  cursor.descend();
  cursor.openScope();
  while (!cursor.accept('}')) {
    if (cursor.token.kind === 'end') cursor.reporter.fatal(at, "this '{' has no closing '}'");
    cursor.recover(() => parseItem(cursor, items));
  }
  cursor.closeScope();
  cursor.descend(-1);
  return { kind: 'compound', at, items };
}

function parseBody(cursor: Cursor): Compound {
  if (cursor.is('{')) return parseCompound(cursor);
  const at = cursor.token;
  const items: Statement[] = [];
  if (cursor.is('}')) cursor.fail('a statement');
  cursor.descend();
  parseItem(cursor, items);
  cursor.descend(-1);
  return { kind: 'compound', at, items };
}

/** Adds one statement or declaration to `items`, after any labels that it has. */
function parseItem(cursor: Cursor, items: Statement[]): void {
  for (let at = cursor.token; ; at = cursor.token) {
    if (cursor.accept('case')) items.push({ kind: 'case', at, value: parseAssignment(cursor) });
    else if (cursor.accept('default')) items.push({ kind: 'case', at, value: undefined });
    else if (cursor.peek().text === ':' && cursor.atName()) items.push({ kind: 'label', at: cursor.advance() });
    else break;
    cursor.expect(':');
  }
  const attributes = parseAttributes(cursor);
  if (cursor.accept(';') || cursor.is('}')) return;
  if (ASSEMBLY.has(cursor.token.text)) cursor.reporter.unsupported(cursor.token, 'this device has no inline assembly');
  const twoNames = cursor.atName() && cursor.peek().kind === 'name' && cursor.peek().gap !== 'line';
  if (!startsType(cursor) && !twoNames && !cursor.is('_Static_assert')) {
    items.push(parseStatement(cursor));
    return;
  }
  const item = parseDeclaration(cursor);
  if (item.kind === 'function')
    cursor.reporter.error(item.declarator.at, 'a function cannot be defined within another');
  else if (item.kind === 'assertion' || attributes.length === 0) items.push(item);
  else {
    const specifiers = { ...item.specifiers, attributes: [...attributes, ...item.specifiers.attributes] };
    items.push({ ...item, specifiers });
  }
}

function parseBracketed(cursor: Cursor): Expression {
  cursor.expect('(');
  const expression = parseExpression(cursor);
  cursor.expect(')');
  return expression;
}

function parseStatement(cursor: Cursor): Statement {
  const at = cursor.token;
  if (cursor.is('{')) return parseCompound(cursor);
  if (cursor.accept('if')) return parseIf(cursor, at);
  if (cursor.accept('for')) return parseFor(cursor, at);
  if (cursor.accept('switch')) return { kind: 'switch', at, selector: parseBracketed(cursor), body: parseBody(cursor) };
  if (cursor.accept('while'))
    return {
      kind: 'loop',
      at,
      testFirst: true,
      condition: parseBracketed(cursor),
      step: undefined,
      body: parseBody(cursor),
    };
  if (cursor.library && cursor.accept('__each')) {
    cursor.expect('(');
    const counter = cursor.name();
    cursor.expect(',');
    const count = parseAssignment(cursor);
    cursor.expect(')');
    return { kind: 'each', at: counter, count, body: parseBody(cursor) };
  }
  const statement = parseSimpleStatement(cursor, at);
  cursor.expectSemicolon();
  return statement;
}

/** One that ends in `;`. */
function parseSimpleStatement(cursor: Cursor, at: Token): Statement {
  if (cursor.accept('break')) return { kind: 'break', at };
  if (cursor.accept('continue')) return { kind: 'continue', at };
  if (cursor.accept('goto')) return { kind: 'goto', at: cursor.name() };
  if (cursor.accept('return'))
    return { kind: 'return', at, value: cursor.is(';') ? undefined : parseExpression(cursor) };
  if (!cursor.accept('do')) return { kind: 'expression', at, expression: parseExpression(cursor) };
  const body = parseBody(cursor);
  cursor.expect('while');
  return { kind: 'loop', at, testFirst: false, condition: parseBracketed(cursor), step: undefined, body };
}

function parseIf(cursor: Cursor, at: Token): Statement {
  const arms = [];
  do {
    arms.push({ condition: parseBracketed(cursor), body: parseBody(cursor) });
    if (!cursor.accept('else')) return { kind: 'if', at, arms, otherwise: undefined };
  } while (cursor.accept('if'));
  return { kind: 'if', at, arms, otherwise: parseBody(cursor) };
}

function parseFor(cursor: Cursor, at: Token): Compound {
  const items: Statement[] = [];
  cursor.expect('(');
  cursor.openScope();
  if (startsType(cursor)) parseItem(cursor, items);
  else {
    if (!cursor.is(';')) items.push({ kind: 'expression', at: cursor.token, expression: parseExpression(cursor) });
    cursor.expect(';');
  }
  const condition = cursor.is(';') ? undefined : parseExpression(cursor);
  cursor.expect(';');
  const step = cursor.is(')') ? undefined : parseExpression(cursor);
  cursor.expect(')');
  items.push({ kind: 'loop', at, testFirst: true, condition, step, body: parseBody(cursor) });
  cursor.closeScope();
  return { kind: 'compound', at, items };
}
