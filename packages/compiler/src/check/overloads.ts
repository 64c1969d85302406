// Overload resolution, with clang's ranks.
import { dropsQualifiers, isNullPointer, promoted } from './conversions.js';
import type { Expression, FunctionSymbol } from './tree.js';
import { DOUBLE, FLOAT, isInteger, lengthOf, pointerTo, sameType, type Type, VOID, vectorOf } from './types.js';

export interface Match {
  readonly callee: FunctionSymbol;
  /** What each argument converts to. */
  readonly parameters: readonly Type[];
  readonly lanes: number;
  readonly ranks: readonly number[];
}

const EXACT = 0;
const PROMOTION = 1;
const CONVERSION = 2;
const WIDENING = 3;

/** The one best overload, or else all the viable ones that none beats. */
export function bestMatches(candidates: readonly FunctionSymbol[], args: readonly Expression[]): Match[] {
  const viable = candidates.flatMap((callee) => match(callee, args) ?? []);
  const beats = (a: Match, b: Match) =>
    a.ranks.every((rank, index) => rank <= b.ranks[index]!) && a.ranks.some((rank, index) => rank < b.ranks[index]!);
  return viable.filter((one) => !viable.some((other) => beats(other, one)));
}

function match(callee: FunctionSymbol, args: readonly Expression[]): Match | undefined {
  if (callee.parameters.length !== args.length) return undefined;
  const lanes = callee.componentwise ? Math.max(1, ...args.map(({ type }) => lengthOf(type))) : 1;
  const parameters = callee.componentwise
    ? callee.parameters.map((parameter, index) => spread(parameter, args[index]!.type, lanes))
    : callee.parameters;
  const ranks: number[] = [];
  for (const [index, arg] of args.entries()) {
    const rank = rankOf(arg, parameters[index]!);
    if (rank === undefined) return undefined;
    ranks.push(rank);
  }
  return { callee, parameters, lanes, ranks };
}

/** What a componentwise function's parameter stands for, given its argument. */
function spread(parameter: Type, arg: Type, lanes: number): Type {
  if (parameter.kind === 'scalar' && arg.kind === 'vector') return vectorOf(parameter, lanes);
  if (parameter.kind !== 'pointer' || parameter.target.kind !== 'scalar' || arg.kind !== 'pointer') return parameter;
  if (parameter.qualifiers.space !== 'private' || parameter.qualifiers.const || arg.qualifiers.space === 'constant')
    return parameter;
  return pointerTo(vectorOf(parameter.target, lanes), { ...arg.qualifiers, const: false });
}

function rankOf(arg: Expression, to: Type): number | undefined {
  const from = arg.type;
  if (from.kind === 'pointer' && to.kind === 'pointer' && from.qualifiers.space === to.qualifiers.space) {
    if (!sameType(from.target, to.target)) return to.target === VOID || from.target === VOID ? CONVERSION : undefined;
    if (dropsQualifiers(from, to)) return WIDENING;
    return dropsQualifiers(to, from) ? PROMOTION : EXACT;
  }
  if (sameType(from, to)) return EXACT;
  if (to.kind === 'pointer' || to.kind === 'event') return isNullPointer(arg) ? CONVERSION : undefined;
  if (to.kind === 'sampler') return isInteger(from) ? CONVERSION : undefined;
  if (from.kind !== 'scalar') return undefined;
  if (to.kind === 'vector') return WIDENING;
  if (to.kind !== 'scalar') return undefined;
  return promoted(from) === to || (from === FLOAT && to === DOUBLE) ? PROMOTION : CONVERSION;
}
