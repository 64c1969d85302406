// V8 before Node 24 makes all the loads of a block first and the arithmetic last, so long code spills what it loads. An
// anchor is a branch, never taken, that needs the results so far: they are then computed before the next loads.
import type { Body, Statement, Value } from '@sdk/compiler/ir';
import { bodiesOf, isConstruct, operandsOf } from '@sdk/compiler/ir';
import { FAULT, MARGIN } from '../layout.js';
import { op, store } from '../wasm/expression.js';
import { type Gang, registerCount } from './gang.js';
import type { Lifetimes } from './lifetimes.js';
import type { Shapes } from './shapes.js';
import { formOf } from './values.js';

/** Loaded registers that have been used for the last time, and that an anchor would free. */
const WORTH_FREEING = 8;
const MOST_WAITING = 64;

/** The values to anchor before each statement. */
export function planAnchors(root: Body, shapes: Shapes, lifetimes: Lifetimes, lanes: number): Map<Statement, Value[]> {
  const anchors = new Map<Statement, Value[]>();
  const size = (value: Value) =>
    shapes.shorts.has(value) ? lanes / 8 : shapes.varying.has(value) ? registerCount({ lanes }, value.type) : 1;
  const visit = ({ statements }: Body) => {
    let loaded: Value[] = [];
    const derived = new Set<Value>();
    for (const [index, statement] of statements.entries()) {
      bodiesOf(statement).forEach(visit);
      if (isConstruct(statement) || statement.kind === 'barrier') {
        loaded = [];
        derived.clear();
      } else if (statement.kind === 'operation') {
        if (operandsOf(statement).some((operand) => derived.has(operand))) derived.add(statement);
      } else if (statement.kind === 'load' && !shapes.invariant.has(statement.results[0]!)) {
        const isLive = (value: Value) => lifetimes.outlives(value, statements[index - 1]!);
        const freed = loaded.reduce((sum, value) => sum + (isLive(value) ? 0 : size(value)), 0);
        if (freed >= WORTH_FREEING) {
          const live = [...derived].filter(isLive);
          const results = live.filter((value) => value.kind === 'operation' && !shapes.lazy.has(value));
          if (results.length > 0) anchors.set(statement, results);
          loaded = loaded.filter(isLive);
          derived.clear();
          for (const value of loaded) derived.add(value);
        }
        loaded = [...loaded.slice(-MOST_WAITING), ...statement.results];
        for (const result of statement.results) derived.add(result);
      }
    }
  };
  visit(root);
  return anchors;
}

export function emitAnchor(gang: Gang, values: readonly Value[]): void {
  const { code, unit } = gang;
  const parts = values.flatMap((value) => formOf(gang, value));
  // No launch lies below the margin. The engine would drop a test that it had seen before.
  code.if(op('i32.eq', gang.launch, unit.anchorCount++ % MARGIN), () => {
    for (const part of parts) code.emit(store(gang.thread, FAULT.spare, part));
    code.trap();
  });
}
