import { LIMITS } from '../limits.js';
import { constantValues, firstNonConstant } from '../lower/constants.js';
import type * as Syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/token.js';
import type { Context, Declared } from './context.js';
import { literal, quote, variableOf } from './conversions.js';
import { qualifiersOf } from './declared-types.js';
import { checkInitializer } from './initializers.js';
import type { Expression, VariableSymbol } from './tree.js';
import { alignOf, CHAR, isComplete, isNumeric, sameType, sizeOf } from './types.js';

export function createVariable(at: Token, name: string, declared: Declared, external = false): VariableSymbol {
  return {
    kind: 'variable',
    name,
    at,
    type: declared.type,
    qualifiers: qualifiersOf(declared),
    align: Math.max(declared.align ?? 1, alignOf(declared.type)),
    external,
    initializer: undefined,
    known: undefined,
    text: undefined,
    assigned: false,
    escapes: false,
  };
}

export function useVariable(at: Token, symbol: VariableSymbol): Expression {
  return { kind: 'variable', type: symbol.type, at, place: symbol.qualifiers, symbol };
}

export function stringVariable(at: Token, bytes: readonly number[]): Expression {
  const type = { kind: 'array', element: CHAR, length: bytes.length + 1 } as const;
  const symbol = createVariable(at, 'a string', { type, space: 'constant' });
  const entries = [...bytes, 0].map((byte, offset) => ({
    offset,
    unaligned: false,
    value: literal(at, CHAR, (byte << 24) >> 24),
  }));
  symbol.initializer = { entries, partial: false };
  symbol.text = new TextDecoder().decode(Uint8Array.from(bytes));
  return useVariable(at, symbol);
}

/** The text of a string, or of an unchanging variable that was initialised with one. */
export function textOf(expression: Expression): string | undefined {
  if (expression.kind === 'convert' || expression.kind === 'address') return textOf(expression.operand);
  return expression.kind === 'variable' ? variableOf(expression)?.text : undefined;
}

export function declareVariable(
  context: Context,
  name: Token,
  written: Declared,
  words: ReadonlySet<string>,
  initializer: Syntax.Initializer | undefined,
): VariableSymbol {
  const { type } = written;
  const programScope = !context.function || words.has('extern') || words.has('static');
  const declared: Declared = type.kind === 'sampler' && programScope ? { ...written, space: 'constant' } : written;
  const { space = 'private' } = declared;
  if (programScope && space !== 'constant')
    context.fail(name, `'${name.text}' must be __constant, as must every program-scope or static variable`);
  if (space === 'global') context.fail(name, `'${name.text}' cannot be __global: only what a pointer points to can`);
  if (space === 'local' && !context.function?.symbol.kernel)
    context.fail(name, 'only a kernel can declare __local variables');
  if (space === 'local' && initializer) context.fail(name, 'a __local variable cannot have an initialiser');
  if (space === 'constant' && !initializer && !words.has('extern'))
    context.fail(name, `the __constant variable '${name.text}' needs an initialiser`);
  const sizedLater = type.kind === 'array' && (initializer || words.has('extern'));
  if (type.kind === 'image' || !(isComplete(type) || sizedLater))
    context.fail(name, `a variable cannot have the type ${quote(type)}`);

  const external = words.has('extern') || (!context.function && !words.has('static') && type.kind !== 'sampler');
  const earlier = external ? context.scopes[0]!.names.get(name.text) : undefined;
  let symbol: VariableSymbol;
  if (earlier?.kind === 'variable' && sameType(earlier.type, type) && !(earlier.initializer && initializer)) {
    symbol = earlier;
    if (isComplete(type)) symbol.type = type;
    context.scope.names.set(name.text, symbol);
  } else {
    symbol = createVariable(name, name.text, declared, external);
    context.declare(name, symbol);
    if (external) context.variables.push(symbol);
  }
  if (space === 'local') context.function!.localVariables.push(symbol);
  initializeVariable(context, symbol, initializer);
  return symbol;
}

export function initializeVariable(
  context: Context,
  symbol: VariableSymbol,
  syntax: Syntax.Initializer | undefined,
): void {
  const { space, const: readOnly, volatile } = symbol.qualifiers;
  const { type, initializer } = syntax ? checkInitializer(context, syntax, symbol.type) : { type: symbol.type };
  symbol.type = type;
  if (space === 'private') context.reservePrivate(symbol.at, type);
  if (!initializer) return;
  symbol.initializer = initializer;
  if (space === 'constant') {
    if (sizeOf(type) > LIMITS.constantSize)
      context.fail(symbol.at, `'${symbol.name}' is larger than ${LIMITS.constantSize} bytes`);
    const offender = context.settings.inLibrary ? undefined : firstNonConstant(initializer);
    if (offender) context.fail(offender.at, 'a __constant variable must be initialised with constants');
  } else if (!readOnly || volatile) return;
  const value = initializer.entries[0]?.value;
  if (value && (isNumeric(type) || type.kind === 'sampler')) symbol.known = constantValues(value);
  else if (value) symbol.text = syntax?.kind === 'string' ? textOf(context.expression(syntax)) : undefined;
}
