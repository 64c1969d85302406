// What a kernel's offsets depend on, as plain data: the integer arithmetic and the control flow around each access.
import type {
  Body,
  Element,
  Label,
  MemoryAccess,
  MemoryObject,
  Operator,
  Query,
  Range,
  Statement,
  Value,
  ValueType,
} from '@sdk/compiler/ir';
import { ELEMENTS, forEachStatement, isAccess, isConstruct, leaves } from '@sdk/compiler/ir';
import { findMerges, isInBounds, type Merge, match, rangeOf, spanOf } from '@sdk/compiler/passes';

/** A value, which others name by its index. In every launch it lies in `range` and is a multiple of `step`. */
export type Term = { readonly type: ValueType; readonly range: Range; readonly step: number } & (
  | { readonly kind: 'opaque' | 'merge' }
  | { readonly kind: 'query'; readonly query: Query['query']; readonly index: number }
  | { readonly kind: 'argument'; readonly at: number; readonly element: Element }
  | { readonly kind: 'operation'; readonly operator: Operator; readonly operands: readonly number[] }
);

/** Each pair is a merge and the term that flows into it. */
export type Flows = readonly (readonly [merge: number, source: number])[];

export interface Arm {
  readonly steps: readonly Step[];
  /** Absent if control never runs off its end. */
  readonly yields: Flows | undefined;
}

export type Step =
  /** That `span` bytes at `offset` lie inside each of the parameters, and inside `size` bytes. */
  | { kind: 'claim'; claim: number; offset: number; span: number; parameters: readonly number[]; size: number }
  | { kind: 'if'; condition: number; whenTrue: Arm; whenFalse: Arm; results: readonly number[] }
  | { kind: 'block'; label: number; body: Arm; results: readonly number[] }
  | { kind: 'loop'; label: number; initial: Flows; body: Arm; results: readonly number[] }
  | { kind: 'break'; label: number; flows: Flows };

export interface Sketch {
  readonly terms: readonly Term[];
  readonly steps: readonly Step[];
  readonly claims: number;
  /** The bytes of the by-value arguments that the terms read. */
  readonly argumentBytes: readonly number[];
}

export interface Claims {
  readonly sketch: Sketch;
  /** By claim. */
  readonly accesses: readonly MemoryAccess[];
}

export const NO_CLAIMS: Claims = { sketch: { terms: [], steps: [], claims: 0, argumentBytes: [] }, accesses: [] };

/** Longer chains are hashes, not addresses. */
const MOST_DEPTH = 24;
const MOST_TERMS = 2000;
const GREATEST_STEP = 2 ** 16;

const isTracked = ({ type }: Value) => type !== 'f32' && type !== 'f64';

export function sketchBounds(root: Body): Claims {
  const merges = findMerges(root);
  const argumentsOf = findArguments(root);
  const terms: Term[] = [];
  const indices = new Map<Value, number>();
  const accesses: MemoryAccess[] = [];
  const claims = new Map<Statement, Step>();
  const unfinished: Value[] = [];

  function termOf(value: Value, depth = MOST_DEPTH): number {
    const known = indices.get(value);
    if (known !== undefined) return known;
    const base = { type: value.type, range: rangeOf(value), step: stepOf(value, merges) };
    let term: Term = { ...base, kind: 'opaque' };
    if (value.kind === 'query') term = { ...base, kind: 'query', query: value.query, index: value.index };
    else if (argumentsOf.has(value)) term = { ...base, kind: 'argument', ...argumentsOf.get(value)! };
    else if (merges.has(value) && value.type !== 'bool') {
      term = { ...base, kind: 'merge' };
      unfinished.push(value);
    } else if (value.kind === 'operation' && depth > 0 && value.operands.every(isTracked)) {
      const operands = value.operands.map((operand) => termOf(operand, depth - 1));
      term = { ...base, kind: 'operation', operator: value.operator, operands };
    }
    indices.set(value, terms.length);
    return terms.push(term) - 1;
  }

  forEachStatement(root, (statement) => {
    if (statement.kind === 'if') termOf(statement.condition);
    if (!isAccess(statement) || isInBounds(statement)) return;
    const objects = objectsOf(statement.root, merges);
    if (!objects) return;
    const offset = termOf(statement.offset);
    const parameters = objects.flatMap((object) => (object.kind === 'parameter' ? object.index : []));
    const size = Math.min(...objects.map((object) => (object.kind === 'parameter' ? Infinity : object.size)));
    claims.set(statement, { kind: 'claim', claim: accesses.length, offset, span: spanOf(statement), parameters, size });
    accesses.push(statement);
  });
  for (const merged of unfinished) for (const source of merges.get(merged)!.sources) termOf(source);
  if (terms.length > MOST_TERMS || accesses.length === 0) return NO_CLAIMS;

  const labels = new Map<Label, { label: number; results: readonly Value[] }>();
  const isMerge = (value: Value) => terms[indices.get(value) ?? -1]?.kind === 'merge';
  const flowsOf = (into: readonly Value[], values: readonly Value[]): Flows =>
    into.flatMap((merged, index) => (isMerge(merged) ? [[termOf(merged), termOf(values[index]!)] as const] : []));
  const armOf = (body: Body, into: readonly Value[]): Arm => ({
    steps: body.statements.flatMap((statement) => sketchOf(statement) ?? []),
    yields: leaves(body) ? undefined : flowsOf(into, body.yields),
  });

  function sketchOf(statement: Statement): Step | undefined {
    if (statement.kind === 'break') {
      const { label, results } = labels.get(statement.label)!;
      return { kind: 'break', label, flows: flowsOf(results, statement.values) };
    }
    if (!isConstruct(statement)) return claims.get(statement);
    const results = statement.results.filter(isMerge).map((result) => termOf(result));
    if (statement.kind === 'if') {
      const whenTrue = armOf(statement.whenTrue, statement.results);
      const whenFalse = armOf(statement.whenFalse, statement.results);
      return { kind: 'if', condition: termOf(statement.condition), whenTrue, whenFalse, results };
    }
    const label = labels.size;
    labels.set(statement.label, { label, results: statement.results });
    if (statement.kind === 'block')
      return { kind: 'block', label, body: armOf(statement.body, statement.results), results };
    const { parameters, initial, body } = statement;
    return { kind: 'loop', label, initial: flowsOf(parameters, initial), body: armOf(body, parameters), results };
  }

  const argumentBytes = terms.flatMap((term) =>
    term.kind === 'argument' ? Array.from({ length: ELEMENTS[term.element].size }, (_, byte) => term.at + byte) : [],
  );
  return { sketch: { terms, steps: armOf(root, []).steps, claims: accesses.length, argumentBytes }, accesses };
}

/** A power of two that divides the value, as the size of a tile divides the counter of a loop over tiles. */
function stepOf(value: Value, merges: ReadonlyMap<Value, Merge>, depth = 5, within?: Value): number {
  if (value === within) return GREATEST_STEP;
  if (value.kind === 'constant') {
    const bits = Number(BigInt.asIntN(32, BigInt(value.bits))) | GREATEST_STEP;
    return bits & -bits;
  }
  const sources = merges.get(value)?.sources;
  if (depth === 0 || (sources?.length ?? 0) > 4) return 1;
  if (sources) return Math.min(GREATEST_STEP, ...sources.map((source) => stepOf(source, merges, depth - 1, value)));
  if (value.kind !== 'operation' || !/^(add|subtract|multiply|extend.*)$/.test(value.operator)) return 1;
  const [a, b = a] = value.operands.map((operand) => stepOf(operand, merges, depth - 1, within)) as [number, number?];
  return value.operator === 'multiply' ? Math.min(a * b, GREATEST_STEP) : Math.min(a, b);
}

/** The objects that a root may name, if they are known. */
function objectsOf(root: Value, merges: ReadonlyMap<Value, Merge>): MemoryObject[] | undefined {
  const objects: MemoryObject[] = [];
  const values = new Set([root]);
  for (const value of values) {
    const sources = value.kind === 'root' ? [] : (merges.get(value)?.sources ?? match(value, 'select')?.slice(1));
    if (!sources) return undefined;
    if (value.kind === 'root') objects.push(value.object);
    for (const source of sources) values.add(source);
  }
  return objects;
}

/** Where each value that is read straight from the by-value arguments lies. */
function findArguments(root: Body): Map<Value, { at: number; element: Element }> {
  const found = new Map<Value, { at: number; element: Element }>();
  forEachStatement(root, (load) => {
    if (load.kind !== 'load' || load.root.kind !== 'root' || load.root.object.kind !== 'arguments') return;
    if (load.offset.kind !== 'constant' || !isInBounds(load)) return;
    const { size } = ELEMENTS[load.element];
    for (const [index, result] of load.results.entries())
      found.set(result, { at: Number(load.offset.bits) + index * size, element: load.element });
  });
  return found;
}
