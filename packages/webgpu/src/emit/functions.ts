// Writes one function's statements as WGSL.
import type { FloatRules } from '@sdk/compiler';
import type {
  AtomicOperator,
  Body,
  Call,
  Construct,
  Label,
  MemoryAccess,
  Operation,
  Procedure,
  Statement,
  Value,
} from '@sdk/compiler/ir';
import { forEachStatement, forEachUse, leaves, someStatement } from '@sdk/compiler/ir';
import { ALL_NATIVES } from '../natives.js';
import { bankOf } from './accesses.js';
import type { Bank } from './banks.js';
import { findStorageBarriers, VOTE } from './barriers.js';
import { productsOf, spellConstant, spellFused, spellOperand, spellOperation, TYPES } from './operations.js';

export interface Surroundings {
  readonly floats: FloatRules;
  /**
   * The usual software adapter, SwiftShader, has two faults that shape the code:
   * - It zeroes what a work-item loaded in its last round of a loop, if others go on. So each loop opens with an exit that
   *   is never taken, and no later code can use its values but as saved results.
   * - Its time to compile a loop doubles with each `if` and `else` in it, or other two paths of equal length that meet. So
   *   the arms become two `if`s, and a block becomes a loop of one round.
   */
  readonly isSoftware: boolean;
  nameOf(callee: Procedure): string;
  /** Declares the correctly rounded form of an operator, and gives its name. */
  round(operator: 'divide' | 'sqrt'): string;
  /** Declares an atomic function that WGSL lacks, for one bank, and gives its name. */
  emulate(operator: AtomicOperator, bank: Bank): string;
}

/** An enclosing block or loop. WGSL's `break` leaves only the innermost, so a flag carries it further. */
interface Target {
  readonly label: Label;
  readonly results: readonly Value[];
  flag?: string;
  /** The flags of the breaks that pass through it. */
  readonly passing: Set<string>;
  left: boolean;
}

const ATOMICS: Partial<Record<AtomicOperator, string>> = {
  add: 'atomicAdd',
  subtract: 'atomicSub',
  and: 'atomicAnd',
  or: 'atomicOr',
  xor: 'atomicXor',
  minUnsigned: 'atomicMin',
  maxUnsigned: 'atomicMax',
  exchange: 'atomicExchange',
};

const SPARE_EXIT = '  if zero != 0u { break; }';

/** WGSL may not prove such a barrier uniform inside a loop that work-items leave at different places. */
function waits(body: Body): boolean {
  return someStatement(
    body,
    (statement) => statement.kind === 'barrier' || (statement.kind === 'call' && statement.callee === VOTE),
  );
}

export class FunctionWriter {
  readonly lines: string[] = [];
  readonly #surroundings: Surroundings;
  readonly #names = new Map<Value, string>();
  readonly #targets: Target[] = [];
  readonly #storageBarriers: ReadonlySet<Statement>;
  /** Each sum's product, for the two that are emitted as one. */
  readonly #fused = new Map<Operation, Operation>();
  readonly #absorbed = new Set<Statement>();
  #count = 0;
  #depth = 1;

  constructor(body: Body, surroundings: Surroundings) {
    this.#surroundings = surroundings;
    this.#storageBarriers = findStorageBarriers(body);
    if (!surroundings.floats.contracts) return;
    const uses = new Map<Value, number>();
    forEachUse(body, (value) => uses.set(value, (uses.get(value) ?? 0) + 1));
    forEachStatement(body, (sum) => {
      const product = sum.kind === 'operation' && productsOf(sum).find((each) => uses.get(each) === 1);
      if (!product) return;
      this.#fused.set(sum, product);
      this.#absorbed.add(product);
    });
  }

  readonly spell = (value: Value): string => {
    if (value.kind === 'constant') return spellConstant(value);
    if (!this.#names.has(value)) this.#names.set(value, this.#fresh());
    return this.#names.get(value)!;
  };

  write(body: Body): void {
    for (const statement of body.statements) if (!this.#absorbed.has(statement)) this.#statement(statement);
  }

  #fresh(): string {
    return `v${this.#count++}`;
  }

  #line(text: string): void {
    this.lines.push('  '.repeat(this.#depth) + text);
  }

  #let(expression: string): string {
    const name = this.#fresh();
    this.#line(`let ${name} = ${expression};`);
    return name;
  }

  #assign(targets: readonly string[], values: readonly Value[]): void {
    for (const [index, value] of values.entries()) this.#line(`${targets[index]} = ${this.spell(value)};`);
  }

  /** Names the results of an expression that gives one value, or a vector or struct with these members. */
  #define(results: readonly Value[], expression: string, member: (index: number) => string): void {
    const name = this.#let(expression);
    for (const [index, result] of results.entries())
      this.#names.set(result, results.length === 1 ? name : `${name}.${member(index)}`);
  }

  #statement(statement: Statement): void {
    switch (statement.kind) {
      case 'operation':
        this.#names.set(statement, this.#let(this.#expression(statement)));
        break;
      case 'query':
        this.#names.set(statement, `${statement.query === 'localId' ? 'local' : 'group'}_id.${'xyz'[statement.index]}`);
        break;
      case 'load':
      case 'store':
      case 'atomic':
        this.#access(statement);
        break;
      case 'barrier':
        if (this.#storageBarriers.has(statement)) this.#line('storageBarrier();');
        this.#line('workgroupBarrier();');
        break;
      case 'call':
        this.#call(statement);
        break;
      case 'break':
        this.#break(statement.label, statement.values);
        break;
      case 'if':
      case 'block':
      case 'loop':
        this.#construct(statement);
    }
  }

  #expression(operation: Operation): string {
    const { operator, operands } = operation;
    if (this.#surroundings.floats.roundsDivision && (operator === 'divide' || operator === 'sqrt'))
      return `${this.#surroundings.round(operator)}(${operands.map(this.spell).join(', ')})`;
    const product = this.#fused.get(operation);
    return product ? spellFused(operation, product, this.spell) : spellOperation(operation, this.spell);
  }

  #access(access: MemoryAccess): void {
    const { name, unit, atomic, home, size } = bankOf(access);
    const { offset } = access;
    const isPart = access.kind === 'load' && access.results.length < unit;
    // WGSL refuses a constant index outside an array, even in code that never runs.
    const isInside =
      offset.kind === 'constant' && Number(offset.bits) >>> 0 < (size || 2 ** 32) / 4 / (isPart ? 1 : unit);
    const known = isInside ? Number(offset.bits) : undefined;
    const index = offset.kind === 'constant' && !isInside ? this.#let(this.spell(offset)) : this.spell(offset);
    const values = access.kind === 'load' ? [] : access.values.map(this.spell);
    const element = (at: string) => (home === 'texture' ? `${name}_load(${at})` : `${name}[${at}]`);
    if (access.kind === 'atomic') {
      const builtIn = ATOMICS[access.operator];
      const callee = builtIn ?? this.#surroundings.emulate(access.operator, bankOf(access));
      this.#define(
        access.results,
        `${callee}(${builtIn ? `&${element(index)}` : index}, ${values.join(', ')})`,
        String,
      );
    } else if (access.kind === 'store') {
      const value = unit === 1 ? values[0] : `vec${unit}(${values.join(', ')})`;
      if (home === 'texture') this.#line(`${name}_store(${index}, ${value});`);
      else this.#line(atomic ? `atomicStore(&${element(index)}, ${value});` : `${element(index)} = ${value};`);
    } else if (!isPart) {
      this.#define(access.results, atomic ? `atomicLoad(&${element(index)})` : element(index), (at) => 'xyzw'[at]!);
    } else {
      const part =
        known === undefined
          ? `${element(`${index} / ${unit}u`)}[${index} % ${unit}u]`
          : `${element(String(Math.floor(known / unit)))}.${'xyzw'[known % unit]}`;
      this.#define(access.results, part, String);
    }
  }

  #call({ callee, values, results }: Call): void {
    // A constant outside a function's domain would be refused, where the same value at run time is not.
    const operands = values.map((value) =>
      value.kind === 'constant' ? this.#let(spellOperand(value, this.spell)) : this.spell(value),
    );
    const text = `${callee.native ? '' : this.#surroundings.nameOf(callee)}(${operands.join(', ')})`;
    if (callee.native) {
      const expressions = ALL_NATIVES[callee.name]!(...operands);
      for (const [index, result] of results.entries()) this.#names.set(result, this.#let(expressions[index]!));
    } else if (results.length === 0) this.#line(`${text};`);
    else this.#define(results, text, (index) => `r${index}`);
  }

  #break(label: Label, values: readonly Value[]): void {
    const position = this.#targets.findLastIndex((target) => target.label === label);
    const [target, ...crossed] = this.#targets.slice(position) as [Target, ...Target[]];
    this.#assign(target.results.map(this.spell), values);
    target.left = true;
    if (crossed.length > 0) {
      target.flag ??= `left_${this.#fresh()}`;
      this.#line(`${target.flag} = true;`);
      for (const inner of crossed) inner.passing.add(target.flag);
    }
    this.#line('break;');
  }

  #nested(body: Body, into: readonly string[], first?: () => void): void {
    this.#depth++;
    first?.();
    this.write(body);
    if (!leaves(body)) this.#assign(into, body.yields);
    this.#depth--;
  }

  #construct(construct: Construct): void {
    const { isSoftware } = this.#surroundings;
    const results = construct.results.map(this.spell);
    for (const [index, { type }] of construct.results.entries()) this.#line(`var ${results[index]}: ${TYPES[type]};`);
    if (construct.kind === 'if') {
      const { condition, whenTrue, whenFalse } = construct;
      const test = this.spell(condition);
      const splits = isSoftware && !leaves(whenTrue) && !leaves(whenFalse);
      this.#line(`if ${test} {`);
      this.#nested(whenTrue, results);
      if (whenFalse.statements.length + whenFalse.yields.length > 0)
        this.#line(splits ? `} if !${test} {` : '} else {');
      this.#nested(whenFalse, results);
      this.#line('}');
      return;
    }

    const target: Target = { label: construct.label, results: construct.results, passing: new Set(), left: false };
    const declarations = this.lines.push('') - 1;
    this.#targets.push(target);
    if (construct.kind === 'block') {
      const loops = isSoftware && !waits(construct.body);
      this.#line(loops ? 'loop { {' : 'switch 0 { default {');
      this.#nested(construct.body, results);
      this.#line(loops ? '} break; }' : '} }');
    } else {
      const carried = construct.initial.map(() => this.#fresh());
      for (const [index, value] of construct.initial.entries())
        this.#line(`var ${carried[index]} = ${this.spell(value)};`);
      this.#line('loop {');
      if (isSoftware) this.#line(SPARE_EXIT);
      this.#nested(construct.body, carried, () => {
        for (const [index, parameter] of construct.parameters.entries())
          this.#names.set(parameter, this.#let(carried[index]!));
      });
      // WGSL refuses a loop with no way out.
      if (!target.left && target.passing.size === 0) this.#line(SPARE_EXIT);
      this.#line('}');
    }
    this.#targets.pop();
    if (target.flag) this.lines[declarations] = `${'  '.repeat(this.#depth)}var ${target.flag} = false;`;
    if (target.passing.size > 0) this.#line(`if ${[...target.passing].join(' | ')} { break; }`);
  }
}
