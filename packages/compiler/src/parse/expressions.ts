import { PRECEDENCE } from '../preprocess/precedence.js';
import type { Token } from '../preprocess/token.js';
import type { Cursor } from './cursor.js';
import { MEASURE_KEYWORDS } from './keywords.js';
import type { Designator, Expression, Initializer, InitializerList, Link } from './syntax.js';
import { isVector, parseTypeName, startsType } from './types.js';

const ASSIGNMENTS = new Set('= += -= *= /= %= &= |= ^= <<= >>='.split(' '));
const PREFIXES = new Set('+ - ! ~ * & ++ --'.split(' '));
const POSTFIXES = new Set('[ . -> ++ -- ('.split(' '));

export function parseExpression(cursor: Cursor): Expression {
  const first = parseAssignment(cursor);
  if (!cursor.is(',')) return first;
  const operands = [first];
  while (cursor.accept(',')) operands.push(parseAssignment(cursor));
  return { kind: 'comma', at: first.at, operands };
}

export function parseAssignment(cursor: Cursor): Expression {
  cursor.descend();
  let result = parseBinary(cursor, 1);
  const at = cursor.token;
  if (cursor.accept('?')) {
    const whenTrue = parseExpression(cursor);
    cursor.expect(':');
    result = { kind: 'conditional', at, condition: result, whenTrue, whenFalse: parseAssignment(cursor) };
  } else if (ASSIGNMENTS.has(at.text)) {
    cursor.advance();
    result = { kind: 'assignment', at, target: result, value: parseAssignment(cursor) };
  }
  cursor.descend(-1);
  return result;
}

function parseBinary(cursor: Cursor, loosest: number): Expression {
  const first = parseUnary(cursor);
  let links: Link[] | undefined;
  for (let at = cursor.token; (PRECEDENCE.get(at.text) ?? 0) >= loosest; at = cursor.token) {
    cursor.advance();
    links ??= [];
    links.push({ at, operand: parseBinary(cursor, PRECEDENCE.get(at.text)! + 1) });
  }
  return links ? { kind: 'chain', at: links.at(-1)!.at, first, links } : first;
}

function parseOperand(cursor: Cursor): Expression {
  cursor.descend();
  const operand = parseUnary(cursor);
  cursor.descend(-1);
  return operand;
}

const atTypeInBrackets = (cursor: Cursor) => cursor.is('(') && startsType(cursor, cursor.peek());

function parseUnary(cursor: Cursor): Expression {
  const at = cursor.token;
  if (PREFIXES.has(at.text)) return { kind: 'prefix', at: cursor.advance(), operand: parseOperand(cursor) };
  if (cursor.accept('__extension__')) return parseOperand(cursor);
  const measuring = MEASURE_KEYWORDS.has(at.text);
  if (measuring) cursor.advance();
  if (!atTypeInBrackets(cursor))
    return measuring
      ? { kind: 'measure', at, operand: parseOperand(cursor) }
      : parsePostfix(cursor, parsePrimary(cursor));

  cursor.advance();
  const type = parseTypeName(cursor);
  cursor.expect(')');
  if (cursor.is('{')) {
    const literal = parsePostfix(cursor, { kind: 'compoundLiteral', at, type, initializer: parseList(cursor) });
    return measuring ? { kind: 'measure', at, operand: literal } : literal;
  }
  if (measuring) return { kind: 'measure', at, operand: type };
  // A vector literal binds tighter than a cast: `(int2)(1, 2).y` is its second component.
  if (cursor.is('(') && !atTypeInBrackets(cursor) && isVector(cursor, type.specifiers, type.declarator))
    return parsePostfix(cursor, { kind: 'cast', at, type, operand: parsePrimary(cursor) });
  return { kind: 'cast', at, type, operand: parseOperand(cursor) };
}

function parsePostfix(cursor: Cursor, primary: Expression): Expression {
  let base = primary;
  let levels = 0;
  for (; POSTFIXES.has(cursor.token.text); levels++) {
    const at = cursor.advance();
    if (at.text === '[') {
      base = { kind: 'subscript', at, base, index: parseExpression(cursor) };
      cursor.expect(']');
    } else if (at.text === '(') {
      if (base.kind !== 'name') cursor.reporter.abandon(at, 'only a function can be called, and only by its name');
      base = { kind: 'call', at: base.at, args: parseArguments(cursor) };
    } else if (at.text === '++' || at.text === '--') base = { kind: 'postfix', at, operand: base };
    else base = { kind: 'member', at: cursor.name(), base, throughPointer: at.text === '->' };
    cursor.descend();
  }
  cursor.descend(-levels);
  return base;
}

function parseArguments(cursor: Cursor): Expression[] {
  const args: Expression[] = [];

  if (!cursor.is(')'))
    do args.push(parseAssignment(cursor));
    while (cursor.accept(','));
  cursor.expect(')');
  return args;
}

function parsePrimary(cursor: Cursor): Expression {
  const at = cursor.token;
  if (at.kind === 'number' || at.kind === 'character') return { kind: at.kind, at: cursor.advance() };
  if (at.kind === 'string') {
    const parts: Token[] = [];
    while (cursor.token.kind === 'string') parts.push(cursor.advance());
    return { kind: 'string', at, parts };
  }
  if (cursor.accept('(')) {
    const inner: Expression = cursor.is('{')
      ? { kind: 'statements', at, body: cursor.grammar.compound(cursor) }
      : parseExpression(cursor);
    cursor.expect(')');
    if (inner.kind !== 'comma') return inner;
    // In a second pair of brackets it is the comma operator, and can no longer be a vector's components.
    return inner.bracketed ? { kind: 'chain', at, first: inner, links: [] } : { ...inner, bracketed: true };
  }
  if (at.text === '__builtin_astype' || (cursor.library && (at.text === '__as' || at.text === '__convert')))
    return parseTypedCall(cursor);
  if (at.text === 'true' || at.text === 'false' || (cursor.atName() && cursor.kindOf(at.text) === 'value'))
    return { kind: 'name', at: cursor.advance() };
  return cursor.fail('an expression');
}

/** The library's forms put the type first, and clang's puts it last. */
function parseTypedCall(cursor: Cursor): Expression {
  const at = cursor.advance();
  cursor.expect('(');
  const leading = at.text === '__builtin_astype' ? undefined : parseTypeName(cursor);
  if (leading) cursor.expect(',');
  const operand = parseAssignment(cursor);
  if (!leading) cursor.expect(',');
  const type = leading ?? parseTypeName(cursor);
  cursor.expect(')');
  return { kind: at.text === '__convert' ? 'convert' : 'reinterpret', at, type, operand };
}

export function parseInitializer(cursor: Cursor): Initializer {
  return cursor.is('{') ? parseList(cursor) : parseAssignment(cursor);
}

function parseList(cursor: Cursor): InitializerList {
  cursor.descend();
  const at = cursor.advance();
  const items = [];
  while (!cursor.is('}')) {
    const designators: Designator[] = [];
    while (cursor.is('.') || cursor.is('[')) {
      const opening = cursor.advance();
      if (opening.text === '.') designators.push({ kind: 'field', at: cursor.name() });
      else {
        designators.push({ kind: 'index', at: opening, index: parseAssignment(cursor) });
        cursor.expect(']');
      }
    }
    if (designators.length > 0) cursor.expect('=');
    items.push({ designators, value: parseInitializer(cursor) });
    if (!cursor.accept(',')) break;
  }
  cursor.expect('}');
  cursor.descend(-1);
  return { kind: 'list', at, items };
}
