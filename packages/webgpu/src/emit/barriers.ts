// WGSL refuses a barrier unless it can prove that the whole work-group gets there. Where it cannot, every work-item
// goes through the code around the barrier, and those that should be elsewhere skip the work.
import type { Body, Construct, Definition, Label, Procedure, Statement, Value, Variable } from '@sdk/compiler/ir';
import {
  bodiesOf,
  constant,
  forEachStatement,
  isAccess,
  isConstruct,
  isInstruction,
  leaves,
  resultsOf,
  withBodies,
} from '@sdk/compiler/ir';
import { analyzeUniformity, removeDeadCode, removeVariables } from '@sdk/compiler/passes';
import { bankOf } from './accesses.js';
import type { Bank } from './banks.js';

const EMPTY: Body = { statements: [], yields: [] };

/** Whether any work-item of the group passes `true`. The emitter supplies it. */
export const VOTE: Procedure = {
  name: 'vote',
  parameters: [{ kind: 'definition', type: 'bool' }],
  returns: ['bool'],
  objects: [],
  body: EMPTY,
  cold: true,
};

export function makeBarriersUniform(root: Body): Body {
  const waits = new Set<Statement>();
  const findWaits = ({ statements }: Body): boolean =>
    statements.filter((statement) => {
      const found = statement.kind === 'barrier' || bodiesOf(statement).map(findWaits).includes(true);
      return found && waits.add(statement);
    }).length > 0;
  if (!findWaits(root)) return root;

  const { divergent } = analyzeUniformity(
    root,
    ({ query }) => query === 'localId',
    (statement) =>
      (statement.kind === 'call' && !statement.callee.native) ||
      (statement.kind === 'load' && !isReadOnly(bankOf(statement))),
  );
  const aliases = new Map<Value, Value>();
  const rewrite = (body: Body): Body => ({
    ...body,
    statements: body.statements.flatMap((statement) => {
      if (!isConstruct(statement) || !waits.has(statement)) return statement;
      if (!divergent.has(statement.kind === 'if' ? statement : statement.label)) return withBodies(statement, rewrite);
      return new Predication(waits, aliases).flatten(statement);
    }),
  });
  return removeDeadCode(removeVariables(rewrite(root), [], aliases));
}

const isReadOnly = ({ home, written }: Bank) => !written && (home === 'storage' || home === 'uniform');

/** A place where a work-item can wait to become active again, with the variables that carry values there. */
interface Landing {
  readonly number: Value;
  readonly variables: readonly Variable[];
}

/** Flattens one construct. No `break` leaves it, since the label of one that did would be divergent too. */
class Predication {
  readonly #waits: ReadonlySet<Statement>;
  readonly #aliases: Map<Value, Value>;
  /** 0 while the work-item is active, and otherwise the number of its landing. */
  readonly #state: Variable = { type: 'i32', name: 'state' };
  readonly #landings = new Map<Label, Landing>();
  #count = 0;

  constructor(waits: ReadonlySet<Statement>, aliases: Map<Value, Value>) {
    this.#waits = waits;
    this.#aliases = aliases;
  }

  flatten(construct: Construct): Statement[] {
    const end = this.#landing(construct.results);
    const statements: Statement[] = [];
    if (construct.kind === 'if') {
      const otherwise = this.#landing([]);
      const skip = { statements: this.#leave(otherwise, []), yields: [] };
      const { condition, at } = construct;
      statements.push(
        ...this.#whenActive([{ kind: 'if', condition, whenTrue: EMPTY, whenFalse: skip, results: [], at }]),
        ...this.#body(construct.whenTrue, end),
        ...this.#land(otherwise, []),
        ...this.#body(construct.whenFalse, end),
      );
    } else {
      this.#landings.set(construct.label, end);
      statements.push(...(construct.kind === 'block' ? this.#body(construct.body, end) : this.#loop(construct)));
    }
    return [...statements, ...this.#land(end, construct.results)];
  }

  #loop({ parameters, initial, body }: Extract<Construct, { kind: 'loop' }>): Statement[] {
    const top = this.#landing(parameters);
    const label = { name: 'all' };
    const test = this.#isAt(top.number);
    const goesOn: Definition = { kind: 'definition', type: 'bool' };
    const exit: Body = { statements: [{ kind: 'break', label, values: [] }], yields: [] };
    const statements: Statement[] = [
      ...test,
      { kind: 'call', callee: VOTE, values: [test[1]], results: [goesOn], at: undefined },
      { kind: 'if', condition: goesOn, whenTrue: EMPTY, whenFalse: exit, results: [], at: undefined },
      ...this.#land(top, parameters),
      ...this.#body(body, top),
    ];
    return [
      ...this.#whenActive(this.#leave(top, initial)),
      { kind: 'loop', label, parameters: [], initial: [], body: { statements, yields: [] }, results: [] },
    ];
  }

  #body(body: Body, next: Landing): Statement[] {
    const statements = body.statements.flatMap((statement) => {
      if (isInstruction(statement) || statement.kind === 'barrier') return statement;
      return this.#waits.has(statement) ? this.flatten(statement as Construct) : this.#guard(statement);
    });
    return leaves(body) ? statements : [...statements, ...this.#whenActive(this.#leave(next, body.yields))];
  }

  /** Runs a statement without barriers if the work-item is active. */
  #guard(statement: Statement): Statement[] {
    const label = { name: 'guarded' };
    const redirect = (each: Statement): Statement[] => {
      const landing = each.kind === 'break' && this.#landings.get(each.label);
      if (landing) return [...this.#leave(landing, each.values), { kind: 'break', label, values: [] }];
      return [withBodies(each, (body) => ({ ...body, statements: body.statements.flatMap(redirect) }))];
    };
    const originals = resultsOf(statement) as readonly Definition[];
    const results = originals.map((result) => ({ ...result }));
    const variables = this.#variables(originals);
    const statements = [
      ...redirect('results' in statement ? { ...statement, results } : statement),
      ...this.#set(variables, results),
    ];
    const block: Statement = { kind: 'block', label, body: { statements, yields: [] }, results: [] };
    return [...this.#whenActive(isAccess(statement) ? statements : [block]), ...this.#get(variables, originals)];
  }

  #variables(values: readonly Value[]): Variable[] {
    return values.map(({ type }) => ({ type, name: 'carried' }));
  }

  #landing(values: readonly Value[]): Landing {
    return { number: constant('i32', ++this.#count), variables: this.#variables(values) };
  }

  #set(variables: readonly Variable[], values: readonly Value[]): Statement[] {
    return variables.map((variable, index) => ({ kind: 'set', variable, value: values[index]!, at: undefined }));
  }

  #get(variables: readonly Variable[], originals: readonly Value[]): Statement[] {
    return variables.map((variable, index) => {
      const value = { kind: 'get', type: variable.type, variable } as const;
      this.#aliases.set(originals[index]!, value);
      return value;
    });
  }

  #leave({ number, variables }: Landing, values: readonly Value[]): Statement[] {
    return this.#set([...variables, this.#state], [...values, number]);
  }

  #land({ number, variables }: Landing, originals: readonly Value[]): Statement[] {
    return [...this.#when(number, this.#set([this.#state], [constant('i32', 0)])), ...this.#get(variables, originals)];
  }

  #isAt(number: Value) {
    const state = { kind: 'get', type: 'i32', variable: this.#state } as const;
    return [state, { kind: 'operation', operator: 'equal', type: 'bool', operands: [state, number] }] as const;
  }

  #when(number: Value, statements: Statement[]): Statement[] {
    const test = this.#isAt(number);
    const whenTrue = { statements, yields: [] };
    return [...test, { kind: 'if', condition: test[1], whenTrue, whenFalse: EMPTY, results: [], at: undefined }];
  }

  #whenActive(statements: Statement[]): Statement[] {
    return this.#when(constant('i32', 0), statements);
  }
}

/** The barriers with accesses to one buffer on both sides, one of them a write. The others need not order storage. */
export function findStorageBarriers(root: Body): Set<Statement> {
  // All within a loop has one time, since any of it may come before any other.
  let time = 0;
  const barriers = new Map<Statement, number>();
  const times = new Map<Bank, { reads: number[]; writes: number[] }>();
  const note = (statement: Statement) => {
    if (statement.kind === 'barrier') barriers.set(statement, time);
    if (!isAccess(statement) || bankOf(statement).home !== 'storage') return;
    if (!times.has(bankOf(statement))) times.set(bankOf(statement), { reads: [], writes: [] });
    times.get(bankOf(statement))![statement.kind === 'load' ? 'reads' : 'writes'].push(time);
  };
  const visit = (statement: Statement) => {
    time++;
    note(statement);
    if (statement.kind === 'loop') forEachStatement(statement.body, note);
    else for (const body of bodiesOf(statement)) body.statements.forEach(visit);
  };
  root.statements.forEach(visit);

  const spans = (at: number, before: number[], after: number[]) => before[0]! <= at && after.at(-1)! >= at;
  const orders = (at: number) =>
    [...times.values()].some(
      ({ reads, writes }) => spans(at, writes, writes) || spans(at, writes, reads) || spans(at, reads, writes),
    );
  return new Set([...barriers].flatMap(([barrier, at]) => (orders(at) ? barrier : [])));
}
