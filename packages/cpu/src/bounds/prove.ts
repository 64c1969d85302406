// Checks bounds once for a whole launch. An access whose every possible offset fits needs no check of its own.
import { EXACT } from '@sdk/compiler/intervals';
import type { Element, Range } from '@sdk/compiler/ir';
import type { Triple } from '@sdk/core/backend';
import { hull, Knowledge } from './knowledge.js';
import type { Arm, Flows, Sketch, Step, Term } from './sketch.js';

/** The numbers of one launch. */
export interface LaunchFacts {
  readonly global: Triple;
  readonly local: Triple;
  readonly offset: Triple;
  /** In bytes, by parameter. */
  readonly sizes: readonly number[];
  /** The block of by-value arguments. */
  readonly values: Uint8Array;
}

/** A character for each claim: `1` where it holds. */
export type Verdict = string;

/** In terms evaluated, which keeps a proof to about a millisecond. */
const BUDGET = 30_000;
/** A bound that keeps moving jumps to the next of these. The middle ones leave room to add without wrapping. */
const STOPS = [0, 2 ** 29, 2 ** 48, Infinity];

const READERS: Partial<Record<Element, (view: DataView, at: number) => number>> = {
  i8: (view, at) => view.getInt8(at),
  u8: (view, at) => view.getUint8(at),
  i16: (view, at) => view.getInt16(at, true),
  u16: (view, at) => view.getUint16(at, true),
  i32: (view, at) => view.getInt32(at, true),
  i64: (view, at) => Number(view.getBigInt64(at, true)),
};

type Merged = Map<number, Range>;

export function prove({ terms, steps, claims }: Sketch, facts: LaunchFacts): Verdict {
  const view = new DataView(facts.values.buffer, facts.values.byteOffset, facts.values.length);
  const given = terms.map((term) => givenRange(term, facts, view));
  const knowledge = new Knowledge(terms, given, BUDGET);
  const verdict = Array<string>(claims).fill('1');
  /** By label: what has arrived at its end, if anything has. */
  const arrivals: (Merged | undefined)[] = [];
  /** Whether the ranges of all enclosing loops have settled. */
  let judging = true;

  function flow(flows: Flows, into: Merged = new Map()): Merged {
    for (const [merge, source] of flows) into.set(merge, hull(into.get(merge), knowledge.rangeOf(source)));
    return into;
  }

  function settle(merges: Iterable<number>, merged: Merged | undefined): boolean {
    for (const merge of merges) knowledge.give(merge, merged?.get(merge));
    return merged !== undefined;
  }

  /** Adds what the arm yields to `into`. */
  const runArm = ({ steps, yields }: Arm, into?: Merged) => (steps.every(run) && yields ? flow(yields, into) : into);

  /** Returns whether control can go on. */
  function run(step: Step): boolean {
    switch (step.kind) {
      case 'claim': {
        if (!judging) return true;
        const [low, high] = knowledge.rangeOf(step.offset);
        const size = Math.min(step.size, ...step.parameters.map((parameter) => facts.sizes[parameter]!));
        if (!(low >= 0 && high + step.span <= size)) verdict[step.claim] = '0';
        return true;
      }
      case 'break':
        arrivals[step.label] = flow(step.flows, arrivals[step.label]);
        return false;
      case 'if': {
        const { condition, whenTrue, whenFalse } = step;
        const branch = (truth: boolean, arm: Arm, into?: Merged) =>
          knowledge.briefly(() => (knowledge.assume(condition, truth) ? runArm(arm, into) : into));
        const passed = branch(true, whenTrue);
        const merged = branch(false, whenFalse, passed);
        return settle(step.results, merged) && (passed !== undefined || knowledge.assume(condition, false));
      }
      case 'block': {
        arrivals[step.label] = undefined;
        const reached = knowledge.briefly(() => step.body.steps.every(run) && run(exitOf(step)));
        return reached || settle(step.results, arrivals[step.label]);
      }
      case 'loop':
        return runLoop(step);
    }
  }

  function runLoop({ label, initial, body, results }: Step & { kind: 'loop' }): boolean {
    const start = flow(initial);
    const round = (parameters: Merged) => {
      settle(start.keys(), parameters);
      arrivals[label] = undefined;
      return knowledge.briefly(() => runArm(body, new Map(start))!);
    };
    const outer = judging;
    judging = false;
    let next = start;
    for (let guess: Merged | undefined = start; guess && start.size > 0; guess = widen(guess, next)) {
      // Past the budget, nested loops must not go on multiplying the rounds.
      if (knowledge.budget <= 0) {
        next = new Map();
        break;
      }
      next = round(guess);
    }
    judging = outer;
    round(next);
    return settle(results, arrivals[label]);
  }

  steps.every(run);
  return verdict.join('');
}

const exitOf = ({ label, body }: Step & { kind: 'block' }): Step => ({
  kind: 'break',
  label,
  flows: body.yields ?? [],
});

/** Absent if `next` lies within `guess`. */
function widen(guess: Merged, next: Merged): Merged | undefined {
  const beyond = (bound: number) => STOPS.find((stop) => stop >= bound)!;
  let wider: Merged | undefined;
  for (const [merge, [low, high]] of next) {
    const [oldLow, oldHigh] = guess.get(merge)!;
    if (low >= oldLow && high <= oldHigh) continue;
    wider ??= new Map(guess);
    wider.set(merge, [low < oldLow ? 0 - beyond(-low) : oldLow, high > oldHigh ? beyond(high) : oldHigh]);
  }
  return wider;
}

function givenRange(term: Term, { global, local, offset }: LaunchFacts, view: DataView): Range | undefined {
  const exact = (low: number, high = low): Range | undefined =>
    low >= -EXACT && high <= EXACT ? [low, high] : undefined;
  if (term.kind === 'argument') return exact(READERS[term.element]!(view, term.at));
  if (term.kind !== 'query' || term.query === 'dimensions' || term.query === 'sampler') return undefined;
  const [size, group, first] = [global[term.index]!, local[term.index]!, offset[term.index]!];
  switch (term.query) {
    case 'globalId':
      return exact(first, first + size - 1);
    case 'localId':
      return exact(0, group - 1);
    case 'groupId':
      return exact(0, size / group - 1);
    case 'globalSize':
      return exact(size);
    case 'localSize':
      return exact(group);
    case 'groupCount':
      return exact(size / group);
    case 'offset':
      return exact(first);
  }
}
