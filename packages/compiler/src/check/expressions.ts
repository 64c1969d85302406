import { Abandoned } from '../diagnostics.js';
import type * as Syntax from '../parse/syntax.js';
import { readBytes, readCharacter, readFloat, readInteger } from '../preprocess/literals.js';
import type { Token } from '../preprocess/token.js';
import { checkCall, checkReinterpret } from './calls.js';
import type { Context } from './context.js';
import { asValue, cast, checkValue, convert, literal, quote, refuseHalf } from './conversions.js';
import { checkTypeName } from './declared-types.js';
import { checkVectorLiteral } from './initializers.js';
import { checkBinary, checkConditional, checkUnary } from './operators.js';
import { checkAddress, checkAssignment, checkDereference, checkMember, checkSubscript, checkUpdate } from './places.js';
import type { Expression } from './tree.js';
import {
  alignOf,
  BOOL,
  DOUBLE,
  FLOAT,
  HALF,
  INT,
  isComplete,
  LONG,
  lengthOf,
  sizeOf,
  UINT,
  ULONG,
  VOID,
} from './types.js';
import { createVariable, initializeVariable, stringVariable, useVariable } from './variables.js';

type Node<Kind> = Syntax.Expression & { readonly kind: Kind };

export function checkExpression(context: Context, syntax: Syntax.Expression): Expression {
  const { at } = syntax;
  const value = (operand: Syntax.Expression) => checkValue(context, operand);
  switch (syntax.kind) {
    case 'name':
      return checkName(context, at);
    case 'number':
      return checkNumber(context, at);
    case 'character':
      return literal(at, INT, readCharacter(at, context.reporter));
    case 'string':
      return stringVariable(
        at,
        syntax.parts.flatMap((part) => readBytes(part, context.reporter)),
      );
    case 'prefix':
    case 'postfix':
      return checkAffix(context, at, checkExpression(context, syntax.operand), syntax.kind === 'postfix');
    case 'chain':
      return syntax.links.reduce(
        (left, link) => checkBinary(context, link.at, link.at.text, left, value(link.operand)),
        value(syntax.first),
      );
    case 'comma': {
      const operands = syntax.operands.map(value);
      return { kind: 'comma', type: operands.at(-1)!.type, at, operands };
    }
    case 'assignment': {
      const target = checkExpression(context, syntax.target);
      if (at.text === '=') return checkAssignment(context, at, target, value(syntax.value));
      return checkUpdate(context, at, at.text.slice(0, -1), target, value(syntax.value));
    }
    case 'conditional':
      return checkConditional(context, at, value(syntax.condition), value(syntax.whenTrue), value(syntax.whenFalse));
    case 'call':
      return checkCall(context, at, syntax.args.map(value));
    case 'subscript':
      return checkSubscript(context, at, checkExpression(context, syntax.base), checkExpression(context, syntax.index));
    case 'member': {
      if (!syntax.throughPointer) return checkMember(context, at, checkExpression(context, syntax.base));
      return checkMember(context, at, checkDereference(context, { ...at, text: '->' }, value(syntax.base)));
    }
    case 'cast':
      return checkCast(context, syntax);
    case 'reinterpret':
      return checkReinterpret(context, at, value(syntax.operand), checkTypeName(context, syntax.type).type);
    case 'convert':
      return convert(value(syntax.operand), checkTypeName(context, syntax.type).type);
    case 'compoundLiteral':
      return checkCompoundLiteral(context, syntax);
    case 'measure':
      return checkMeasure(context, syntax);
    case 'statements':
      return checkStatements(context, syntax);
  }
}

function checkName(context: Context, at: Token): Expression {
  const name = at.text;
  const binding = context.find(name);
  if (binding?.kind === 'variable') {
    if (binding.external && !context.usedVariables.has(binding)) context.usedVariables.set(binding, at);
    return useVariable(at, binding);
  }
  if (binding?.kind === 'enumerator') return literal(at, binding.type, binding.value);
  if (binding?.kind === 'functions') context.fail(at, `'${name}' must be called: OpenCL C has no function pointers`);
  if (name === 'true' || name === 'false') return literal(at, BOOL, name === 'true' ? 1 : 0);
  if (context.function && (name === '__func__' || name === '__FUNCTION__'))
    return stringVariable(at, [...new TextEncoder().encode(context.function.symbol.name)]);
  if (binding || context.settings.skipped.has(name)) throw new Abandoned();
  context.scope.names.set(name, { kind: 'invalid' });
  return context.fail(at, `'${name}' is not declared`);
}

function checkNumber(context: Context, at: Token): Expression {
  const integer = readInteger(at, context.reporter);
  if (integer) {
    const { value, decimal, unsigned, long } = integer;
    if (!long && value < (unsigned || !decimal ? 2n ** 32n : 2n ** 31n))
      return literal(at, unsigned || value >= 2n ** 31n ? UINT : INT, value);
    return literal(at, unsigned || value >= 2n ** 63n ? ULONG : LONG, value);
  }
  const float = readFloat(at) ?? context.fail(at, `'${at.text}' is not a valid number`);
  if (float.suffix === 'h') refuseHalf(context, at, HALF);
  const { target, options } = context.settings;
  const single = float.suffix === 'f' || !target.features.has('fp64') || options.singlePrecisionConstants;
  const value = single ? float.float : float.double;
  if (!Number.isFinite(value))
    context.reporter.warn(at, `${at.text} is too large for '${single ? 'float' : 'double'}'`);
  return literal(at, single ? FLOAT : DOUBLE, value);
}

function checkAffix(context: Context, at: Token, operand: Expression, postfix: boolean): Expression {
  if (at.text === '&') return checkAddress(context, at, operand);
  if (at.text.length === 2) return checkUpdate(context, at, at.text[0]!, operand, literal(at, INT, 1), postfix);
  if (at.text === '*') return checkDereference(context, at, asValue(context, operand));
  return checkUnary(context, at, asValue(context, operand));
}

function checkCast(
  context: Context,
  { at, type: name, operand }: Node<'cast' | 'reinterpret' | 'convert'>,
): Expression {
  const { type } = checkTypeName(context, name);
  if (type.kind === 'vector' && operand.kind === 'comma') {
    refuseHalf(context, at, type);
    return checkVectorLiteral(
      context,
      at,
      type,
      operand.operands.map((part) => checkValue(context, part)),
    );
  }
  const result = cast(context, at, checkValue(context, operand), type);
  return result.place ? { kind: 'comma', type, at, operands: [result] } : result;
}

function checkCompoundLiteral(context: Context, { at, type, initializer }: Node<'compoundLiteral'>): Expression {
  const declared = checkTypeName(context, type);
  if (declared.type.kind === 'image' || !(isComplete(declared.type) || declared.type.kind === 'array'))
    context.fail(at, `a compound literal cannot have the type ${quote(declared.type)}`);
  const space = context.function && declared.space !== 'constant' ? 'private' : 'constant';
  const symbol = createVariable(at, 'a compound literal', { ...declared, space });
  initializeVariable(context, symbol, initializer);
  return { kind: 'literal', type: symbol.type, at, place: symbol.qualifiers, symbol };
}

function checkMeasure(context: Context, { at, operand }: Node<'measure'>): Expression {
  const declared = operand.kind === 'typeName' ? checkTypeName(context, operand) : undefined;
  const { type } = declared ?? checkExpression(context, operand as Syntax.Expression);
  if (at.text === 'vec_step') return literal(at, INT, lengthOf(type) === 3 ? 4 : lengthOf(type));
  if (type !== VOID && !isComplete(type)) context.fail(at, `the incomplete type ${quote(type)} has no size`);
  return literal(at, ULONG, at.text === 'sizeof' ? sizeOf(type) : (declared?.align ?? alignOf(type)));
}

function checkStatements(context: Context, { at, body: syntax }: Node<'statements'>): Expression {
  const { enclosing } = context.function ?? context.fail(at, 'statements are allowed only within a function');
  enclosing.push('expression');
  const body = context.block(syntax);
  enclosing.pop();
  const last = body.statements.at(-1);
  if (last?.kind !== 'evaluate') return { kind: 'statements', type: VOID, at, body, result: undefined };
  const result = last.expression;
  return {
    kind: 'statements',
    type: result.type,
    at,
    body: { ...body, statements: body.statements.slice(0, -1) },
    result,
  };
}
