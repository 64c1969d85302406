// Joins the names that units share.
import type { CheckedUnit, FunctionSymbol, VariableSymbol } from '../check/tree.js';
import { sizeOf, spellType, type Type } from '../check/types.js';
import type { Reporter } from '../diagnostics.js';
import { LIMITS } from '../limits.js';

export interface Resolution {
  functionOf(symbol: FunctionSymbol): FunctionSymbol;
  variableOf(symbol: VariableSymbol): VariableSymbol;
  /** The user's functions that it can reach, each after those that it calls, and then itself. */
  reachedFrom(symbol: FunctionSymbol): FunctionSymbol[];
}

/** Each unit has its own copy of a record, so types from different units are compared by shape. */
function shapeOf(type: Type): string {
  if (type.kind === 'pointer') return `${type.qualifiers.space}*`;
  if (type.kind === 'array') return `${shapeOf(type.element)}[]`;
  return type.kind === 'record' ? `${type.keyword} ${sizeOf(type)}` : spellType(type);
}

const linkName = ({ name, overloadable, parameters }: FunctionSymbol) =>
  overloadable ? `${name}(${parameters.map(spellType)})` : name;
const functionShape = ({ returns, parameters }: FunctionSymbol) => [returns, ...parameters].map(shapeOf).join();

/** Reports names that are undefined or defined twice, and recursion. */
export function resolve(units: readonly CheckedUnit[], reporter: Reporter): Resolution {
  const functions = new Map<string, FunctionSymbol>();
  const variables = new Map<string, VariableSymbol>();
  const share = <Shared extends FunctionSymbol | VariableSymbol>(
    table: Map<string, Shared>,
    name: string,
    symbol: Shared,
  ) => {
    if (table.has(name)) reporter.error(symbol.at, `'${symbol.name}' is defined in more than one unit`);
    table.set(name, symbol);
  };
  const defined = units.flatMap((unit) => unit.functions.filter(({ definition }) => definition));
  for (const symbol of defined)
    if (symbol.origin === 'external' || symbol.kernel) share(functions, linkName(symbol), symbol);
  for (const symbol of units.flatMap((unit) => unit.variables))
    if (symbol.initializer) share(variables, symbol.name, symbol);

  const functionOf = (symbol: FunctionSymbol) =>
    symbol.definition ? symbol : (functions.get(linkName(symbol)) ?? symbol);
  const variableOf = (symbol: VariableSymbol) =>
    (symbol.external && !symbol.initializer && variables.get(symbol.name)) || symbol;
  const mismatch = (name: string) => `'${name}' is defined with another type than it is declared with`;
  for (const [used, at] of units.flatMap((unit) => [...unit.usedVariables])) {
    if (!variableOf(used).initializer) reporter.error(at, `'${used.name}' is declared but never defined`);
    else if (shapeOf(variableOf(used).type) !== shapeOf(used.type)) reporter.error(at, mismatch(used.name));
  }
  for (const [callee, [at]] of defined.flatMap((symbol) => [...symbol.definition!().callees])) {
    const found = functionOf(callee);
    if (!found.definition) reporter.error(at, `'${callee.name}' is declared but never defined`);
    else if (found !== callee && functionShape(found) !== functionShape(callee))
      reporter.error(at, mismatch(callee.name));
  }
  reporter.finish();

  /** Depth first, with a stack of its own. A height of 0 marks a function that is still open. */
  function walk(roots: readonly FunctionSymbol[]): FunctionSymbol[] {
    const order: FunctionSymbol[] = [];
    const heights = new Map<FunctionSymbol, number>();
    const enter = (symbol: FunctionSymbol) => {
      heights.set(symbol, 0);
      return { symbol, calls: [...symbol.definition!().callees], height: 1 };
    };
    for (const root of roots) {
      const path = heights.has(root) ? [] : [enter(root)];
      for (let top = path.at(-1); top; top = path.at(-1)) {
        const call = top.calls.at(-1);
        const callee = call && functionOf(call[0]);
        if (!callee) {
          if (top.height > LIMITS.callDepth)
            reporter.fatal(top.symbol.at, `calls are nested more than ${LIMITS.callDepth} deep`);
          heights.set(top.symbol, top.height);
          order.push(path.pop()!.symbol);
        } else if (heights.has(callee)) {
          if (heights.get(callee) === 0)
            reporter.error(call[1][0], `OpenCL C has no recursion, but this call leads back to '${callee.name}'`);
          top.height = Math.max(top.height, heights.get(callee)! + 1);
          top.calls.pop();
        } else path.push(enter(callee));
      }
    }
    return order;
  }
  const order = walk(defined);
  reporter.finish();

  const inlinedCalls = new Map<FunctionSymbol, number>();
  for (const symbol of order) {
    let total = 0;
    for (const [callee, calls] of symbol.definition!().callees)
      total += calls.length * (1 + inlinedCalls.get(functionOf(callee))!);
    inlinedCalls.set(symbol, total);
    if (symbol.kernel && total > LIMITS.inlinedCalls)
      reporter.fatal(
        symbol.at,
        `'${symbol.name}' expands to more than ${LIMITS.inlinedCalls} calls; use loops instead`,
      );
  }
  return { functionOf, variableOf, reachedFrom: (symbol) => walk([symbol]) };
}
