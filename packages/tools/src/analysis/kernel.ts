// What a kernel's source says of its accesses, branches and memory. The uniformity analysis tells what can differ
// between work-items, and a sampled warp tells how.
import type { Program } from '@sdk/compiler';
import type { If, MemoryAccess, MemoryObject, Position, Query, Value } from '@sdk/compiler/ir';
import { analyzeUniformity, spanOf } from '@sdk/compiler/passes';
import { sum } from '../statistics.js';
import { bankConflictOf, patternOf, worstOf } from './patterns.js';
import { prepare } from './prepare.js';
import {
  type AccessAnalysis,
  type AccessPattern,
  type BranchAnalysis,
  CAUSES,
  type MemoryUse,
  type Place,
  type SourceAnalysis,
} from './results.js';
import { type Assumptions, chooseLocal, createScenarios } from './scenarios.js';
import { runWarp, type Sighting, WARP } from './warp.js';

export type { Assumptions };

const ACTIONS = { load: 'read', store: 'write', atomic: 'atomic' } as const;

const isId = ({ query }: Query) => query === 'globalId' || query === 'localId';

export function analyzeKernel(
  program: Program,
  name: string,
  texts: ReadonlyMap<string, string>,
  assumptions: Assumptions,
): SourceAnalysis {
  const kernel = program.lower(name);
  const { signature } = kernel;
  const body = prepare(kernel);
  const local = chooseLocal(body, signature, assumptions);
  const { base, varied } = createScenarios(signature, local, assumptions.values);
  const sightings = runWarp(body, base);
  const others = varied.map(({ parameter, scenario }) => ({ parameter, sightings: runWarp(body, scenario) }));

  const along = Math.max(
    0,
    local.findIndex((size) => size > 1),
  );
  const row = Math.min(WARP, local[along]!);
  const { varying } = analyzeUniformity(body, (query) => isId(query) && query.index === along);
  const { divergent } = analyzeUniformity(
    body,
    (query) => isId(query) && (local[query.index] ?? 1) > 1 && (query.index === along || row < WARP),
  );
  const lines = new Map([...texts].map(([file, text]) => [file, text.split(/\r\n?|\n/)]));
  const place = (at: Position): Place => ({ ...at, sourceLine: lines.get(at.file)?.[at.line - 1] ?? '' });

  /** Where no lane got to it, any might have. */
  const realistic = (all: readonly Sighting[]) =>
    all.some(({ mask }) => mask) ? all.filter(({ mask }) => mask) : all.map((one) => ({ ...one, mask: base.mask }));

  function classify(access: MemoryAccess, all: readonly Sighting[]): AccessPattern {
    const bytes = spanOf(access);
    const patterns = realistic(all).map((sighting) => ({
      ...(varying.has(access.offset) ? patternOf(sighting, bytes, row) : { pattern: 'uniform' as const }),
      ...(access.space === 'local' && !sighting.data && { bankConflict: bankConflictOf(sighting, bytes) }),
    }));
    return worstOf(patterns);
  }

  const accesses: AccessAnalysis[] = [];
  const branches: BranchAnalysis[] = [];
  const firstUses = new Map<MemoryObject, Place>();
  for (const [statement, all] of sightings) {
    const { object } = all[0]!;
    if (!statement.at) continue;
    if (statement.kind === 'if') {
      if (divergent.has(statement))
        branches.push({ ...place(statement.at), ...describeBranch(statement, realistic(all)) });
      continue;
    }
    if (object?.kind === 'arguments' || object?.kind === 'print') continue;
    for (const seen of all)
      if (seen.object && !firstUses.has(seen.object)) firstUses.set(seen.object, place(statement.at));
    if (statement.space === 'private') continue;
    const found = classify(statement, all);
    const dependsOn = others
      .filter((other) => classify(statement, other.sightings.get(statement)!).stride !== found.stride)
      .map(({ parameter }) => parameter);
    accesses.push({
      ...place(statement.at),
      ...found,
      ...(found.stride && dependsOn.length > 0 && { stride: undefined, dependsOn }),
      variable: [...new Set(all.map((seen) => seen.object?.name ?? 'a pointer'))].sort().join(' or '),
      space: statement.space,
      image: object?.kind === 'parameter' && signature.params[object.index]!.kind === 'image',
      action: ACTIONS[statement.kind],
      bytes: spanOf(statement),
    });
  }

  const useOf = (space: 'local' | 'private'): MemoryUse => {
    const own = [...firstUses].filter(([object]) => object.space === space);
    const variables = own.map(([object, at]) => ({
      ...at,
      name: object.name,
      bytes: 'size' in object ? object.size : undefined,
    }));
    return {
      bytes: space === 'local' ? program.localMemory(name) : sum(variables.map(({ bytes = 0 }) => bytes)),
      variables,
    };
  };
  return {
    ...place(findKernel(name, lines)),
    kernel: name,
    local,
    accesses: merge(accesses, ({ action, variable }) => `${action} ${variable}`, worstOf),
    branches: merge(
      branches,
      () => '',
      (alike) => alike.reduce((a, b) => (CAUSES.indexOf(b.cause) > CAUSES.indexOf(a.cause) ? b : a)),
    ),
    localMemory: useOf('local'),
    privateMemory: useOf('private'),
  };
}

function describeBranch(
  { condition, whenTrue }: If,
  sightings: readonly Sighting[],
): Pick<BranchAnalysis, 'cause' | 'loop'> {
  const last = whenTrue.statements.at(-1);
  const loop = last?.kind === 'break' && last.label.name === 'loop';
  if (sightings.some(({ data }) => data) || comparesFloats(condition)) return { cause: 'data', loop };
  // One lane apart from the rest, as in `if (get_local_id(0) == 0)`, or the lanes up to a bound, cost next to nothing.
  const changesIn = ({ mask, values }: Sighting) => {
    const active = values.filter((_, lane) => mask & (1 << lane));
    return active.filter((value, index) => index > 0 && value !== active[index - 1]).length;
  };
  // Lanes that leave a loop a few at a time, round after round, are not just at its edge.
  const trickles = loop && sightings.filter((sighting) => changesIn(sighting) > 0).length > 2;
  return { cause: trickles || sightings.some((sighting) => changesIn(sighting) > 3) ? 'id' : 'edge', loop };
}

function comparesFloats(value: Value): boolean {
  if (value.kind !== 'operation') return false;
  return value.operands.some((operand) =>
    operand.type === 'bool' ? comparesFloats(operand) : operand.type[0] === 'f',
  );
}

/** Inlining and unrolling copy what the source has once. Gives one of each, in the source's order. */
function merge<T extends Place>(items: readonly T[], detail: (item: T) => string, pick: (alike: T[]) => T): T[] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = `${item.file}:${item.line}:${item.column} ${detail(item)}`;
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return [...groups.values()]
    .map(pick)
    .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column);
}

/** The IR keeps no position for a kernel itself. One whose name a macro makes is placed at the top. */
function findKernel(name: string, lines: ReadonlyMap<string, readonly string[]>): Position {
  const head = new RegExp(`(?<=(?:^|\\bvoid)\\s*)\\b${name.replaceAll('$', '\\$')}\\s*\\(`);
  for (const [file, text] of lines) {
    const row = text.findIndex((line) => head.test(line));
    if (row >= 0) return { file, line: row + 1, column: text[row]!.search(head) + 1 };
  }
  return { file: [...lines.keys()][0]!, line: 1, column: 1 };
}
