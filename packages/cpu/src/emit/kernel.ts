// From a kernel's IR to a WebAssembly module for one shape of launch.
import type { Kernel, Value } from '@sdk/compiler/ir';
import { forEachStatement, isAccess } from '@sdk/compiler/ir';
import { gatherRareBranches } from '@sdk/compiler/passes';
import { narrowOffsets } from '../bounds/offsets.js';
import type { Verdict } from '../bounds/prove.js';
import { NO_CLAIMS, type Sketch, sketchBounds } from '../bounds/sketch.js';
import { alignUp } from '../layout.js';
import type { LaunchShape, ObjectDescription, VariantInfo } from '../variant.js';
import { Code } from '../wasm/code.js';
import { encodeModule } from '../wasm/module.js';
import { widenAccesses } from '../widen/index.js';
import { writeRootTable } from './access/region.js';
import { findCrossings, mayWaitApart } from './crossings.js';
import { emitFunction, emitProcedure, importOf } from './functions.js';
import { registerCount, type Unit } from './gang.js';
import { arrangeLanes } from './lanes.js';
import { type ObjectPlan, planObjects } from './objects.js';
import { findShapes, uniformityOf } from './shapes.js';
import { specialize } from './specialize.js';
import { emitWorkGroups } from './work-groups.js';

export interface EmittedKernel {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly info: VariantInfo;
  /** The IR that was emitted. */
  readonly kernel: Kernel;
  /** The code is right only for launches in which these claims of the sketch hold. */
  readonly verdict: Verdict;
  readonly sketch: Sketch;
}

/** `judge` says which claims the code may rely on. Without it, every access is checked as it happens. */
export function emitKernel(source: Kernel, shape: LaunchShape, judge?: (sketch: Sketch) => Verdict): EmittedKernel {
  const special = specialize(source, shape);
  const { usesGroups, looksUpRoots } = survey(source, special);
  const arrangement = arrangeLanes(special.body, usesGroups ? shape.groupWidths : shape.tileWidths);
  const { lanes, laneDimension, body: split, uniformity: before } = arrangement;

  const { sketch, accesses } = judge && !mayWaitApart(split, before) ? sketchBounds(split) : NO_CLAIMS;
  const verdict = judge?.(sketch) ?? '';
  const proved = new Set(accesses.filter((_, claim) => verdict[claim] === '1'));
  const lean = judge ? gatherRareBranches(narrowOffsets(split, proved, before)) : split;
  const { body, shapes } = widenAccesses(lean, (each) =>
    findShapes(each, uniformityOf(each, lanes, laneDimension), lanes),
  );
  const kernel = { ...special, body };

  const objects = planObjects(kernel, lanes);
  const { paths, saved } = findCrossings(body, shapes);
  const slots = new Map<Value, number>();
  let { frameSize } = objects;
  for (const value of saved) {
    slots.set(value, frameSize);
    frameSize += 16 * (shapes.varying.has(value) ? registerCount({ lanes }, value.type) : 1);
  }
  frameSize = alignUp(frameSize, 64);

  const unit: Unit = { objects, parameters: kernel.signature.params, sites: [], scratchSize: 0, anchorCount: 0 };
  const code = new Code(['i32', 'i32', 'f64', 'i32']);
  emitFunction(unit, code, { body, shapes, lanes, laneDimension, wide: shape.wide, slots }, (gang) => {
    if (looksUpRoots) writeRootTable(gang);
    emitWorkGroups(gang, { body, paths, local: usesGroups ? shape.local : undefined, tiled: !usesGroups, frameSize });
  });
  const procedures = objects.procedures.map((each) => emitProcedure(unit, each));
  const bytes = encodeModule([code, ...procedures], ['run'], objects.imports.map(importOf));

  const print = [...objects.placements.keys()].find((object) => object.kind === 'print');
  const info: VariantInfo = {
    ...{ lanes, laneDimension, usesGroups, frameSize },
    hasBarriers: paths.length > 0,
    threadSize: alignUp(objects.scratch + unit.scratchSize, 128),
    printSize: print?.size ?? 0,
    constants: objects.constants,
    sites: unit.sites,
    objects: describeObjects(objects),
  };
  return { bytes, info, kernel, verdict, sketch };
}

/** What is left after specialising is all that can tell one work-group from another. */
function survey(source: Kernel, { body }: Kernel) {
  let usesGroups = source.signature.params.some(({ space }) => space === 'local');
  let looksUpRoots = false;
  forEachStatement(body, (statement) => {
    if (statement.kind === 'barrier' || (isAccess(statement) && statement.space === 'local')) usesGroups = true;
    if (statement.kind === 'query' && /^(local|group)/.test(statement.query)) usesGroups = true;
    if (isAccess(statement) && statement.root.kind !== 'root') looksUpRoots = true;
  });
  return { usesGroups, looksUpRoots };
}

function describeObjects({ placements }: ObjectPlan): (ObjectDescription | undefined)[] {
  const described: ObjectDescription[] = [];
  for (const [object, { root }] of placements)
    described[root] = {
      name: object.name,
      space: object.space,
      elementSize: 'elementSize' in object ? object.elementSize : 1,
      size: 'size' in object ? object.size : undefined,
    };
  return described;
}
