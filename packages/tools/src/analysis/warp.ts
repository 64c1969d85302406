// Runs a simplified kernel for one warp, the 32 work-items that a GPU runs together, on made-up data. Arms that no
// work-item takes are run too, so every access and branch is seen.
import type {
  Body,
  Constant,
  If,
  Label,
  Load,
  MemoryAccess,
  MemoryObject,
  Query,
  Statement,
  Value,
} from '@sdk/compiler/ir';
import { constant, ELEMENTS, evaluate, leaves, numberOf } from '@sdk/compiler/ir';

export const WARP = 32;

/** A value in each lane, or one value for all. */
interface Sample {
  readonly lanes: readonly Constant[];
  /** It depends on memory contents that differ between the lanes. */
  readonly data: boolean;
}

export interface Scenario {
  /** The lanes that exist, as bits. */
  readonly mask: number;
  query(query: Query, lane: number): number;
  /** For the by-value argument at this offset, if its value is known. */
  argument(offset: number): number | undefined;
}

/** One execution. If no lane was active, `mask` is 0. */
export interface Sighting {
  readonly mask: number;
  /** By lane: a byte offset, or a condition as 0 or 1. */
  readonly values: readonly number[];
  readonly data: boolean;
  readonly object: MemoryObject | undefined;
}

/** Stands for a size or a count that is not known. */
export const TYPICAL_SIZE = 4096;

/** Rounds run of a loop, by its depth, while the budget of statements lasts. */
const ROUNDS = [12, 12, 3];
const BUDGET = 20_000;

interface Join {
  values: Sample[] | undefined;
  mask: number;
}

export function runWarp(root: Body, scenario: Scenario): Map<MemoryAccess | If, Sighting[]> {
  const sightings = new Map<MemoryAccess | If, Sighting[]>();
  const samples = new Map<Value, Sample>();
  const joins = new Map<Label, Join>();
  const objects: MemoryObject[] = [];
  let depth = 0;
  let steps = 0;
  let dataBranches = 0;

  const same = (value: Constant): Sample => ({ lanes: [value], data: false });
  const at = ({ lanes }: Sample, lane: number) => lanes[lane] ?? lanes[0]!;
  function across(make: (lane: number) => Constant, data: boolean): Sample {
    const lanes = Array.from({ length: WARP }, (_, lane) => make(lane));
    return { lanes: lanes.every(({ bits }) => bits === lanes[0]!.bits) ? [lanes[0]!] : lanes, data };
  }
  function sampleOf(value: Value): Sample {
    if (value.kind !== 'root') return value.kind === 'constant' ? same(value) : samples.get(value)!;
    if (!objects.includes(value.object)) objects.push(value.object);
    return same(constant('i32', objects.indexOf(value.object) + 1));
  }
  function bind(values: readonly Value[], given: readonly Sample[] | undefined, data = false): void {
    for (const [index, value] of values.entries()) {
      const sample = given?.[index] ?? same(constant(value.type, 0));
      samples.set(value, data ? { ...sample, data } : sample);
    }
  }
  function see(statement: MemoryAccess | If, mask: number, sample: Sample, object?: MemoryObject): void {
    const values = Array.from({ length: WARP }, (_, lane) => numberOf(at(sample, lane)));
    if (!sightings.has(statement)) sightings.set(statement, []);
    sightings.get(statement)!.push({ mask, values, data: sample.data, object });
  }
  function arrive(join: Join, values: readonly Value[], mask: number): void {
    const brought = values.map(sampleOf);
    const blend = (old: Sample, index: number) =>
      across((lane) => at(mask & (1 << lane) ? brought[index]! : old, lane), old.data || brought[index]!.data);
    if (join.mask === 0 && (mask !== 0 || !join.values)) join.values = brought;
    else if (mask !== 0) join.values = join.values!.map(blend);
    join.mask |= mask;
  }

  function loaded(
    { results, element }: Pick<Load, 'results' | 'element'>,
    offset: Sample,
    object?: MemoryObject,
  ): Sample[] {
    const { size, type } = ELEMENTS[element];
    const typical = type[0] === 'f' ? 0.375 : size > 2 ? TYPICAL_SIZE : 64;
    return results.map((_, index) => {
      const place = (lane: number) => numberOf(at(offset, lane)) + index * size;
      if (object?.kind === 'arguments') return same(constant(type, scenario.argument(place(0)) ?? typical));
      if (offset.lanes.length === 1 && object?.space !== 'private')
        return { ...same(constant(type, typical)), data: offset.data };
      const noise = (lane: number) => Math.imul(Math.imul(lane + 1, 0x9e3779b1) ^ steps, 0x85ebca6b) >>> 16;
      return across(
        (lane) => constant(type, type[0] === 'f' ? noise(lane) / 2 ** 16 : noise(lane) % 128 ** size),
        true,
      );
    });
  }

  /** Each of these gives the lanes that are still active afterwards. */
  function runBody(body: Body, entering: number): number {
    steps += body.statements.length;
    return body.statements.reduce((mask, statement) => run(statement, mask), entering);
  }

  function runInto(join: Join, body: Body, mask: number): void {
    const staying = runBody(body, mask);
    if (!leaves(body)) arrive(join, body.yields, staying);
  }

  function run(statement: Statement, mask: number): number {
    switch (statement.kind) {
      case 'operation': {
        const operands = statement.operands.map(sampleOf);
        const compute = (lane: number) =>
          evaluate(
            statement.operator,
            statement.type,
            operands.map((each) => at(each, lane)),
          );
        const data = operands.some((operand) => operand.data);
        samples.set(
          statement,
          operands.some(({ lanes }) => lanes.length > 1) ? across(compute, data) : { lanes: [compute(0)], data },
        );
        return mask;
      }
      case 'query':
        samples.set(
          statement,
          across((lane) => constant(statement.type, scenario.query(statement, lane)), false),
        );
        return mask;
      case 'imageQuery':
        samples.set(statement, same(constant('i32', TYPICAL_SIZE)));
        return mask;
      case 'load':
      case 'store':
      case 'atomic': {
        const object = objects[numberOf(at(sampleOf(statement.root), 0)) - 1];
        const offset = sampleOf(statement.offset);
        see(statement, mask, offset, object);
        // An atomic gives each lane something else, even at one address.
        const source = statement.kind === 'atomic' ? across((lane) => constant('i64', lane), true) : offset;
        if (statement.kind !== 'store') bind(statement.results, loaded(statement, source, object));
        return mask;
      }
      case 'call':
        bind(
          statement.results,
          undefined,
          statement.values.some((value) => sampleOf(value).data),
        );
        return mask;
      case 'break':
        arrive(joins.get(statement.label)!, statement.values, mask);
        return 0;
      case 'if':
      case 'block':
      case 'loop': {
        const join: Join = { values: undefined, mask: 0 };
        const before = dataBranches;
        if (statement.kind === 'if') runIf(statement, join, mask);
        else joins.set(statement.label, join);
        if (statement.kind === 'block') runInto(join, statement.body, mask);
        if (statement.kind === 'loop') runLoop(statement, join, mask);
        bind(statement.results, join.values, dataBranches > before);
        return join.mask;
      }
      default:
        return mask;
    }
  }

  function runIf(statement: If, join: Join, mask: number): void {
    const condition = sampleOf(statement.condition);
    see(statement, mask, condition);
    if (condition.data) dataBranches++;
    let taken = 0;
    for (let lane = 0; lane < WARP; lane++) if (at(condition, lane).bits) taken |= 1 << lane;
    runInto(join, statement.whenTrue, mask & taken);
    runInto(join, statement.whenFalse, mask & ~taken);
  }

  function runLoop({ parameters, initial, body }: Statement & { kind: 'loop' }, join: Join, entering: number): void {
    const rounds = ROUNDS[depth++] ?? 1;
    let mask = entering;
    let carried = initial;
    for (let round = 0; round === 0 || (mask !== 0 && round < rounds && steps < BUDGET); round++) {
      bind(parameters, carried.map(sampleOf));
      mask = runBody(body, mask);
      carried = body.yields;
    }
    depth--;
    join.mask |= mask;
  }

  runBody(root, scenario.mask);
  return sightings;
}
