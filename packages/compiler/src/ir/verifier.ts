import { ELEMENTS } from './constants.js';
import type { Body, Kernel, Label, Operation, Procedure, Statement, Value } from './nodes.js';
import { OPERATORS, type OperatorRule, type ValueType } from './operators.js';
import { isAccess, operandsOf, resultsOf } from './walk.js';

/** Throws if the kernel, or a procedure that it calls, breaks a rule of `nodes.ts`. That is a fault of the compiler. */
export function verifyKernel(kernel: Kernel): void {
  const callees = new Set<Procedure>();
  verifyFunction({ name: kernel.signature.name, parameters: [], returns: [], body: kernel.body }, callees);
  for (const procedure of callees) verifyFunction(procedure, callees);
}

const typesOf = (values: readonly Value[]) => values.map((value) => value.type);

function verifyFunction(
  { name, parameters, returns, body }: Pick<Procedure, 'name' | 'parameters' | 'returns' | 'body'>,
  callees: Set<Procedure>,
): void {
  const visible = new Set<Value>();
  const defined = new Set<Value>();
  const labels = new Map<Label, { types: readonly ValueType[]; reached: boolean }>();

  function check(holds: boolean, rule: string): void {
    if (!holds) throw new Error(`Invalid IR in ${name}: ${rule}`);
  }
  function match(values: readonly Value[], types: readonly ValueType[], what: string): void {
    check(typesOf(values).join() === types.join(), `${what} has (${typesOf(values)}) where (${types}) is due`);
  }
  function use(values: readonly Value[], user: string): void {
    for (const value of values)
      check(value.kind === 'constant' || value.kind === 'root' || visible.has(value), `${user} uses a hidden value`);
  }

  /** Returns whether control can run off the end. */
  function verifyBody(inner: Body, due: readonly ValueType[], own: readonly Value[] = []): boolean {
    const scope: Value[] = [];
    const define = (value: Value) => {
      check(!defined.has(value), 'a value is defined twice');
      defined.add(value);
      visible.add(value);
      scope.push(value);
    };
    own.forEach(define);
    let runsOn = true;
    for (const statement of inner.statements) {
      use(operandsOf(statement), statement.kind === 'operation' ? statement.operator : statement.kind);
      check(statement.kind !== 'break' || statement === inner.statements.at(-1), 'a statement follows a break');
      runsOn = verifyStatement(statement) && runsOn;
      resultsOf(statement).forEach(define);
    }
    use(inner.yields, 'a yield');
    if (runsOn) match(inner.yields, due, 'a yield');
    for (const value of scope) visible.delete(value);
    return runsOn;
  }

  function verifyOperation({ operator, operands, type }: Operation): void {
    const rule: OperatorRule = OPERATORS[operator];
    check(operands.length === rule.arity, `${operator} has ${operands.length} operands`);
    const shared = operands.at(-1)!.type;
    const due = operands.map(() => shared);
    if (operator === 'select') due[0] = 'bool';
    if (operator === 'packPointer') due.splice(0, 2, 'i32', 'i64');
    match(operands, due, operator);
    check(rule.operands.includes(shared), `${operator} does not take ${shared}`);
    check(rule.result === 'same' ? type === shared : rule.result.includes(type), `${operator} does not give ${type}`);
  }

  function verifyStatement(statement: Statement): boolean {
    if (isAccess(statement)) {
      match([statement.root, statement.offset], ['i32', statement.offset.type === 'i32' ? 'i32' : 'i64'], 'an address');
      const elements = [...operandsOf(statement).slice(2), ...resultsOf(statement)];
      check(elements.length >= 1 && elements.length <= 16, `a ${statement.kind} has ${elements.length} elements`);
      match(elements, Array(elements.length).fill(ELEMENTS[statement.element].type), `a ${statement.kind}`);
    }
    switch (statement.kind) {
      case 'operation':
        verifyOperation(statement);
        return true;
      case 'get':
      case 'set':
        match([statement.kind === 'get' ? statement : statement.value], [statement.variable.type], statement.kind);
        return true;
      case 'call':
        callees.add(statement.callee);
        match(statement.values, typesOf(statement.callee.parameters), `a call of ${statement.callee.name}`);
        match(statement.results, statement.callee.returns, `the result of ${statement.callee.name}`);
        return true;
      case 'if': {
        match([statement.condition], ['bool'], 'a condition');
        const types = typesOf(statement.results);
        return [verifyBody(statement.whenTrue, types), verifyBody(statement.whenFalse, types)].includes(true);
      }
      case 'block':
      case 'loop': {
        const target = { types: typesOf(statement.results), reached: false };
        check(!labels.has(statement.label), 'a label encloses itself');
        labels.set(statement.label, target);
        if (statement.kind === 'loop') {
          match(statement.initial, typesOf(statement.parameters), 'the start of a loop');
          verifyBody(statement.body, typesOf(statement.parameters), statement.parameters);
        } else if (verifyBody(statement.body, target.types)) target.reached = true;
        labels.delete(statement.label);
        return target.reached;
      }
      case 'break': {
        const target = labels.get(statement.label);
        check(target !== undefined, `break ${statement.label.name} is outside its label`);
        match(statement.values, target!.types, 'a break');
        target!.reached = true;
        return false;
      }
      default:
        return true;
    }
  }

  verifyBody(body, returns, parameters);
}
