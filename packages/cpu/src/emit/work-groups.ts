// The loops around a kernel's body: over work-groups, over the stretches between barriers, and over gangs.
import type { Body, Statement } from '@sdk/compiler/ir';
import type { Triple } from '@sdk/core/backend';
import { LAUNCH } from '../layout.js';
import type { Target } from '../wasm/code.js';
import { type Expression, i32, i64, type Local, memory, op, select, store, typed } from '../wasm/expression.js';
import { emitBody } from './control.js';
import { emitFault, type Gang, times } from './gang.js';
import { queryOf } from './values.js';

export interface GroupPlan {
  readonly body: Body;
  /** From `findCrossings`. */
  readonly paths: readonly (readonly Statement[])[];
  readonly local: Triple | undefined;
  /** Groups are tiles, which may reach past the range's edge. */
  readonly tiled: boolean;
  readonly frameSize: number;
}

/** A group's first global ids and its extents. */
interface Group {
  readonly origin: readonly Local[];
  readonly extent: readonly Expression[];
}

/** The body of `RunGroups`. */
export function emitWorkGroups(gang: Gang, plan: GroupPlan): void {
  const { code, place } = gang;
  const [, , first, count] = code.parameters as [Local, Local, Local, Local];
  const type = place.groupId[0]!.type as 'i32' | 'i64';
  const toId = (value: Expression) =>
    value.type === type ? value : op(type === 'i64' ? 'i64.extend_i32_u' : 'i32.wrap_i64', value);
  const toInt = (value: Expression) => (value.type === 'i64' ? op('i32.wrap_i64', value) : value);
  const ask = (query: 'groupCount' | 'globalSize' | 'offset' | 'localSize') =>
    times(3, (index) => code.let(queryOf(gang, { query, index, type })));
  const [groups, globals, offsets] = [ask('groupCount'), ask('globalSize'), ask('offset')];
  const sizes = plan.local?.map((size) => i32(size)) ?? ask('localSize');

  const flat = code.variable(op('i64.trunc_sat_f64_u', first));
  for (const [index, id] of place.groupId.entries()) {
    const divisor = code.let(queryOf(gang, { query: 'groupCount', index, type: 'i64' }));
    code.set(id, toId(op('i64.rem_u', flat, divisor)));
    code.set(flat, op('i64.div_u', flat, divisor));
  }

  code.loop((again) => {
    const starts = place.groupId.map((id, index) => code.let(typed('mul', id, toId(sizes[index]!))));
    const extent = sizes.map((size, index) => {
      if (!plan.tiled) return size;
      const rest = code.let(typed('sub', globals[index]!, starts[index]!));
      return code.let(select(typed('lt_u', rest, toId(size)), toInt(rest), size));
    });
    const origin = starts.map((start, index) => code.let(typed('add', start, offsets[index]!)));
    emitGroup(gang, plan, { origin, extent });

    code.set(count, op('i32.sub', count, 1));
    code.if(op('i32.eqz', count), () => code.return());
    for (const [index, id] of place.groupId.entries()) {
      code.set(id, typed('add', id, 1));
      code.branch(again, typed('lt_u', id, groups[index]!));
      code.set(id, toId(i32(0)));
    }
  });
  code.return();
}

/** Each stretch runs for every gang before the next starts. Stretch 0 is from the top, and `n` from barrier `n`. */
function emitGroup(gang: Gang, plan: GroupPlan, group: Group): void {
  const { code, frame, mask } = gang;
  const { body, paths } = plan;
  const barriers = new Map(paths.map((path, index) => [path.at(-1)!, index + 1]));
  const next = code.variable(i32(0));

  const park = (barrier: Statement) => {
    const stretch = barriers.get(barrier)!;
    const site = { action: 'barrier', bytes: 0, at: 'at' in barrier ? barrier.at : undefined } as const;
    code.if(op('i32.ne', next, stretch), () => {
      code.if(next, () => emitFault(gang, site, i32(0), i64(0), op('i32.ctz', mask)));
      code.set(next, i32(stretch));
    });
    code.emit(store(frame, 0, op('i32.or', memory('i32.load', frame, 0), mask)));
  };
  const emitStretch = (path: readonly Statement[]) =>
    forEachGang(gang, plan, group, (end, inRange) => {
      code.set(mask, path.length === 0 ? inRange : memory('i32.load', frame, 0));
      if (path.length > 0) code.branch(end, op('i32.eqz', mask));
      if (paths.length > 0) code.emit(store(frame, 0, i32(0)));
      emitBody({ gang, labels: new Map(), waiting: [end], park }, body, path);
    });

  emitStretch([]);
  if (paths.length === 0) return;
  code.block((done) =>
    code.loop((dispatch) => {
      const open = (stretch: number, targets: readonly Target[]): void => {
        if (stretch === 0) {
          code.branchTable(next, [done, ...targets]);
          return;
        }
        code.block((start) => open(stretch - 1, [start, ...targets]));
        code.set(next, i32(0));
        emitStretch(paths[stretch - 1]!);
        code.branch(dispatch);
      };
      open(paths.length, []);
    }),
  );
}

function forEachGang(gang: Gang, plan: GroupPlan, group: Group, fill: (end: Target, inRange: Expression) => void) {
  const { code, frame, lanes, place } = gang;
  code.set(frame, op('i32.add', gang.thread, memory('i32.load', gang.launch, LAUNCH.frames)));

  const nest = (dimension: number): void => {
    if (dimension < 0) {
      const along = place.laneDimension;
      const rest = op('i32.sub', group.extent[along]!, place.localId[along]!);
      const inRange = code.variable(i32(gang.full));
      if (lanes > 1 && !(plan.local && plan.local[along]! % lanes === 0))
        code.if(op('i32.lt_u', rest, lanes), () => code.set(inRange, op('i32.sub', op('i32.shl', 1, rest), 1)));
      code.block((end) => fill(end, inRange));
      if (plan.paths.length > 0) code.set(frame, op('i32.add', frame, plan.frameSize));
      return;
    }
    const id = place.localId[dimension]!;
    const origin = group.origin[dimension]!;
    const step = dimension === place.laneDimension ? lanes : 1;
    const inside = () => {
      code.set(
        place.globalId[dimension]!,
        typed('add', origin, origin.type === 'i64' ? op('i64.extend_i32_u', id) : id),
      );
      nest(dimension - 1);
    };
    code.set(id, i32(0));
    if (plan.local && plan.local[dimension]! <= step) inside();
    else
      code.loop((again) => {
        inside();
        code.set(id, op('i32.add', id, step));
        code.branch(again, op('i32.lt_u', id, group.extent[dimension]!));
      });
  };
  nest(2);
}
