// Emits the statements that do not branch.
import type { Call, ImageQuery, Statement } from '@sdk/compiler/ir';
import { operandsOf, resultsOf } from '@sdk/compiler/ir';
import { type Expression, immediate } from '../wasm/expression.js';
import { emitAccess } from './access/index.js';
import { anyLane, eachLane, type Lane } from './each-lane.js';
import { functionIndex, type Gang, wasmType } from './gang.js';
import { define, emitOperation, imageQueryOf, scalarOf } from './values.js';

export function emitStatement(gang: Gang, statement: Statement): void {
  switch (statement.kind) {
    case 'operation':
      if (!gang.shapes.lazy.has(statement)) emitOperation(gang, statement);
      return;
    case 'query':
      if (gang.shapes.invariant.has(statement)) scalarOf(gang, statement);
      return;
    case 'load':
    case 'store':
    case 'atomic':
      emitAccess(gang, statement);
      return;
    case 'fence':
      gang.code.emit(immediate('atomic.fence', [0]));
      return;
    case 'imageQuery':
      inScalarCode(gang, statement, (lane) => [imageQueryOf(gang, statement, lane.scalar(statement.image))]);
      return;
    case 'call':
      inScalarCode(gang, statement, (lane) => {
        const place = statement.callee.external ? [] : [gang.launch, gang.thread, gang.frame];
        const values = [...place, ...statement.values.map(lane.scalar)];
        return gang.code.call(
          functionIndex(gang.unit, statement.callee),
          values,
          statement.callee.returns.map(wasmType),
        );
      });
      return;
    default:
      throw new Error(`A ${statement.kind} is left in simplified code`);
  }
}

/** Runs once if all lanes agree, and for each lane otherwise. */
function inScalarCode(gang: Gang, statement: Call | ImageQuery, run: (lane: Lane) => Expression[]): void {
  const inputs = operandsOf(statement);
  const results = resultsOf(statement);
  const types = results.map(({ type }) => type);
  const forms = inputs.some((value) => gang.shapes.varying.has(value))
    ? eachLane(gang, inputs, types, run)
    : run(anyLane(gang)).map((result) => [result]);
  for (const [index, form] of forms.entries()) define(gang, results[index]!, form);
}
