import type { Argument, ComputeEvent, DeviceBuffer, Queue } from '@sdk/core';
import {
  type Call,
  checkApart,
  checkBoolean,
  checkBuffer,
  checkCall,
  command,
  type Defines,
  type Steps,
  wait,
} from '@sdk/library';
import { checkElements, type Element, elementOf } from './elements.js';
import {
  checkInPlace,
  checkText,
  EXPRESSION_KEYS,
  type Expression,
  type ExpressionOptions,
  headerOf,
  plainExpression,
  readExpression,
} from './expression.js';
import { type Operation, readOperation } from './operations.js';
import { buildTiled, fitLocally, rangeOfGroups, tilesIn } from './tiles.js';

export interface ScanOptions extends ExpressionOptions {
  /** Its type is that of the arithmetic. It may be one of the inputs. */
  readonly output: DeviceBuffer;
  /** The default is `sum`. */
  readonly operation?: Operation;
  /** Leaves each element out of its own result, so that the first is the identity. */
  readonly exclusive?: boolean;
}

/** Sets each element of `output` to the combination of all up to it. */
export function scan(queue: Queue, options: ScanOptions): ComputeEvent {
  checkCall('scan', queue, options, [...EXPRESSION_KEYS, 'output', 'operation', 'exclusive']);
  const output = checkElements(queue, options.output, 'scan: output');
  const element = elementOf(output.arrayType);
  const expression = readExpression('scan', queue, options, element, output.length);
  const source = readOperation(options.operation ?? 'sum', element, 'scan: operation');
  const exclusive = checkBoolean(options.exclusive ?? false, 'scan: exclusive');
  checkElements(queue, output, 'scan: output', expression.length);
  checkInPlace(output, 'scan: output', expression);
  return command(queue, options, [output, ...Object.values(expression.buffers)], (call) =>
    addScan(call, expression, { element, source }, [output, Number(exclusive)]),
  );
}

export interface CompactOptions extends Omit<ExpressionOptions, 'expression'> {
  readonly input: DeviceBuffer;
  /** An expression, in which a number takes the input's type. The default keeps what is not zero. */
  readonly where?: string;
  /** With room for every element, and apart from the inputs. */
  readonly output: DeviceBuffer;
  /** A buffer of `Uint32Array` whose first element gets the count, in place of the event. */
  readonly count?: DeviceBuffer;
}

/** Copies the elements for which `where` holds to the start of `output`, in order, and gives their number. */
export function compact(queue: Queue, options: CompactOptions & { readonly count: DeviceBuffer }): ComputeEvent;
export function compact(queue: Queue, options: CompactOptions): ComputeEvent<number>;
export function compact(queue: Queue, options: CompactOptions): ComputeEvent<unknown> {
  checkCall('compact', queue, options, ['input', 'where', 'inputs', 'length', 'output', 'count']);
  const input = checkElements(queue, options.input, 'compact: input');
  const element = elementOf(input.arrayType);
  const where = `(\n#line 1 "where"\n${checkText(options.where ?? 'x', 'compact: where')}\n) != 0`;
  const expression = readExpression('compact', queue, { ...options, expression: where }, element);
  const output = checkBuffer(queue, options.output, 'compact: output', [input.arrayType], expression.length);
  const { count } = options;
  if (count !== undefined) {
    checkApart(checkBuffer(queue, count, 'compact: count', [Uint32Array], 1), 'compact: count', expression.buffers);
  }
  checkApart(output, 'compact: output', { ...expression.buffers, count });
  return command(queue, options, [output, count, ...Object.values(expression.buffers)], function* (call) {
    const target = count ?? call.scratch(4).as(Uint32Array);
    if (expression.length === 0) call.queue.fill(target, 0, { length: 1 });
    yield* addScan(call, expression, COUNTING, [output, input, target], { COMPACTS: 1, Element: element.name });
    return count ? undefined : (yield* wait(call.queue.read(target, { length: 1 })))[0];
  });
}

interface Arithmetic {
  readonly element: Element;
  readonly source: string;
}

export const COUNTING: Arithmetic = {
  element: elementOf(Uint32Array),
  source: readOperation('sum', elementOf(Uint32Array), 'operation'),
};

/** The local memory that a scan needs besides its tile, at most. */
const RESERVED = 4096;

/** An exclusive scan, in place, of a buffer that the library made. */
export function addOwnScan(call: Call, buffer: DeviceBuffer, length: number, arithmetic: Arithmetic): Steps {
  return addScan(call, plainExpression(buffer, arithmetic.element, length), arithmetic, [buffer, 1]);
}

/** `outputs` are the arguments for `OUTPUTS` in scan.cl. */
function* addScan(
  call: Call,
  expression: Expression,
  arithmetic: Arithmetic,
  outputs: readonly Argument[],
  defines?: Defines,
): Steps {
  const { length, args } = expression;
  const { element, source } = arithmetic;
  if (length === 0) return;
  const tiled = yield* wait(
    buildTiled(call.queue, 'scan', length, {
      header: (tile) => headerOf(expression, element, tile, defines, source),
      fit: (tile) => fitLocally(call.queue.device, tile, element.size, RESERVED),
    }),
  );
  const tiles = tilesIn(tiled, length);
  const range = rangeOfGroups(tiled, tiles);
  const totals = tiles > 1 ? call.scratch(tiles * element.size) : null;
  if (totals) {
    call.queue.launch(tiled.program.kernel('total_tiles'), [totals, length, ...args], range);
    yield* addOwnScan(call, totals, tiles, arithmetic);
  }
  call.queue.launch(tiled.program.kernel('scan_tiles'), [...outputs, totals, length, ...args], range);
}
