// The path that can do anything: a compact loop of scalar code over the active lanes.
import type { Value, ValueType } from '@sdk/compiler/ir';
import { type Expression, i32, memory, op, store, typed } from '../wasm/expression.js';
import { type Gang, isWide, registerCount, type Vector, wasmType } from './gang.js';
import { scalarOperation } from './scalar-operations.js';
import { loadVector, queryOf, scalarOf, vectorOf } from './values.js';

/** One lane's view of the gang. */
export interface Lane {
  readonly index: Expression;
  scalar(value: Value): Expression;
}

/** The view for work that is the same in every lane. */
export function anyLane(gang: Gang): Lane {
  const index = gang.soloLane ?? (gang.lanes === 1 ? i32(0) : op('i32.ctz', gang.mask));
  return { index, scalar: (value) => scalarOf(gang, value) };
}

/** Runs `body` for each active lane in order. It may read `inputs`. The other lanes of the results hold anything. */
export function eachLane(
  gang: Gang,
  inputs: readonly Value[],
  results: readonly ValueType[],
  body: (lane: Lane) => readonly Expression[],
): Vector[] {
  const { code, shapes, thread, unit } = gang;
  let used = 0;
  const reserve = (type: ValueType) => {
    const offset = unit.objects.scratch + used;
    used += gang.lanes * (isWide(type) ? 8 : 4);
    unit.scratchSize = Math.max(unit.scratchSize, used);
    return offset;
  };
  const spilled = new Map<Value, number>();
  const spill = (value: Value): void => {
    if (!shapes.varying.has(value) || value.kind === 'query' || spilled.has(value)) return;
    if (value.kind === 'operation' && shapes.lazy.has(value)) {
      value.operands.forEach(spill);
      return;
    }
    const offset = reserve(value.type);
    spilled.set(value, offset);
    for (const [index, register] of vectorOf(gang, value).entries())
      code.emit(store(thread, offset + 16 * index, register));
  };
  inputs.forEach(spill);
  const outputs = results.map(reserve);

  const remaining = code.variable(gang.mask);
  code.loop((again) => {
    const index = code.let(op('i32.ctz', remaining));
    const cell = (type: ValueType) => op('i32.add', thread, op('i32.shl', index, isWide(type) ? 3 : 2));
    const known = new Map<Value, Expression>();
    const compute = (value: Value): Expression => {
      if (value.kind === 'query')
        return typed('add', queryOf(gang, value), value.type === 'i64' ? op('i64.extend_i32_u', index) : index);
      if (value.kind === 'operation' && !spilled.has(value)) return scalarOperation(value, value.operands.map(scalar));
      const loaded = memory(`${wasmType(value.type)}.load`, cell(value.type), spilled.get(value)!);
      return value.type === 'bool' ? op('i32.and', loaded, 1) : loaded;
    };
    const scalar = (value: Value): Expression =>
      shapes.varying.has(value) ? code.memo(known, value, () => code.let(compute(value))) : scalarOf(gang, value);

    for (const [position, result] of body({ index, scalar }).entries()) {
      const type = results[position];
      if (type) code.emit(store(cell(type), outputs[position]!, type === 'bool' ? op('i32.sub', 0, result) : result));
    }
    code.set(remaining, op('i32.and', remaining, op('i32.sub', remaining, 1)));
    code.branch(again, remaining);
  }, false);
  return results.map((type, position) => loadVector(gang, registerCount(gang, type), thread, outputs[position]!));
}
