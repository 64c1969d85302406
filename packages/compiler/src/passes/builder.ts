import type {
  Body,
  Constant,
  Definition,
  Instruction,
  MemoryObject,
  Operator,
  Root,
  Statement,
  Value,
  ValueType,
} from '../ir/index.js';
import { constant, evaluate, OPERATORS, operandsOf, resultsOf } from '../ir/index.js';
import { fold } from './fold.js';
import { narrow } from './narrow.js';
import { rangeOfResult } from './ranges.js';

interface Scope {
  readonly kind: 'arm' | 'block' | 'loop';
  readonly depth: number;
  readonly statements: Statement[];
}

/**
 * Appends statements to nested bodies. An instruction is folded, shared with an equal one that is in sight, and placed
 * before the loops that it does not depend on. Equal constants and roots are one object, so `===` compares values.
 */
export class Builder {
  readonly #scopes: Scope[] = [];
  readonly #places = new Map<Value, { readonly id: number; scope: Scope | undefined }>();
  readonly #shared = new Map<string, readonly Value[]>();
  readonly #leaves = new Map<string | MemoryObject, Constant | Root>();

  /** Builds one body. `fill` returns its yields, or nothing if it ended in a `break`. */
  body(kind: Scope['kind'], parameters: readonly Definition[], fill: () => readonly Value[] | undefined): Body {
    const scope: Scope = { kind, depth: this.#scopes.length, statements: [] };
    this.#scopes.push(scope);
    for (const parameter of parameters) this.#place(parameter, scope);
    const yields = fill() ?? [];
    this.#scopes.pop();
    return { statements: scope.statements, yields };
  }

  /** Appends a statement as it is. It may come from a finished body, whose values then come into sight. */
  append(statement: Statement, scope = this.#scopes.at(-1)!): void {
    scope.statements.push(statement);
    for (const result of resultsOf(statement)) this.#place(result, scope);
  }

  leaf<T extends Constant | Root>(value: T): T {
    const key = value.kind === 'root' ? value.object : value.type + value.bits;
    const known = this.#leaves.get(key);
    if (known) return known as T;
    this.#leaves.set(key, value);
    this.#place(value, undefined);
    return value;
  }

  constant(type: ValueType, value: number | bigint | boolean): Constant {
    return this.leaf(constant(type, value));
  }

  operation(operator: Operator, type: ValueType, ...operands: Value[]): Value {
    if (operator === 'multiplyAdd') return this.instruction(operator, { kind: 'operation', type, operator, operands });
    if (operands.every((operand) => operand.kind === 'constant')) return this.leaf(evaluate(operator, type, operands));
    if ('commutative' in OPERATORS[operator] && this.#rank(operands[0]!) < this.#rank(operands[1]!)) operands.reverse();
    const simpler = fold(this, operator, type, operands) ?? narrow(this, operator, type, operands);
    if (simpler) return simpler;
    const range = rangeOfResult(operator, type, operands);
    if (range && range[0] === range[1]) return this.constant(type, range[0]);
    return this.instruction(operator, { kind: 'operation', type, operator, operands, range });
  }

  /** `name` tells the instruction from others with the same type and operands. */
  instruction(name: string, instruction: Instruction): Value {
    return this.share(name + instruction.type, instruction, true)[0]!;
  }

  /** Appends the statement unless one of the same name and operands is in sight, and gives the results. */
  share(name: string, statement: Statement, movable: boolean): readonly Value[] {
    let key = name;
    let depth = 0;
    for (const operand of operandsOf(statement)) {
      const place = this.#places.get(operand)!;
      key += ` ${place.id}`;
      depth = Math.max(depth, place.scope?.depth ?? 0);
    }
    const known = this.#shared.get(key);
    if (known && this.#isOpen(this.#places.get(known[0]!)!.scope!)) return known;
    this.append(statement, movable ? this.#outsideLoops(depth) : undefined);
    const results = resultsOf(statement);
    this.#shared.set(key, results);
    return results;
  }

  /** How many bodies enclose the value's definition. */
  depthOf(value: Value): number {
    return this.#places.get(value)!.scope?.depth ?? 0;
  }

  /** A test of whether the builder is still within the body where it is now. */
  whileHere(): () => boolean {
    const scope = this.#scopes.at(-1)!;
    return () => this.#isOpen(scope);
  }

  #isOpen(scope: Scope): boolean {
    return this.#scopes[scope.depth] === scope;
  }

  /** Never leaves an arm of an `if`: that would run a rare path's work every time. */
  #outsideLoops(depth: number): Scope {
    let target = this.#scopes.length - 1;
    for (let at = target; at > depth && this.#scopes[at]!.kind !== 'arm'; at--)
      if (this.#scopes[at]!.kind === 'loop') target = at - 1;
    return this.#scopes[target]!;
  }

  /** Constants rank lowest, and so become the second operand. */
  #rank(value: Value): number {
    return value.kind === 'constant' ? -1 : this.#places.get(value)!.id;
  }

  #place(value: Value, scope: Scope | undefined): void {
    const place = this.#places.get(value);
    if (place) place.scope = scope;
    else this.#places.set(value, { id: this.#places.size, scope });
  }
}
