// Turns variables into results and loop parameters: static single assignment, on structured control flow.
import type { Body, Construct, Definition, Label, Statement, Value, Variable } from '../ir/index.js';
import { bodiesOf, constant, isConstruct, leaves, withOperands } from '../ir/index.js';

/**
 * `aliases` names values that stand for others. Every body of the result either ends in a `break` or yields in full.
 * Results that turn out unused are left for `removeDeadCode`.
 */
export function removeVariables(
  root: Body,
  returns: readonly Value['type'][],
  aliases = new Map<Value, Value>(),
): Body {
  const carried = findCarried(root);
  const current = new Map<Variable, Value>();
  const targets = new Map<Label, readonly Variable[]>();

  const resolve = (value: Value): Value => (aliases.has(value) ? resolve(aliases.get(value)!) : value);
  const read = (variable: Variable) => current.get(variable) ?? constant(variable.type, 0);
  const define = (variables: readonly Variable[]) =>
    variables.map((variable) => {
      const definition: Definition = { kind: 'definition', type: variable.type, name: variable.name };
      current.set(variable, definition);
      return definition;
    });

  function convertBody(body: Body, due: readonly Value['type'][], variables: readonly Variable[]): Body {
    const statements: Statement[] = [];
    for (const statement of body.statements) {
      if (statement.kind === 'get') aliases.set(statement, read(statement.variable));
      else if (statement.kind === 'set') current.set(statement.variable, resolve(statement.value));
      else statements.push(convert(statement));
    }
    if (leaves(body)) return { statements, yields: [] };
    const yields = due.map((type, index) => resolve(body.yields[index] ?? constant(type, 0)));
    return { statements, yields: [...yields, ...variables.map(read)] };
  }

  function convert(original: Statement): Statement {
    const statement = withOperands(original, resolve);
    if (statement.kind === 'break')
      return { ...statement, values: [...statement.values, ...targets.get(statement.label)!.map(read)] };
    if (!isConstruct(statement)) {
      if (statement !== original && (statement.kind === 'operation' || statement.kind === 'imageQuery'))
        aliases.set(original as Value, statement);
      return statement;
    }
    const variables = carried.get(original as Construct)!;
    const due = (statement.kind === 'loop' ? statement.parameters : statement.results).map(({ type }) => type);
    const before = variables.map(read);
    const results = () => [...statement.results, ...define(variables)];
    if (statement.kind === 'if') {
      const whenTrue = convertBody(statement.whenTrue, due, variables);
      for (const [index, variable] of variables.entries()) current.set(variable, before[index]!);
      return {
        ...statement,
        whenTrue,
        whenFalse: convertBody(statement.whenFalse, due, variables),
        results: results(),
      };
    }
    targets.set(statement.label, variables);
    if (statement.kind === 'block')
      return { ...statement, body: convertBody(statement.body, due, variables), results: results() };
    const parameters = [...statement.parameters, ...define(variables)];
    const body = convertBody(statement.body, due, variables);
    return { ...statement, parameters, initial: [...statement.initial, ...before], body, results: results() };
  }

  return convertBody(root, returns, []);
}

/** For each construct, the variables set inside it whose values may matter outside it or in its next round. */
function findCarried(root: Body): Map<Construct, Variable[]> {
  // A variable is confined to the body that first sets it, if it appears only there and after that.
  const homes = new Map<Variable, Body | undefined>();
  const open = new Set<Body>();
  const findHomes = (body: Body) => {
    open.add(body);
    for (const statement of body.statements) {
      for (const inner of bodiesOf(statement)) findHomes(inner);
      if (statement.kind !== 'get' && statement.kind !== 'set') continue;
      const { variable } = statement;
      if (!homes.has(variable)) homes.set(variable, statement.kind === 'set' ? body : undefined);
      else if (!open.has(homes.get(variable)!)) homes.set(variable, undefined);
    }
    open.delete(body);
  };
  findHomes(root);

  const carried = new Map<Construct, Variable[]>();
  const collect = (body: Body, into: Set<Variable>) => {
    const add = (variable: Variable) => homes.get(variable) === body || into.add(variable);
    for (const statement of body.statements) {
      if (statement.kind === 'set') add(statement.variable);
      if (!isConstruct(statement)) continue;
      const inside = new Set<Variable>();
      for (const inner of bodiesOf(statement)) collect(inner, inside);
      carried.set(statement, [...inside]);
      inside.forEach(add);
    }
  };
  collect(root, new Set());
  return carried;
}
