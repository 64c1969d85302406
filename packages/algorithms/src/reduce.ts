import type { ArrayType, ComputeEvent, DeviceBuffer, Queue } from '@sdk/core';
import {
  type Call,
  checkApart,
  checkBuffer,
  checkCall,
  checkCount,
  command,
  invalid,
  type Steps,
  wait,
} from '@sdk/library';
import { checkElements, checkType, type Element, elementOf, type Scalar } from './elements.js';
import {
  EXPRESSION_KEYS,
  type Expression,
  type ExpressionOptions,
  firstType,
  headerOf,
  readExpression,
} from './expression.js';
import { type Operation, readOperation } from './operations.js';
import { buildTiled, rangeOfGroups, tilesIn } from './tiles.js';

export interface ArgReduceOptions extends ExpressionOptions {
  /** The type of the expression and the result. */
  readonly type?: ArrayType;
  /** Keeps the result on the device, so that later commands need not wait for the host. The event then has none. */
  readonly output?: DeviceBuffer;
  readonly outputOffset?: number;
}

export interface ReduceOptions extends ArgReduceOptions {
  /** The default is `sum`. */
  readonly operation?: Operation;
}

interface Reducer<Options, Result> {
  (queue: Queue, options: Options & { readonly output: DeviceBuffer }): ComputeEvent;
  (queue: Queue, options: Options): ComputeEvent<Result>;
}

const KEYS = [...EXPRESSION_KEYS, 'type', 'output', 'outputOffset'];

/** The type defaults to the output's, or else the first input's. As in NumPy, integers then sum and multiply in 64 bits. */
export const reduce = ((queue: Queue, options: ReduceOptions) => {
  checkCall('reduce', queue, options, [...KEYS, 'operation']);
  const { operation = 'sum', output } = options;
  const given = options.type ?? (output && checkElements(queue, output, 'reduce: output').arrayType);
  const own = readType('reduce', queue, given, options);
  const widens = !given && !own.floating && (operation === 'sum' || operation === 'product');
  const element = widens ? elementOf(own.signed ? BigInt64Array : BigUint64Array) : own;
  return enqueue('reduce', queue, options, element, operation);
}) as Reducer<ReduceOptions, Scalar>;

/** The index of the first least element, or of the first NaN. An `output` is a buffer of `Uint32Array`. */
export const argMin = defineArgReduce('argMin', 'min', '<');
export const argMax = defineArgReduce('argMax', 'max', '>');

function defineArgReduce(name: string, operation: Operation, comparison: string) {
  return ((queue: Queue, options: ArgReduceOptions) => {
    checkCall(name, queue, options, KEYS);
    return enqueue(name, queue, options, readType(name, queue, options.type, options), operation, comparison);
  }) as Reducer<ArgReduceOptions, number>;
}

function readType(name: string, queue: Queue, given: ArrayType | undefined, options: ExpressionOptions): Element {
  if (options.input !== undefined || options.expression === undefined) {
    checkElements(queue, options.input ?? options.inputs?.x, `${name}: input`);
  }
  return checkType(queue, given ?? firstType(options), `${name}: type`);
}

/** With a `comparison`, the result is the index of the element that wins it. */
function enqueue(
  name: string,
  queue: Queue,
  options: ArgReduceOptions,
  element: Element,
  operation: Operation,
  comparison?: string,
) {
  const expression = readExpression(name, queue, options, element);
  const source = readOperation(operation, element, `${name}: operation`);
  if (expression.length === 0 && (operation === 'min' || operation === 'max')) {
    throw invalid(`${name}: length must be at least 1, since no elements have no ${operation}imum.`);
  }
  const type = comparison ? Uint32Array : element.type;
  const { output } = options;
  const offset = checkCount(options.outputOffset ?? 0, `${name}: outputOffset`);
  if (output !== undefined) {
    checkApart(
      checkBuffer(queue, output, `${name}: output`, [type], offset + 1),
      `${name}: output`,
      expression.buffers,
    );
  } else if (offset > 0) {
    throw invalid(`${name}: outputOffset needs an output.`);
  }
  return command(queue, options, [output, ...Object.values(expression.buffers)], function* (call) {
    const target = output ?? call.scratch(element.size).as(type as ArrayType);
    yield* addLevels(call, { expression, element, source, comparison }, target, output ? offset : 0);
    return output ? undefined : (yield* wait(call.queue.read(target, { length: 1 })))[0];
  });
}

interface Reduction {
  readonly expression: Expression;
  readonly element: Element;
  readonly source: string;
  readonly comparison: string | undefined;
}

/** An index and a value, with padding. */
const LARGEST_PARTIAL = 16;

function* addLevels(call: Call, reduction: Reduction, output: DeviceBuffer, offset: number): Steps {
  const { expression, element, source, comparison } = reduction;
  const defines = { RANKED: comparison ? 1 : 0, RANKED_BY: comparison ?? '' };
  const tiled = yield* wait(
    buildTiled(call.queue, 'reduce', expression.length, {
      header: (tile) => headerOf(expression, element, tile, defines, source),
    }),
  );
  let earlier: DeviceBuffer | null = null;
  let { length } = expression;
  do {
    const groups = tilesIn(tiled, length);
    const partials = groups > 1 ? call.scratch(groups * LARGEST_PARTIAL) : null;
    const args = [earlier, partials, output, offset, length, Number(!earlier), ...expression.args];
    call.queue.launch(tiled.program.kernel('reduce'), args, rangeOfGroups(tiled, groups));
    [earlier, length] = [partials, groups];
  } while (earlier);
}
