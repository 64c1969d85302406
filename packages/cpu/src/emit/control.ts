// Emits control flow for a gang.
//
// A uniform branch is a WebAssembly branch. At a divergent one, the lanes that leave are parked at their label and the
// others go on. When no lane is left, control skips to the nearest place where some are waiting.
import type { Block, Body, Break, Definition, If, Label, Loop, Statement, Value } from '@sdk/compiler/ir';
import { isConstruct, leaves } from '@sdk/compiler/ir';
import type { Target } from '../wasm/code.js';
import { type Expression, i32, type Local, op } from '../wasm/expression.js';
import { type Gang, words } from './gang.js';
import { freeValues } from './lifetimes.js';
import { bitsOf, linearOf } from './linear.js';
import { hasBarrier, stragglersOf } from './loops.js';
import { blender } from './masks.js';
import { emitSolo } from './solo.js';
import { emitInPlace, emitStretch } from './straight.js';
import { allocate, define, formOf, scalarOf } from './values.js';

/** Where lanes meet again, with the values that they bring. */
interface Join {
  readonly results: readonly Definition[];
  readonly forms: readonly Local[][];
  /** The lanes parked here so far. Absent where all arrive together. */
  readonly arrived: Local | undefined;
  reached: boolean;
}

export interface Flow {
  readonly gang: Gang;
  readonly labels: Map<Label, { readonly join: Join; readonly end: Target }>;
  /** The places where lanes wait, innermost last. The first is the end of the gang's turn. */
  readonly waiting: Target[];
  /** Parks the active lanes at a barrier. */
  readonly park: (barrier: Statement) => void;
}

/** A path into nested constructs that ends at a barrier, to resume after it. Empty: start at the top. */
type Path = readonly Statement[];

/** Returns whether control can run off the end. */
export function emitBody(flow: Flow, body: Body, path: Path = []): boolean {
  const { gang } = flow;
  const start = path.length > 0 ? body.statements.indexOf(path[0]!) : 0;
  for (let index = start; index < body.statements.length; index++) {
    const statement = body.statements[index]!;
    const resumes = index === start && path.length > 0;
    const stretch = gang.plans.stretches.get(statement);
    if (stretch) {
      emitStretch(gang, stretch);
      index += stretch.length - 1;
    } else if (isConstruct(statement)) {
      const inner = resumes ? path.slice(1) : [];
      if (!(statement.kind === 'if' ? emitIf(flow, statement, inner) : emitLabelled(flow, statement, inner)))
        return false;
    } else if (statement.kind === 'break') {
      emitBreak(flow, statement);
      return false;
    } else if (statement.kind === 'barrier') {
      if (resumes) continue;
      flow.park(statement);
      gang.code.branch(flow.waiting.at(-1)!);
      return false;
    } else emitInPlace(gang, statement);
  }
  return true;
}

function openJoin(gang: Gang, results: readonly Definition[], divergent: boolean): Join {
  const { code } = gang;
  const forms = results.map((result) => allocate(gang, result));
  // A blend reads what is there, and an unset local would keep some older value alive.
  if (divergent)
    for (const local of forms.flat())
      code.set(
        local,
        words(gang, () => 0),
      );
  return { results, forms, arrived: divergent ? code.variable(i32(0)) : undefined, reached: false };
}

/** `alone`: no lane can be there yet. */
function arrive(gang: Gang, join: Join, values: readonly Value[], alone = false): void {
  bring(
    gang,
    join,
    join.results.map((result, index) => formOf(gang, values[index]!, result)),
    alone,
  );
}

function bring(gang: Gang, join: Join, brought: readonly (readonly Expression[])[], alone = false): void {
  const { code, mask } = gang;
  const put = (mix: ReturnType<typeof blender>) => {
    for (const [index, form] of join.forms.entries()) assign(gang, form, mix(brought[index]!, form));
  };
  const replace = () => put((active) => [...active]);
  if (join.arrived && !alone && brought.length > 0) code.if(join.arrived, () => put(blender(gang)), replace);
  else replace();
  if (join.arrived) code.set(join.arrived, op('i32.or', join.arrived, mask));
  join.reached = true;
}

function closeJoin({ gang, waiting }: Flow, join: Join): boolean {
  const { code, mask } = gang;
  if (!join.reached) {
    code.branch(waiting.at(-1)!);
    return false;
  }
  if (join.arrived) {
    code.set(mask, join.arrived);
    code.branch(waiting.at(-1)!, op('i32.eqz', mask));
  }
  for (const [index, form] of join.forms.entries()) define(gang, join.results[index]!, form);
  return true;
}

function assign({ code }: Gang, locals: readonly Local[], values: readonly Expression[]): void {
  for (const [index, local] of locals.entries()) code.set(local, values[index]!);
}

/** Runs `fill` with lanes waiting at its end. */
function whileOthersWait({ gang, waiting }: Flow, fill: (end: Target) => void): void {
  gang.code.block((end) => {
    waiting.push(end);
    fill(end);
    waiting.pop();
  });
}

function emitBreak({ gang, labels, waiting }: Flow, { label, values }: Break): void {
  const { join, end } = labels.get(label)!;
  arrive(gang, join, values);
  gang.code.branch(join.arrived ? waiting.at(-1)! : end);
}

function emitIf(flow: Flow, statement: If, path: Path): boolean {
  const { gang } = flow;
  const { code, mask } = gang;
  const { condition, whenTrue, whenFalse } = statement;
  const divergent = path.length === 0 && gang.shapes.divergent.has(statement);
  const isEmpty = (arm: Body) => arm.statements.length + arm.yields.length === 0;
  if (divergent && leaves(whenTrue) && isEmpty(whenFalse)) return emitGuard(flow, statement);

  const join = openJoin(gang, statement.results, divergent);
  const emitArm = (arm: Body, alone = true) => emitBody(flow, arm, path) && arrive(gang, join, arm.yields, alone);
  if (path.length > 0) code.block(() => emitArm(whenTrue.statements.includes(path[0]!) ? whenTrue : whenFalse));
  else if (!divergent)
    code.if(
      scalarOf(gang, condition),
      () => emitArm(whenTrue),
      () => emitArm(whenFalse),
    );
  else {
    const taken = code.let(op('i32.and', mask, bitsOf(gang, condition)));
    const others = code.let(op('i32.xor', mask, taken));
    const arms = [[whenTrue, taken] as const, [whenFalse, others] as const];
    // An arm that does nothing goes first, so that it costs nothing while no lane takes the other.
    if (whenFalse.statements.length === 0) arms.reverse();
    for (const [index, [arm, lanes]] of arms.entries())
      whileOthersWait(flow, (end) => {
        if (index > 0 || arm.statements.length > 0) code.branch(end, op('i32.eqz', lanes));
        code.set(mask, lanes);
        emitArm(arm, index === 0);
      });
  }
  return closeJoin(flow, join);
}

/** A divergent conditional `break`, which costs one test while no lane takes it. */
function emitGuard(flow: Flow, { condition, whenTrue }: If): boolean {
  const { gang } = flow;
  const { code, mask } = gang;
  const taken = code.let(op('i32.and', mask, bitsOf(gang, condition)));
  code.if(taken, () => {
    const others = code.let(op('i32.xor', mask, taken));
    code.set(mask, taken);
    whileOthersWait(flow, () => emitBody(flow, whenTrue));
    code.set(mask, others);
    code.branch(flow.waiting.at(-1)!, op('i32.eqz', mask));
  });
  return true;
}

function emitLabelled(flow: Flow, statement: Block | Loop, path: Path): boolean {
  const { gang } = flow;
  const divergent = gang.shapes.divergent.has(statement.label);
  const join = openJoin(gang, statement.results, divergent);
  const fill = (end: Target) => {
    flow.labels.set(statement.label, { join, end });
    if (statement.kind === 'loop') emitLoop(flow, statement, path);
    else if (emitBody(flow, statement.body, path)) arrive(gang, join, statement.body.yields);
  };
  if (divergent) whileOthersWait(flow, fill);
  else gang.code.block(fill);
  return closeJoin(flow, join);
}

/** To resume inside a loop, the rest of its round is emitted before the whole loop. */
function emitLoop(flow: Flow, loop: Loop, path: Path): void {
  const { parameters, initial, body } = loop;
  const { gang } = flow;
  const { code } = gang;
  const forms = parameters.map((parameter) => allocate(gang, parameter));
  const carry = (values: readonly Value[]) => {
    const copies = values.map((value, index) =>
      formOf(gang, value, parameters[index]).map((each) => code.variable(each)),
    );
    for (const [index, form] of forms.entries()) assign(gang, form, copies[index]!);
  };
  let runs = true;
  if (path.length === 0) carry(initial);
  else
    code.block(() => {
      runs = emitBody(flow, body, path);
      if (runs) carry(body.yields);
    });
  if (!runs) return;
  if (!hasBarrier(body)) prepare(gang, freeValues({ statements: [loop], yields: [] }));
  const stragglers = stragglersOf(gang, loop);
  const rounds = stragglers && code.variable(i32(0));
  code.block((few) =>
    code.loop((again) => {
      for (const [index, form] of forms.entries()) define(gang, parameters[index]!, form);
      if (!emitBody(flow, body)) return;
      carry(body.yields);
      if (!rounds) return code.branch(again);
      code.set(rounds, op('i32.add', rounds, 1));
      code.branch(again, op('i32.gt_u', op('i32.popcnt', gang.mask), stragglers.lanes));
      code.branch(again, op('i32.lt_u', rounds, stragglers.rounds));
      code.branch(few);
    }),
  );
  if (rounds) finishSolo(flow, loop, forms);
}

/** Makes before a loop what it would otherwise make in every round. */
function prepare(gang: Gang, values: readonly Value[]): void {
  const { lazy, progressions } = gang.shapes;
  for (const value of values)
    if (progressions.has(value)) linearOf(gang, value);
    else if (!lazy.has(value)) formOf(gang, value);
}

/** Runs the remaining rounds of each lane that is still in the loop, from the parameters in `forms`. */
function finishSolo({ gang, labels }: Flow, loop: Loop, forms: readonly Local[][]): void {
  const { parameters, results } = loop;
  const current = parameters.map(({ type }): Definition => ({ kind: 'definition', type }));
  const varying = new Set([
    ...gang.shapes.varying,
    ...current.filter((_, index) => gang.shapes.varying.has(parameters[index]!)),
  ]);
  const outer: Gang = { ...gang, shapes: { ...gang.shapes, varying } };
  for (const [index, form] of forms.entries()) define(outer, current[index]!, form);
  const rest: Body = { statements: [{ ...loop, initial: current }], yields: results };
  const brought = emitSolo(outer, rest, results, (solo) =>
    emitBody({ gang: solo, labels: new Map(), waiting: [gang.fault.exit], park: () => {} }, rest),
  );
  bring(gang, labels.get(loop.label)!.join, brought);
}
