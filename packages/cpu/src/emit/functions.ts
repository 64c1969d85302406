// What every emitted function has: its gang, its invariants at the entry, and one exit for faults.
import type { Body, Procedure, Statement, Value } from '@sdk/compiler/ir';
import { forEachStatement, resultsOf } from '@sdk/compiler/ir';
import { FAULT } from '../layout.js';
import { Code } from '../wasm/code.js';
import { i32, i64, op, store, typed } from '../wasm/expression.js';
import type { Import } from '../wasm/module.js';
import { findBroadcasts } from './access/broadcasts.js';
import { planAnchors } from './anchors.js';
import { emitBody } from './control.js';
import { emptyForms, type Gang, times, type Unit, wasmType } from './gang.js';
import { findLifetimes } from './lifetimes.js';
import { findShapes, type Shapes, uniformityOf } from './shapes.js';
import { emitStatement } from './statements.js';
import { planStretches } from './stretches.js';
import { define, scalarOf } from './values.js';

export interface FunctionPlan {
  readonly body: Body;
  readonly shapes: Shapes;
  readonly lanes: number;
  readonly laneDimension: number;
  /** Group and global ids take 64 bits. */
  readonly wide: boolean;
  readonly slots: ReadonlyMap<Value, number>;
}

/** The first two parameters of `code` are the launch and the thread's block. `fill` ends by returning. */
export function emitFunction(unit: Unit, code: Code, plan: FunctionPlan, fill: (gang: Gang) => void): void {
  const { body, shapes, lanes, laneDimension, wide, slots } = plan;
  const [launch, thread] = [code.parameters[0]!, code.parameters[1]!];
  const ids = (zero: (value: number) => ReturnType<typeof i32>) => times(3, () => code.variable(zero(0)));
  const place = { laneDimension, groupId: ids(wide ? i64 : i32), localId: ids(i32), globalId: ids(wide ? i64 : i32) };
  const record = {
    site: code.local('i32'),
    root: code.local('i32'),
    offset: code.local('i64'),
    lane: code.local('i32'),
  };

  const lifetimes = findLifetimes(body, shapes.lazy);
  const unread = new Set<Statement>();
  forEachStatement(body, (statement) => {
    if (statement.kind === 'atomic' && !lifetimes.outlives(statement.results[0]!, statement)) unread.add(statement);
  });
  const plans = {
    anchors: planAnchors(body, shapes, lifetimes, lanes),
    stretches: planStretches(body, shapes, lifetimes),
    broadcasts: lanes > 1 ? findBroadcasts(body, shapes) : new Set<never>(),
    unread,
  };

  code.pin = (local) => store(thread, FAULT.spare, local);
  code.block((exit) => {
    const gang: Gang = {
      ...{ unit, code, lanes, shapes, slots, launch, thread, place },
      full: 2 ** lanes - 1,
      frame: code.variable(i32(0)),
      mask: code.variable(i32(1)),
      fault: { exit, ...record },
      plans,
      trusted: new Map(),
      forms: emptyForms(),
    };
    code.atEntry(() =>
      forEachStatement(body, (statement) => {
        if (shapes.invariant.has(resultsOf(statement)[0]!)) emitStatement(gang, statement);
      }),
    );
    fill(gang);
  });

  for (const field of ['site', 'root', 'offset'] as const) code.emit(store(thread, FAULT[field], record[field]));
  for (const [dimension, id] of place.globalId.entries()) {
    const first = wide ? id : op('i64.extend_i32_u', id);
    const own = dimension === laneDimension ? typed('add', first, op('i64.extend_i32_u', record.lane)) : first;
    code.emit(store(thread, FAULT.globalId + 8 * dimension, own));
  }
  code.trap();
}

/** A cold procedure, as scalar code that gangs call lane by lane. Its third parameter is the caller's frame. */
export function emitProcedure(unit: Unit, { parameters, returns, body }: Procedure): Code {
  const code = new Code(['i32', 'i32', 'i32', ...parameters.map(({ type }) => wasmType(type))], returns.map(wasmType));
  const shapes = findShapes(body, uniformityOf(body, 1, 0), 1);
  emitFunction(unit, code, { body, shapes, lanes: 1, laneDimension: 0, wide: false, slots: new Map() }, (gang) => {
    code.set(gang.frame, code.parameters[2]!);
    for (const [index, parameter] of parameters.entries()) define(gang, parameter, [code.parameters[index + 3]!]);
    const flow = { gang, labels: new Map(), waiting: [gang.fault.exit], park: () => {} };
    if (emitBody(flow, body)) code.return(body.yields.map((value) => scalarOf(gang, value)));
  });
  return code;
}

export function importOf({ name, parameters, returns }: Procedure): Import {
  return { name, parameters: parameters.map(({ type }) => ({ type: wasmType(type) })), results: returns.map(wasmType) };
}
