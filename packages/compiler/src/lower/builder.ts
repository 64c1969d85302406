import {
  type Body,
  type Constant,
  constant,
  type Definition,
  evaluate,
  type Label,
  type Operator,
  type Position,
  type Statement,
  type Value,
  type ValueType,
  type Variable,
} from '../ir/index.js';

export const FALSE = constant('bool', false);
export const TRUE = constant('bool', true);
export const definitions = (types: readonly ValueType[]): Definition[] =>
  types.map((type) => ({ kind: 'definition', type }));

/** The most statements that the arms of a choice may hold and still both be run. */
const SPECULATION_LIMIT = 12;
const SLOW = /^(divide|remainder|sqrt)/;

/** Appends statements to a body. It folds constants, and drops what follows a `break`. */
export class Builder {
  #statements: Statement[] = [];
  readonly #breaks = new Map<Label, number>();

  get ended(): boolean {
    return this.#statements.at(-1)?.kind === 'break';
  }

  emit<Emitted extends Statement>(statement: Emitted): Emitted {
    if (!this.ended) this.#statements.push(statement);
    return statement;
  }

  apply(operator: Operator, type: ValueType, ...operands: Value[]): Value {
    if (operands.every((operand): operand is Constant => operand.kind === 'constant'))
      return evaluate(operator, type, operands);
    const [left, right] = operands as [Value, Value?];
    if (right?.kind === 'constant' && type[0] === 'i') {
      if (operator === 'add' && !right.bits) return left;
      if (operator === 'multiply' && Number(right.bits) === 1) return left;
    }
    if (operator === 'add' && type[0] === 'i' && left.kind === 'constant' && !left.bits) return right!;
    return this.emit({ kind: 'operation', type, operator, operands });
  }

  /** An operator whose result has its operands' type. */
  combine(operator: Operator, left: Value, right: Value | number): Value {
    return this.apply(operator, left.type, left, typeof right === 'number' ? constant(left.type, right) : right);
  }

  compare(operator: Operator, left: Value, right: Value | number | bigint): Value {
    return this.apply(operator, 'bool', left, typeof right === 'object' ? right : constant(left.type, right));
  }

  select(condition: Value, whenTrue: Value, whenFalse: Value): Value {
    if (condition.kind === 'constant') return condition.bits ? whenTrue : whenFalse;
    if (whenFalse === FALSE) return this.apply('and', 'bool', condition, whenTrue);
    if (whenTrue === TRUE) return this.apply('or', 'bool', condition, whenFalse);
    return this.apply('select', whenTrue.type, condition, whenTrue, whenFalse);
  }

  get(variable: Variable): Value {
    return this.emit({ kind: 'get', type: variable.type, variable });
  }

  set(variable: Variable, value: Value, at?: Position): void {
    this.emit({ kind: 'set', variable, value, at });
  }

  break(label: Label, values: readonly Value[] = []): void {
    if (!this.ended) this.#breaks.set(label, (this.#breaks.get(label) ?? 0) + 1);
    this.emit({ kind: 'break', label, values });
  }

  /** A body of its own. What `build` returns is what it yields. */
  body(build: () => readonly Value[]): Body {
    const outer = this.#statements;
    const statements: Statement[] = [];
    this.#statements = statements;
    const values = build();
    const yields = this.ended ? [] : values;
    this.#statements = outer;
    return { statements, yields };
  }

  /** A choice between values. Short arms with no effect become a `select`. */
  choose(
    condition: Value,
    types: readonly ValueType[],
    buildTrue: () => readonly Value[],
    buildFalse: () => readonly Value[],
    at?: Position,
  ): readonly Value[] {
    if (condition.kind === 'constant') return condition.bits ? buildTrue() : buildFalse();
    const whenTrue = this.body(buildTrue);
    const whenFalse = this.body(buildFalse);
    if (whenTrue.statements.length + whenFalse.statements.length <= SPECULATION_LIMIT) {
      const both = [...whenTrue.statements, ...whenFalse.statements];
      if (both.every((one) => one.kind === 'get' || (one.kind === 'operation' && !SLOW.test(one.operator)))) {
        for (const statement of both) this.emit(statement);
        return types.map((_, index) => this.select(condition, whenTrue.yields[index]!, whenFalse.yields[index]!));
      }
    }
    return this.emit({ kind: 'if', condition, whenTrue, whenFalse, results: definitions(types), at }).results;
  }

  branch(condition: Value, whenTrue: (() => void) | undefined, whenFalse?: () => void, at?: Position): void {
    this.choose(condition, [], yieldingNothing(whenTrue), yieldingNothing(whenFalse), at);
  }

  /** Makes no statement of its own unless something leaves it early. */
  block(name: string, types: readonly ValueType[], build: (label: Label) => readonly Value[]): readonly Value[] {
    const label = { name };
    const start = this.#statements.length;
    return this.#close(label, start, types, build(label));
  }

  /** Repeats `build` until it breaks. A loop whose body cannot come round again is only a block. */
  loop(name: string, build: (exit: Label) => void): void {
    const label = { name };
    const start = this.#statements.length;
    build(label);
    if (this.ended) this.#close(label, start, [], []);
    else {
      const body = { statements: this.#statements.splice(start), yields: [] };
      this.emit({ kind: 'loop', label, parameters: [], initial: [], body, results: [] });
    }
  }

  /** Runs `build` for each `i32` from 0 while `going` holds, and gives the first for which it did not. */
  count(going: (index: Value) => Value, build?: (index: Value) => void): Value {
    const counter: Variable = { type: 'i32', name: 'index' };
    this.set(counter, constant('i32', 0));
    this.loop('count', (exit) => {
      const index = this.get(counter);
      this.branch(going(index), undefined, () => this.break(exit));
      build?.(index);
      this.set(counter, this.combine('add', index, 1));
    });
    return this.get(counter);
  }

  #close(label: Label, start: number, types: readonly ValueType[], values: readonly Value[]): readonly Value[] {
    let yields = values;
    let breaks = this.#breaks.get(label) ?? 0;
    const last = this.#statements.at(-1);
    if (last?.kind === 'break' && last.label === label) {
      this.#statements.pop();
      yields = last.values;
      breaks--;
    }
    if (breaks === 0) return yields;
    if (this.ended) yields = [];
    const body = { statements: this.#statements.splice(start), yields };
    return this.emit({ kind: 'block', label, body, results: definitions(types) }).results;
  }
}

export function yieldingNothing<Args extends unknown[]>(build?: (...args: Args) => void): (...args: Args) => Value[] {
  return (...args) => {
    build?.(...args);
    return [];
  };
}
