// Runs a piece of a gang's code as scalar code, for one active lane after another.
import type { Body, Value } from '@sdk/compiler/ir';
import { type Expression, op, typed } from '../wasm/expression.js';
import { eachLane } from './each-lane.js';
import { emptyForms, type Gang, wasmType } from './gang.js';
import { freeValues } from './lifetimes.js';
import { asHeld, scalarOf } from './values.js';

const NO_PLANS = { anchors: new Map(), stretches: new Map(), broadcasts: new Set<never>(), unread: new Set<never>() };

/**
 * `body` has no barrier, and no `break` that leaves it. `emit` writes it for the gang given, and says whether control can
 * run off its end. Gives what it yields, in the forms that `like` are held in.
 */
export function emitSolo(
  gang: Gang,
  body: Body,
  like: readonly Value[],
  emit: (solo: Gang) => boolean,
): Expression[][] {
  const { code, shapes, place } = gang;
  const inputs = freeValues(body).filter((value) => value.kind !== 'root' && value.kind !== 'query');
  const varying = like.filter((value) => shapes.varying.has(value));
  const uniform = new Map(
    like.filter((value) => !shapes.varying.has(value)).map((value) => [value, code.local(wasmType(value.type))]),
  );

  const vectors = eachLane(
    gang,
    inputs,
    varying.map(({ type }) => type),
    (lane) => {
      const own = (ids: typeof place.localId) =>
        ids.map((id, dimension) => {
          if (dimension !== place.laneDimension) return id;
          return code.let(typed('add', id, id.type === 'i64' ? op('i64.extend_i32_u', lane.index) : lane.index));
        });
      const solo: Gang = {
        ...gang,
        shapes: {
          varying: new Set(),
          divergent: new Set(),
          lazy: new Set(),
          progressions: new Map(),
          shorts: new Set(),
          invariant: shapes.invariant,
        },
        plans: NO_PLANS,
        soloLane: lane.index,
        place: { ...place, localId: own(place.localId), globalId: own(place.globalId) },
        slots: new Map(),
        forms: { ...emptyForms(), entry: gang.forms.entry },
      };
      for (const value of shapes.invariant) solo.forms.scalar.set(value, gang.forms.scalar.get(value)!);
      for (const value of inputs) solo.forms.scalar.set(value, code.let(lane.scalar(value)));
      if (!emit(solo)) return [];
      const yields = new Map(like.map((value, index) => [value, scalarOf(solo, body.yields[index]!)]));
      for (const [value, local] of uniform) code.set(local, yields.get(value)!);
      return varying.map((value) => yields.get(value)!);
    },
  );
  return like.map((value) =>
    uniform.has(value) ? [uniform.get(value)!] : [...asHeld(gang, value, vectors[varying.indexOf(value)]!)],
  );
}
