// Appends the statements that instrumenting adds. The shared passes tidy them afterwards.
import type { Body, Definition, Operator, Procedure, RangeQuery, Statement, Value, ValueType } from '@sdk/compiler/ir';
import { constant } from '@sdk/compiler/ir';
import { HOOK_TYPES, type Hooks } from './plan.js';

export const CLEAN = constant('i32', 0);

export const define = (type: ValueType): Definition => ({ kind: 'definition', type });

const HOOKS = new Map(
  Object.entries(HOOK_TYPES).map(([name, [parameters, returns]]): [string, Procedure] => {
    const body = { statements: [], yields: [] };
    return [name, { name, parameters: parameters.map(define), returns, objects: [], body, cold: true, external: true }];
  }),
);

/** A number stands for an `i32`. */
type Operand = Value | number;

const toValue = (operand: Operand) => (typeof operand === 'number' ? constant('i32', operand) : operand);

export class Writer {
  #statements: Statement[] = [];

  emit<T extends Statement>(statement: T): T {
    this.#statements.push(statement);
    return statement;
  }

  body(fill: () => readonly Value[] | undefined): Body {
    const outer = this.#statements;
    const statements: Statement[] = [];
    this.#statements = statements;
    const yields = fill() ?? [];
    this.#statements = outer;
    return { statements, yields };
  }

  apply(operator: Operator, type: ValueType, ...operands: Operand[]): Value {
    return this.emit({ kind: 'operation', operator, type, operands: operands.map(toValue) });
  }

  hook(name: keyof Hooks, ...operands: Operand[]): Value {
    const callee = HOOKS.get(name)!;
    const results = callee.returns.map(define);
    return this.emit({ kind: 'call', callee, values: operands.map(toValue), results, at: undefined }).results[0]!;
  }

  /** Gives values to the results of a statement that has been taken out. */
  define(results: readonly Definition[], yields: readonly Value[]): void {
    this.emit({ kind: 'block', label: { name: 'values' }, body: { statements: [], yields }, results });
  }

  /** Runs `fill` if an `i32` is not 0. Gives the taints that it returns, which are otherwise clean. */
  when(flag: Value, fill: () => readonly Value[] | undefined): readonly Value[] {
    const whenTrue = this.body(fill);
    const whenFalse = { statements: [], yields: whenTrue.yields.map(() => CLEAN) };
    if (flag === CLEAN) return whenFalse.yields;
    const condition = this.apply('notEqual', 'bool', flag, 0);
    const results = whenTrue.yields.map(() => define('i32'));
    return this.emit({ kind: 'if', condition, whenTrue, whenFalse, results, at: undefined }).results;
  }

  /** A taint that is clean only if all of these are. */
  join(taints: readonly Value[]): Value {
    const [first = CLEAN, ...rest] = new Set(taints.filter((taint) => taint !== CLEAN));
    return rest.reduce((joined, taint) => this.apply('maxUnsigned', 'i32', joined, taint), first);
  }

  /** Any value's bits, as an `i64`. */
  bits(value: Value): Value {
    if (value.type === 'i64') return value;
    if (value.type === 'f64') return this.apply('bitcast', 'i64', value);
    if (value.type === 'bool') return this.bits(this.apply('select', 'i32', value, 1, 0));
    return this.apply('extendSigned', 'i64', value.type === 'f32' ? this.apply('bitcast', 'i32', value) : value);
  }

  /** An `i64` as a number that JavaScript takes without making a bigint. */
  number(value: Value): Value {
    return this.apply('signedToFloat', 'f64', value);
  }

  hash(values: readonly Operand[]): Value {
    return values.map(toValue).reduce(
      (hash, value) => {
        const word = value.type === 'i32' ? value : this.apply('wrap', 'i32', this.bits(value));
        return this.apply('add', 'i32', this.apply('multiply', 'i32', hash, 0x01000193), word);
      },
      constant('i32', 1),
    );
  }

  /** Ids as one `i64`, with dimension 0 running fastest. */
  flatIndex(id: RangeQuery, extent: RangeQuery): Value {
    const ask = (query: RangeQuery, index: number) => this.emit({ kind: 'query', type: 'i64', query, index });
    return [1, 0].reduce<Value>(
      (outer, index) =>
        this.apply('add', 'i64', this.apply('multiply', 'i64', outer, ask(extent, index)), ask(id, index)),
      ask(id, 2),
    );
  }
}
