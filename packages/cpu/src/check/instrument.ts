// Adds calls of the monitor's hooks to a kernel that was lowered with notes, and a taint beside every value.
// It runs before the shared passes, so what they merge or drop is still checked as the source has it.
import type {
  Body,
  Call,
  Construct,
  Kernel,
  MemoryAccess,
  Note,
  Operation,
  Position,
  Procedure,
  Statement,
  Value,
  Variable,
} from '@sdk/compiler/ir';
import { constant, ELEMENTS, leaves, withBodies } from '@sdk/compiler/ir';
import { spanOf } from '@sdk/compiler/passes';
import { type AccessSite, type CheckSite, FENCES } from './plan.js';
import {
  awaitsCopies,
  hasBarrier,
  hasPositions,
  isArithmetic,
  isAsynchronousCopy,
  onlyComputes,
} from './procedures.js';
import { CLEAN, define, Writer } from './writer.js';

/** What the functions of one kernel share. */
interface Unit {
  readonly tracing: boolean;
  readonly sites: CheckSite[];
  /** The user's functions, instrumented. A built-in is instrumented for each call, whose position it takes. */
  readonly procedures: Map<Procedure, Procedure>;
}

const NOWHERE: Position = { file: '<unknown>', line: 1, column: 1 };
const LONGEST_LINE = 500;

export function instrument(kernel: Kernel, tracing: boolean): { kernel: Kernel; sites: CheckSite[] } {
  const unit: Unit = { tracing, sites: [], procedures: new Map() };
  return { kernel: { ...kernel, body: new Instrumenter(unit, NOWHERE).kernel(kernel.body) }, sites: unit.sites };
}

/** Instruments one function. Each list of results, yields or arguments is followed by the list of its taints. */
class Instrumenter {
  readonly #unit: Unit;
  readonly #out = new Writer();
  readonly #taints = new Map<Value, Value>();
  readonly #shadows = new Map<Variable, Variable>();
  #procedure: Procedure | undefined;
  /** The latest position met, for statements that have none. */
  #at: Position;
  /** See `Hooks.stop`. */
  #path: Value = CLEAN;
  /** In a built-in, the taint of all that has steered it. That is no misuse yet: it passes to the results. */
  #steering: Variable | undefined;

  constructor(unit: Unit, at: Position) {
    this.#unit = unit;
    this.#at = at;
  }

  kernel(body: Body): Body {
    const out = this.#out;
    return out.body(() => {
      out.hook('start', out.number(out.flatIndex('groupId', 'groupCount')), this.#item());
      for (const statement of body.statements) this.#statement(statement);
      out.hook('stop', 0, 0);
      return [];
    });
  }

  procedure(original: Procedure): Procedure {
    this.#procedure = original;
    const path = define('i32');
    this.#path = path;
    const parameters = [...this.#withNewTaints(original.parameters), path];
    const returns = [...original.returns, ...original.returns.map(() => 'i32' as const)];
    if (onlyComputes(original)) this.#steering = { type: 'i32', name: 'steering' };
    const body = this.#body(original.body, undefined, (yields) => this.#steeredTaints(yields));
    return { ...original, parameters, returns, body, cold: false };
  }

  #taintOf = (value: Value): Value => this.#taints.get(value) ?? CLEAN;

  #withTaints(values: readonly Value[]): Value[] {
    return [...values, ...values.map(this.#taintOf)];
  }

  #steeredTaints(values: readonly Value[]): Value[] {
    const steering = this.#steering ? this.#out.emit({ kind: 'get', type: 'i32', variable: this.#steering }) : CLEAN;
    return values.map((value) => this.#out.join([this.#taintOf(value), steering]));
  }

  #withNewTaints<T extends Value>(values: readonly T[]) {
    const taints = values.map(() => define('i32'));
    this.#taint(values, taints);
    return [...values, ...taints];
  }

  #taint(values: readonly Value[], taints: readonly Value[]): void {
    for (const [index, value] of values.entries()) this.#taints.set(value, taints[index] ?? taints[0]!);
  }

  #shadowOf(variable: Variable): Variable {
    if (!this.#shadows.has(variable)) this.#shadows.set(variable, { type: 'i32', name: variable.name });
    return this.#shadows.get(variable)!;
  }

  #site<T extends Omit<CheckSite, 'at'>>(site: T): number {
    const at = { ...this.#at, sourceLine: this.#at.sourceLine?.slice(0, LONGEST_LINE) };
    return this.#unit.sites.push({ ...site, at } as CheckSite);
  }

  #item(): Value {
    return this.#out.apply('wrap', 'i32', this.#out.flatIndex('localId', 'localSize'));
  }

  #body(body: Body, prologue?: () => void, taintsOf = (yields: readonly Value[]) => yields.map(this.#taintOf)): Body {
    return this.#out.body(() => {
      prologue?.();
      for (const statement of body.statements) this.#statement(statement);
      return leaves(body) ? [] : [...body.yields, ...taintsOf(body.yields)];
    });
  }

  #statement(statement: Statement): void {
    const out = this.#out;
    if ('at' in statement) this.#at = statement.at ?? this.#at;
    switch (statement.kind) {
      case 'operation':
        this.#taints.set(out.emit(statement), this.#taintOfResult(statement));
        break;
      case 'get':
        this.#taints.set(
          out.emit(statement),
          out.emit({ kind: 'get', type: 'i32', variable: this.#shadowOf(statement.variable) }),
        );
        break;
      case 'set':
        out.emit(statement);
        out.emit({ ...statement, variable: this.#shadowOf(statement.variable), value: this.#taintOf(statement.value) });
        break;
      case 'break':
        out.emit({ ...statement, values: this.#withTaints(statement.values) });
        break;
      case 'load':
      case 'store':
      case 'atomic':
        this.#access(statement);
        break;
      case 'barrier': {
        const flags = statement.flags ?? FENCES.local | FENCES.global;
        const site = this.#site({ kind: 'barrier', flags, awaitsCopies: this.#isIn(awaitsCopies) });
        out.hook('stop', site, this.#path);
        out.emit(statement);
        out.hook('resume', this.#item());
        break;
      }
      case 'call':
        if (statement.note) this.#note(statement, statement.note);
        else this.#call(statement);
        break;
      case 'if':
      case 'block':
      case 'loop':
        this.#construct(statement);
        break;
      default:
        out.emit(statement);
    }
  }

  #isIn(test: (procedure: Procedure) => boolean): boolean {
    return this.#procedure !== undefined && test(this.#procedure);
  }

  /** Lowering evaluates both sides of a short `?:`, `&&` or `||`, and the side that C would skip must not count. */
  #taintOfResult({ operator, type, operands }: Operation): Value {
    const out = this.#out;
    const taints = operands.map(this.#taintOf);
    if (taints.every((taint) => taint === CLEAN)) return CLEAN;
    if (operator === 'select')
      return out.join([taints[0]!, out.apply('select', 'i32', operands[0]!, taints[1]!, taints[2]!)]);
    if (type !== 'bool' || (operator !== 'and' && operator !== 'or')) return out.join(taints);
    const arms = operator === 'and' ? [taints[1]!, CLEAN] : [CLEAN, taints[1]!];
    return out.join([taints[0]!, out.apply('select', 'i32', operands[0]!, ...arms)]);
  }

  #checkUse(site: number, values: readonly Value[]): void {
    const taint = this.#out.join(values.map(this.#taintOf));
    this.#out.when(taint, () => void this.#out.hook('misuse', site, taint));
  }

  #steerBy(site: number, value: Value): void {
    const variable = this.#steering;
    if (variable) this.#out.emit({ kind: 'set', variable, value: this.#steeredTaints([value])[0]!, at: undefined });
    else this.#checkUse(site, [value]);
  }

  #show(site: number, values: readonly Value[]): void {
    const out = this.#out;
    out.when(out.hook('traced'), () => {
      for (const [index, value] of values.entries())
        out.hook('show', site, index, out.bits(value), this.#taintOf(value));
      return [];
    });
  }

  #construct(statement: Construct): void {
    const out = this.#out;
    if (statement.kind === 'if') {
      const site = this.#site({ kind: 'branch' });
      this.#steerBy(site, statement.condition);
      if (this.#unit.tracing && statement.at) this.#show(site, [statement.condition]);
    }
    // Lowering gives loops no parameters. One that stands for a backward `goto` has no rounds that the source can count.
    const counted = statement.kind === 'loop' && statement.label.name === 'loop' && hasBarrier(statement.body);
    const outer = this.#path;
    const round: Variable = { type: 'i32', name: 'round' };
    const countRound = () => {
      this.#path = out.hash([out.emit({ kind: 'get', type: 'i32', variable: round })]);
      out.emit({ kind: 'set', variable: round, value: this.#path, at: undefined });
    };
    if (counted) out.emit({ kind: 'set', variable: round, value: outer, at: undefined });
    const rebuilt = withBodies(statement, (body) => this.#body(body, counted ? countRound : undefined));
    this.#path = outer;
    out.emit({ ...rebuilt, results: this.#withNewTaints(statement.results) });
  }

  #call(call: Call): void {
    const out = this.#out;
    const { callee, values, results } = call;
    if (isArithmetic(callee)) {
      this.#taint(results, [out.join(values.map(this.#taintOf))]);
      out.emit(call);
      return;
    }
    const { procedures } = this.#unit;
    if (isAsynchronousCopy(callee)) {
      const site = this.#site({ kind: 'copy' });
      // The last argument is an event, which need not be set.
      this.#checkUse(site, values.slice(0, -1));
      out.hook('copy', site, out.hash(values.slice(0, -1)));
    }
    const instrumented = procedures.get(callee) ?? new Instrumenter(this.#unit, this.#at).procedure(callee);
    if (hasPositions(callee.body)) procedures.set(callee, instrumented);
    const path = hasBarrier(callee.body) ? out.hash([this.#path, this.#site({ kind: 'call' })]) : CLEAN;
    out.emit({
      ...call,
      callee: instrumented,
      values: [...this.#withTaints(values), path],
      results: this.#withNewTaints(results),
    });
  }

  #note({ values, results }: Call, note: Note): void {
    const out = this.#out;
    if (note.kind === 'value' && !this.#unit.tracing) return;
    const site = this.#site({ ...note, types: values.map(({ type }) => type) });
    if (note.kind === 'value') this.#show(site, values);
    else if (note.kind === 'subscript') {
      const inside = out.apply('lessUnsigned', 'bool', values[0]!, constant('i64', note.length));
      const known = out.apply('equal', 'bool', this.#taintOf(values[0]!), 0);
      const outside = out.apply('select', 'i32', inside, 0, out.apply('select', 'i32', known, 1, 0));
      out.when(outside, () => void out.hook('overrun', site, out.number(values[0]!)));
    } else if (values.length > 0) out.hook('unset', site, values[0]!);
    else {
      out.define(
        results,
        results.map(({ type }) => constant(type, 0)),
      );
      this.#taint(results, [constant('i32', site)]);
    }
  }

  #access(access: MemoryAccess): void {
    const out = this.#out;
    const { root, offset } = access;
    if (root.kind === 'root' && root.object.kind === 'arguments' && offset.kind === 'constant') {
      out.emit(access);
      return;
    }
    const site = this.#site(describeAccess(access, this.#isIn(isAsynchronousCopy)));
    // A built-in stays inside its own tables, whatever it is given.
    if (root.kind === 'root') this.#steerBy(site, offset);
    else this.#checkUse(site, [root, offset]);
    const place = out.number(offset);
    const asked = out.hook('access', site, root, place);
    const given = access.kind === 'load' ? [] : this.#steeredTaints(access.values);
    const flag = out.join([asked, ...given]);
    const current = (like: readonly Value[]) =>
      out.emit({ ...access, kind: 'load', results: like.map(({ type }) => define(type)) }).results;
    const tell = (before: readonly Value[], after: readonly Value[], taints: readonly Value[]) =>
      after.map((value, index) =>
        out.hook(
          'element',
          site,
          root,
          place,
          index,
          out.bits(before[index]!),
          out.bits(value),
          taints[index] ?? CLEAN,
        ),
      );

    if (access.kind === 'store') out.when(flag, () => void tell(current(access.values), access.values, given));
    out.emit(access);
    if (access.kind === 'store') return;
    const { results } = access;
    this.#taint(
      results,
      out.when(flag, () => tell(results, access.kind === 'load' ? results : current(results), [out.join(given)])),
    );
  }
}

function describeAccess(access: MemoryAccess, asynchronous: boolean): AccessSite {
  const { kind, root, space, element, declared, at } = access;
  // The library casts freely, as `vload4` must, so only its elements need be aligned.
  const align = access.unaligned ? 1 : ((at && declared?.align) ?? ELEMENTS[element].size);
  return {
    kind: 'access',
    action: kind === 'load' ? (access.volatile ? 'volatileRead' : 'read') : kind === 'store' ? 'write' : 'atomic',
    ...{ space, element, align, asynchronous },
    unsigned: declared?.unsigned ?? false,
    bytes: spanOf(access),
    name: root.kind === 'root' ? root.object.name : undefined,
    replaces: kind === 'store' || (kind === 'atomic' && access.operator === 'exchange'),
    raw: access.raw ?? false,
  };
}
