import { attempt } from '../diagnostics.js';
import type * as Syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/token.js';
import type { Context, Declared } from './context.js';
import { checkInteger, quote } from './conversions.js';
import { checkSpecifiers, checkTypeName, checkVectorType, derive, packingOf, qualifiersOf } from './declared-types.js';
import type { FunctionSymbol, Statement } from './tree.js';
import { pointerTo, sameType, VOID } from './types.js';
import { declareVariable } from './variables.js';

export interface ParameterDeclaration {
  readonly at: Token;
  readonly name: string;
  readonly declared: Declared;
}

export interface FunctionHead {
  readonly symbol: FunctionSymbol;
  readonly parameters: readonly ParameterDeclaration[];
}

/** Attributes that change what a program means. To ignore one as a hint would give wrong answers. */
const REFUSED_ATTRIBUTES = new Set(['vector_size', 'mode', 'address_space', 'cleanup']);

/** Gives the statements that start the lives of its private variables. */
export function checkDeclaration(context: Context, syntax: Syntax.Declaration | Syntax.StaticAssertion): Statement[] {
  if (syntax.kind === 'assertion') {
    if (!checkInteger(context, syntax.condition, 'a static assertion'))
      context.reporter.error(syntax.at, `static assertion failed ${syntax.message}`.trim());
    return [];
  }
  const { specifiers, declarators } = syntax;
  const statements: Statement[] = [];
  let base: Declared | undefined;
  attempt(() => {
    base = checkSpecifiers(context, specifiers, declarators.length === 0);
  });
  for (const { declarator, initializer } of declarators) {
    const name = declarator.name!;
    const declare = () => {
      if (declarator.derivations.at(-1)?.kind === 'function' && !specifiers.words.has('typedef') && !initializer) {
        if (name.text !== 'printf')
          declareFunction(context, checkFunctionHead(context, base!, specifiers, declarator).symbol);
        return;
      }
      const attributes = [...specifiers.attributes, ...declarator.attributes];
      const declared = applyAttributes(context, derive(context, base!, declarator.derivations), attributes);
      if (!specifiers.words.has('typedef')) {
        const symbol = declareVariable(context, name, declared, specifiers.words, initializer);
        if (symbol.qualifiers.space === 'private') statements.push({ kind: 'declare', symbol });
      } else if (initializer) context.fail(name, 'a typedef cannot have an initialiser');
      else declareTypedef(context, name, declared);
    };
    if (!(base && attempt(declare)) && !context.scope.names.has(name.text)) context.declare(name, { kind: 'invalid' });
  }
  return statements;
}

function applyAttributes(context: Context, declared: Declared, attributes: readonly Syntax.Attribute[]): Declared {
  if (attributes.length === 0) return declared;
  let { type } = declared;
  for (const { at, name, args } of attributes) {
    if (REFUSED_ATTRIBUTES.has(name)) context.reporter.unsupported(at, `the attribute '${name}' is not supported`);
    if (name === 'ext_vector_type' && args[0]) type = checkVectorType(context, type, args[0]);
  }
  return { ...declared, type, align: packingOf(context, attributes).align ?? declared.align };
}

function declareTypedef(context: Context, name: Token, declared: Declared): void {
  const earlier = context.scope.names.get(name.text);
  if (earlier?.kind === 'typedef' && sameType(earlier.declared.type, declared.type)) return;
  const record = declared.type.kind === 'record' ? declared.type : undefined;
  if (record) record.name ??= name.text;
  context.declare(name, { kind: 'typedef', declared: record ? { ...declared, alias: name.text } : declared });
}

export function checkFunctionHead(
  context: Context,
  base: Declared,
  { words, attributes: leading }: Syntax.Specifiers,
  { name, derivations, attributes: trailing }: Syntax.Declarator,
): FunctionHead {
  const at = name!;
  const list = derivations.at(-1) as Syntax.Derivation & { kind: 'function' };
  if (list.variadic) context.fail(at, 'OpenCL C has no variadic functions but printf');
  const returns = derive(context, base, derivations.slice(0, -1)).type;
  if (returns.kind === 'array' || returns.kind === 'image')
    context.fail(at, `a function cannot return ${quote(returns)}`);
  let parameters = list.parameters.map((parameter) => checkParameter(context, parameter));
  if (parameters.length === 1 && parameters[0]!.declared.type === VOID && !parameters[0]!.name) parameters = [];

  const attributes = new Map([...leading, ...trailing].map((attribute) => [attribute.name, attribute]));
  const kernel = words.has('kernel');
  const internal = words.has('static') || (words.has('inline') && !words.has('extern') && !kernel);
  const scalarOnly = returns.kind === 'scalar' && parameters.every(({ declared }) => declared.type.kind !== 'vector');
  const symbol: FunctionSymbol = {
    name: at.text,
    at,
    returns,
    parameters: parameters.map(({ declared }) => declared.type),
    origin: context.settings.inLibrary ? 'library' : internal ? 'internal' : 'external',
    overloadable: attributes.has('overloadable') && !kernel,
    componentwise: context.settings.inLibrary && words.has('__componentwise') && scalarOnly,
    kernel,
    cold: attributes.has('noinline'),
    requiredLocalSize: checkRequiredSize(context, attributes.get('reqd_work_group_size')),
    definition: undefined,
  };
  return { symbol, parameters };
}

function checkParameter(context: Context, syntax: Syntax.TypeName): ParameterDeclaration {
  const { at, name, derivations } = syntax.declarator;
  // The length of an array parameter means nothing, and so need not be constant.
  const unsized = derivations.map((one) =>
    one === derivations.at(-1) && one.kind === 'array' ? { ...one, length: undefined } : one,
  );
  let declared = checkTypeName(context, { ...syntax, declarator: { ...syntax.declarator, derivations: unsized } });
  const { type, alias, space = 'private' } = declared;
  if (type.kind === 'array') declared = { type: pointerTo(type.element, qualifiersOf(declared)), alias };
  else if (type.kind === 'image' || type.kind === 'sampler') declared = { ...declared, space: undefined };
  else if (space !== 'private') context.fail(at, `a parameter cannot be __${space}: only what it points to can`);
  return { at, name: name?.text ?? '', declared };
}

function checkRequiredSize(
  context: Context,
  attribute: Syntax.Attribute | undefined,
): FunctionSymbol['requiredLocalSize'] {
  if (!attribute) return undefined;
  const sizes = attribute.args.map((arg) => Number(checkInteger(context, arg, 'a work-group size')));
  if (sizes.length !== 3 || sizes.some((size) => size < 1))
    context.fail(attribute.at, `${attribute.name} takes three positive sizes`);
  return sizes as [number, number, number];
}

/** Gives the one symbol that stands for every declaration of the function. */
export function declareFunction(context: Context, fresh: FunctionSymbol): FunctionSymbol {
  const { at, name, parameters } = fresh;
  const { names } = context.scopes[0]!;
  const found = names.get(name);
  if (found && found.kind !== 'functions' && found.kind !== 'invalid')
    context.fail(at, `'${name}' is already declared, and not as a function`);
  const binding = found?.kind === 'functions' ? found : { kind: 'functions' as const, overloads: [] };
  names.set(name, binding);
  context.scope.names.set(name, binding);

  const alike = (other: FunctionSymbol) =>
    other.parameters.length === parameters.length &&
    other.parameters.every((type, index) => sameType(type, parameters[index]!));
  const earlier = binding.overloads.find(alike);
  const clashes = earlier
    ? !sameType(earlier.returns, fresh.returns)
    : binding.overloads.some((other) => !other.overloadable || !fresh.overloadable);
  if (clashes) context.fail(at, `'${name}' was declared earlier with another type`);
  if (!earlier) {
    binding.overloads.push(fresh);
    context.functions.push(fresh);
    return fresh;
  }
  earlier.kernel ||= fresh.kernel;
  earlier.cold ||= fresh.cold;
  earlier.requiredLocalSize ??= fresh.requiredLocalSize;
  return earlier;
}
