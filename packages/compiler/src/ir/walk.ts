import type { Body, Construct, Instruction, MemoryAccess, Statement, Value } from './nodes.js';

const NONE: readonly never[] = [];

export function isInstruction(node: Statement | Value): node is Instruction {
  return node.kind === 'operation' || node.kind === 'query' || node.kind === 'imageQuery' || node.kind === 'get';
}

export function isAccess(statement: Statement): statement is MemoryAccess {
  return statement.kind === 'load' || statement.kind === 'store' || statement.kind === 'atomic';
}

export function isConstruct(statement: Statement): statement is Construct {
  return statement.kind === 'if' || statement.kind === 'block' || statement.kind === 'loop';
}

export function bodiesOf(statement: Statement): readonly Body[] {
  if (statement.kind === 'if') return [statement.whenTrue, statement.whenFalse];
  return statement.kind === 'block' || statement.kind === 'loop' ? [statement.body] : NONE;
}

/** The values that a statement itself reads, leaving out its bodies. */
export function operandsOf(statement: Statement): readonly Value[] {
  switch (statement.kind) {
    case 'operation':
      return statement.operands;
    case 'imageQuery':
      return [statement.image];
    case 'set':
      return [statement.value];
    case 'load':
      return [statement.root, statement.offset];
    case 'store':
    case 'atomic':
      return [statement.root, statement.offset, ...statement.values];
    case 'call':
    case 'break':
      return statement.values;
    case 'loop':
      return statement.initial;
    case 'if':
      return [statement.condition];
    default:
      return NONE;
  }
}

/** The values that a statement gives to those after it. */
export function resultsOf(statement: Statement): readonly Value[] {
  if (isInstruction(statement)) return [statement];
  return 'results' in statement ? statement.results : NONE;
}

/** Visits every statement in source order, a construct before its bodies. */
export function forEachStatement(body: Body, visit: (statement: Statement) => void): void {
  for (const statement of body.statements) {
    visit(statement);
    for (const inner of bodiesOf(statement)) forEachStatement(inner, visit);
  }
}

/** Whether any statement matches, at any depth. */
export function someStatement(body: Body, matches: (statement: Statement) => boolean): boolean {
  return body.statements.some(
    (statement) => matches(statement) || bodiesOf(statement).some((inner) => someStatement(inner, matches)),
  );
}

/** Visits every use of a value, `yields` included. */
export function forEachUse(body: Body, visit: (value: Value, user: Statement | Body) => void): void {
  for (const statement of body.statements) {
    for (const operand of operandsOf(statement)) visit(operand, statement);
    for (const inner of bodiesOf(statement)) forEachUse(inner, visit);
  }
  for (const value of body.yields) visit(value, body);
}

/** Whether the body ends in a `break`. After `simplify`, control runs off the end of every other body. */
export function leaves(body: Body): boolean {
  return body.statements.at(-1)?.kind === 'break';
}

/** A copy of the statement that reads other values, or the statement itself if it reads the same. */
export function withOperands<T extends Statement>(statement: T, map: (value: Value) => Value): T {
  const before = operandsOf(statement);
  const after = before.map(map);
  if (after.every((value, index) => value === before[index])) return statement;
  switch (statement.kind) {
    case 'operation':
      return { ...statement, operands: after };
    case 'imageQuery':
      return { ...statement, image: after[0] };
    case 'set':
      return { ...statement, value: after[0] };
    case 'load':
      return { ...statement, root: after[0], offset: after[1] };
    case 'store':
    case 'atomic':
      return { ...statement, root: after[0], offset: after[1], values: after.slice(2) };
    case 'loop':
      return { ...statement, initial: after };
    case 'if':
      return { ...statement, condition: after[0] };
    default:
      return { ...statement, values: after };
  }
}

/** A copy of the statement with each of its bodies mapped. */
export function withBodies<T extends Statement>(statement: T, map: (body: Body) => Body): T {
  if (statement.kind === 'if')
    return { ...statement, whenTrue: map(statement.whenTrue), whenFalse: map(statement.whenFalse) };
  const { kind } = statement;
  return kind === 'block' || kind === 'loop' ? { ...statement, body: map(statement.body) } : statement;
}
