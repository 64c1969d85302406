// Copies a body through the builder, which folds it, while inlining calls, unrolling loops and taking known branches.
import { ComputeError } from '@sdk/core/backend';
import type {
  Body,
  Break,
  Call,
  Definition,
  If,
  ImageQuery,
  Label,
  Load,
  Loop,
  MemoryAccess,
  Procedure,
  Query,
  Statement,
  Value,
} from '../ir/index.js';
import { forEachStatement, leaves, resultsOf, withOperands } from '../ir/index.js';
import { Builder } from './builder.js';
import { readConstantData } from './constant-data.js';
import { appendBlock, appendGuard, appendIf, freshDefinition, type Outcome } from './control.js';
import { KnownMemory } from './known-memory.js';
import { findCopies, findMerges } from './merges.js';
import { ELEMENT_RANGES, isInBounds } from './ranges.js';
import { stridedRounds } from './strides.js';
import { roundsToUnroll } from './unrolling.js';

export interface RebuildOptions {
  /** The procedure to call instead of `callee`, and whether to inline it. It has no variables. */
  readonly resolve?: (callee: Procedure) => { readonly procedure: Procedure; readonly inline: boolean };
  /** What a backend knows of a query at compile time. */
  readonly answer?: ((query: Query | ImageQuery, builder: Builder) => Value | undefined) | undefined;
  /** Another offset for an access. `map` gives the copy of a value. */
  readonly offsetOf?: (access: MemoryAccess, map: (value: Value) => Value, builder: Builder) => Value | undefined;
  readonly unroll?: boolean;
  /** Also unrolls loops that stride over a fixed range, up to this many statements each. */
  readonly strided?: number | undefined;
}

export const MOST_STATEMENTS = 500_000;

/** `root` has no variables. `changed` says whether loops or branches went, so that another round may gain more. */
export function rebuild(
  root: Body,
  parameters: readonly Definition[],
  options: RebuildOptions,
): { body: Body; changed: boolean } {
  const builder = new Builder();
  const copies = findCopies(root, findMerges(root));
  const values = new Map<Value, Value>(parameters.map((parameter) => [parameter, parameter]));
  const targets = new Map<Label, { label: Label; breaks: Break[] }>();
  const memory = new KnownMemory(builder);
  let changed = false;
  let size = 0;
  let callSite: Call['at'];

  function map(value: Value): Value {
    if (value.kind === 'constant' || value.kind === 'root') return builder.leaf(value);
    const copied = value.kind === 'definition' && copies.get(value);
    return copied ? map(copied) : values.get(value)!;
  }
  function bind(originals: readonly Value[], replacements: readonly Value[]): void {
    for (let index = 0; index < originals.length; index++) values.set(originals[index]!, replacements[index]!);
  }
  function locate<T extends Statement>(statement: T): T {
    return 'at' in statement && !statement.at ? { ...statement, at: callSite } : statement;
  }

  function mapAccess<T extends MemoryAccess>(access: T): T {
    const offset = options.offsetOf?.(access, map, builder);
    const copied = locate(withOperands(access, map));
    return offset ? { ...copied, offset } : copied;
  }

  function run(body: Body): Outcome {
    size += body.statements.length;
    if (size > MOST_STATEMENTS)
      throw new ComputeError(
        'BUILD_FAILED',
        `A kernel grows past ${MOST_STATEMENTS} operations once its calls are inlined. Use loops in place of repeated calls.`,
      );
    for (const statement of body.statements) {
      const outcome = copy(statement);
      if (!outcome) return undefined;
      bind(resultsOf(statement), outcome);
    }
    return body.yields.map(map);
  }

  function copy(statement: Statement): Outcome {
    switch (statement.kind) {
      case 'operation':
        return [builder.operation(statement.operator, statement.type, ...statement.operands.map(map))];
      case 'query':
      case 'imageQuery': {
        const query = { ...withOperands(statement, map) };
        const name = query.kind === 'query' ? query.query + query.index : query.query;
        return [options.answer?.(query, builder) ?? builder.instruction(name, query)];
      }
      case 'load':
        return copyLoad(mapAccess(statement));
      case 'call':
        return copyCall(withOperands(statement, map));
      case 'if':
        return copyIf(statement);
      case 'block':
        return copyBlock(statement.label, () => run(statement.body));
      case 'loop':
        return copyLoop(statement);
      case 'break': {
        const target = targets.get(statement.label)!;
        const exit: Break = { kind: 'break', label: target.label, values: statement.values.map(map) };
        target.breaks.push(exit);
        builder.append(exit);
        return undefined;
      }
      case 'store': {
        const store = mapAccess(statement);
        memory.learn(store);
        return append(store);
      }
      default:
        memory.forget();
        return append(statement.kind === 'atomic' ? mapAccess(statement) : locate(withOperands(statement, map)));
    }
  }

  function append(original: Statement): Outcome {
    const statement =
      'results' in original ? { ...original, results: original.results.map(freshDefinition) } : original;
    builder.append({ ...statement });
    return resultsOf(statement);
  }

  function copyLoad(original: Load): Outcome {
    if (original.volatile) return append(original);
    const data = readConstantData(original);
    if (data) return data.map((value) => builder.leaf(value));
    const range = ELEMENT_RANGES[original.element];
    const results = original.results.map(({ type }): Definition => ({ kind: 'definition', type, range }));
    const load = { ...original, results };
    if (load.space === 'constant') return builder.share(load.element + results.length, load, isInBounds(load));
    const known = memory.recall(load);
    if (known) return known;
    builder.append(load);
    memory.learn(load);
    return results;
  }

  function copyCall(call: Call): Outcome {
    const { procedure, inline } = options.resolve?.(call.callee) ?? { procedure: call.callee, inline: false };
    if (!inline) return append({ ...call, callee: procedure });
    const outer = callSite;
    callSite = call.at ?? outer;
    bind(procedure.parameters, call.values);
    const outcome = run(procedure.body);
    callSite = outer;
    return outcome;
  }

  function copyIf(statement: If): Outcome {
    const condition = map(statement.condition);
    if (condition.kind === 'constant') {
      changed = true;
      return run(condition.bits ? statement.whenTrue : statement.whenFalse);
    }
    const whenTrue = builder.body('arm', [], () => run(statement.whenTrue));
    if (leaves(whenTrue)) {
      appendGuard(builder, condition, whenTrue, statement.at);
      return run(statement.whenFalse);
    }
    const whenFalse = builder.body('arm', [], () => run(statement.whenFalse));
    return appendIf(builder, condition, whenTrue, whenFalse, statement.at);
  }

  function enter(original: Label): { label: Label; breaks: Break[] } {
    const target = { label: { name: original.name }, breaks: [] };
    targets.set(original, target);
    return target;
  }

  function copyBlock(original: Label, fill: () => Outcome): Outcome {
    const { label, breaks } = enter(original);
    return appendBlock(builder, label, builder.body('block', [], fill), breaks);
  }

  function copyLoop(loop: Loop): Outcome {
    const initial = loop.initial.map(map);
    let rounds = leaves(loop.body) ? 1 : options.unroll && roundsToUnroll({ ...loop, initial });
    if (!rounds && options.unroll && options.strided) rounds = stridedRounds({ ...loop, initial }, options.strided);
    if (rounds) {
      changed = true;
      return copyBlock(loop.label, () => {
        let next: Outcome = initial;
        for (let round = 0; next && round < rounds; round++) {
          bind(loop.parameters, next);
          next = run(loop.body);
        }
        if (next) throw new Error('An unrolled loop did not end');
        return undefined;
      });
    }
    forEachStatement(loop.body, (statement) => {
      if (statement.kind === 'store') memory.forget(statement.space);
      else if (['atomic', 'barrier', 'fence', 'call'].includes(statement.kind)) memory.forget();
    });
    const { label } = enter(loop.label);
    const carried = loop.parameters.map(freshDefinition);
    bind(loop.parameters, carried);
    const body = builder.body('loop', carried, () => run(loop.body));
    return append({ ...loop, label, parameters: carried, initial, body });
  }

  const body = builder.body('block', parameters, () => run(root));
  return { body, changed };
}
