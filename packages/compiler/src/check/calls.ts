import { Abandoned, wrongCount } from '../diagnostics.js';
import type { Token } from '../preprocess/token.js';
import type { Context } from './context.js';
import { coerce, convert, literal, quote, refuseHalf } from './conversions.js';
import { namedType } from './declared-types.js';
import { INTRINSICS } from './intrinsics.js';
import { bestMatches, type Match } from './overloads.js';
import { checkPrint } from './print.js';
import type { Expression, FunctionSymbol } from './tree.js';
import {
  BOOL,
  elementOf,
  INT,
  isComplete,
  isNumeric,
  LONG,
  lengthOf,
  sizeOf,
  spellType,
  type Type,
  VOID,
  vectorOf,
} from './types.js';

const CONVERSION = /^(?:as_(\w+)|convert_([a-z]+\d*)(_sat)?(?:_(rt[enpz]))?)$/;
/** For each mode, the function that rounds so to a whole number, and its direction in `__convert_directed`. */
const ROUNDINGS = { rte: ['rint', 0], rtz: ['trunc', 0], rtp: ['ceil', 1], rtn: ['floor', -1] } as const;

export function checkCall(context: Context, at: Token, args: readonly Expression[]): Expression {
  const name = at.text;
  const { builtIns, inLibrary, skipped } = context.settings;
  const binding = context.find(name);
  if (binding?.kind === 'invalid') throw new Abandoned();
  if (binding && binding.kind !== 'functions') context.fail(at, `'${name}' is not a function`);
  const visible = inLibrary || !name.startsWith('__');
  const inBuiltIns = visible && builtIns.has(name);

  if (binding) return callOwn(context, at, binding.overloads, inBuiltIns, args);
  const intrinsic = visible ? INTRINSICS.get(name) : undefined;
  if (intrinsic) {
    requireArity(context, at, args, intrinsic.arity);
    return intrinsic.check(context, at, args);
  }
  if (inBuiltIns) return callBuiltIn(context, at, name, args);
  if (name === 'printf') return checkPrint(context, at, args);
  if (name === '__builtin_expect') {
    requireArity(context, at, args, 2);
    return coerce(context, args[0]!, LONG);
  }
  const conversion = checkNamedConversion(context, at, args);
  if (conversion) return conversion;
  if (skipped.has(name)) throw new Abandoned();
  return context.fail(at, `the function '${name}' is not declared`);
}

function requireArity(context: Context, at: Token, args: readonly Expression[], arity: number): void {
  if (args.length !== arity) context.fail(at, `'${at.text}' ${wrongCount(arity, args.length)}`);
}

/** As in clang, built-ins of the same name stay in the running. The program's own function wins any tie. */
function callOwn(
  context: Context,
  at: Token,
  overloads: readonly FunctionSymbol[],
  inBuiltIns: boolean,
  args: readonly Expression[],
): Expression {
  const rivals = inBuiltIns ? [...context.settings.builtIns.candidates(at.text, [])].at(-1)! : [];
  const matches = bestMatches([...overloads, ...rivals], args);
  const own = matches.filter(({ callee }) => callee.origin !== 'library');
  const callee = overloads[0]!;
  if (callee.overloadable || matches.length > 0)
    return call(context, at, choose(context, at, own.length > 0 ? own : matches, args), args);
  requireArity(context, at, args, callee.parameters.length);
  return call(context, at, { callee, parameters: callee.parameters, lanes: 1, ranks: [] }, args);
}

function callBuiltIn(context: Context, at: Token, name: string, args: readonly Expression[]): Expression {
  const types = args.map(({ type }) => type);
  let matches: Match[] = [];
  for (const candidates of context.settings.builtIns.candidates(name, types)) {
    matches = bestMatches(candidates, args);
    if (matches.length === 1) break;
  }
  const access = /^(read|write)_image/.exec(name)?.[1];
  if (access && !context.settings.inLibrary && types[0]?.kind === 'image' && types[0].access !== access)
    context.fail(at, `'${name}' needs a ${access}_only image`);
  const [pointer] = types;
  const wideAtomic = name.startsWith('atom') && pointer?.kind === 'pointer' && sizeOf(pointer.target) === 8;
  if (wideAtomic && !context.settings.target.features.has('int64-atomics'))
    context.reporter.unsupported(at, 'this device has no 64-bit atomics');
  return call(context, at, choose(context, at, matches, args), args);
}

function choose(context: Context, at: Token, matches: readonly Match[], args: readonly Expression[]): Match {
  if (matches.length === 1) return matches[0]!;
  const list = (types: readonly Type[]) => `(${types.map(spellType).join(', ')})`;
  const given = list(args.map(({ type }) => type));
  if (matches.length === 0) context.fail(at, `no overload of '${at.text}' takes ${given}`);
  const rivals = matches.slice(0, 3).map(({ parameters }) => list(parameters));
  return context.fail(at, `'${at.text}' with ${given} is ambiguous: cast the arguments to ${rivals.join(' or ')}`);
}

function call(
  context: Context,
  at: Token,
  { callee, parameters, lanes }: Match,
  given: readonly Expression[],
): Expression {
  const { returns } = callee;
  const args = given.map((arg, index) => {
    const due = parameters[index]!;
    if (
      callee.origin !== 'library' &&
      due.kind === 'image' &&
      arg.type.kind === 'image' &&
      due.access !== arg.type.access
    )
      context.fail(arg.at, `'${callee.name}' needs a ${due.access}_only image here`);
    return coerce(context, arg, due);
  });
  if (returns !== VOID && !isComplete(returns))
    context.fail(at, `'${callee.name}' returns the incomplete type ${quote(returns)}`);
  const callees = callee.origin === 'library' ? undefined : context.function?.callees;
  if (callees?.has(callee)) callees.get(callee)!.push(at);
  else callees?.set(callee, [at]);
  return {
    kind: 'call',
    type: returns.kind === 'scalar' ? vectorOf(returns, lanes) : returns,
    at,
    callee,
    args,
    lanes,
  };
}

export function checkReinterpret(context: Context, at: Token, operand: Expression, type: Type): Expression {
  const plain = (one: Type) => isNumeric(one) && one !== BOOL;
  if (!plain(type) || !plain(operand.type) || sizeOf(type) !== sizeOf(operand.type))
    context.fail(
      at,
      `${quote(operand.type)} cannot be reinterpreted as ${quote(type)}: they must be numbers of one size`,
    );
  refuseHalf(context, at, type);
  return { kind: 'reinterpret', type, at, operand };
}

/** `as_type` and `convert_type`, whose names are too many to list. */
function checkNamedConversion(context: Context, at: Token, args: readonly Expression[]): Expression | undefined {
  const [, reinterpreted, converted, saturate, rounding] = CONVERSION.exec(at.text) ?? [];
  const type = namedType(context, at, reinterpreted ?? converted ?? '');
  if (!type || !isNumeric(type) || type === BOOL) return undefined;
  const element = elementOf(type);
  if (saturate && element.family === 'float') return undefined;
  requireArity(context, at, args, 1);
  let operand = args[0]!;
  if (reinterpreted) return checkReinterpret(context, at, operand, type);

  refuseHalf(context, at, type);
  if (operand.type === BOOL) operand = convert(operand, INT);
  const from = operand.type;
  if (!isNumeric(from) || lengthOf(from) !== lengthOf(type))
    context.fail(at, `'${at.text}' cannot take ${quote(from)}`);
  const example = literal(at, element, 0);
  const [toInteger, direction] = ROUNDINGS[(rounding ?? 'rtz') as keyof typeof ROUNDINGS];
  if (element.family === 'float' && rounding && rounding !== 'rte')
    return callBuiltIn(context, at, '__convert_directed', [example, operand, literal(at, INT, direction)]);
  if (element.family !== 'float' && elementOf(from).family === 'float' && toInteger !== 'trunc')
    operand = callBuiltIn(context, at, toInteger, [operand]);
  if (saturate) return callBuiltIn(context, at, '__convert_saturated', [example, operand]);
  return { kind: 'convert', type, at, operand };
}
