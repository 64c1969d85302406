import type { ComputeEvent, DeviceBuffer, Queue } from '@sdk/core';
import { checkCall, command, wait } from '@sdk/library';
import { checkElements, elementOf } from './elements.js';
import { checkInPlace, EXPRESSION_KEYS, type ExpressionOptions, headerOf, readExpression } from './expression.js';
import { buildTiled, rangeOfGroups, tilesIn } from './tiles.js';

export interface MapOptions extends ExpressionOptions {
  /** It may be one of the inputs. With no input buffer, it gives the default length. */
  readonly output: DeviceBuffer;
}

/** Sets each element of `output` to the expression, converted as by assignment in C. */
export function map(queue: Queue, options: MapOptions): ComputeEvent {
  checkCall('map', queue, options, [...EXPRESSION_KEYS, 'output']);
  const output = checkElements(queue, options.output, 'map: output');
  const element = elementOf(output.arrayType);
  const expression = readExpression('map', queue, options, element, output.length);
  const { length, args, buffers } = expression;
  checkElements(queue, output, 'map: output', length);
  checkInPlace(output, 'map: output', expression);
  return command(queue, options, [output, ...Object.values(buffers)], function* (call) {
    const tiled = yield* wait(
      buildTiled(queue, 'map', length, { header: (tile) => headerOf(expression, element, tile) }),
    );
    const range = rangeOfGroups(tiled, tilesIn(tiled, length));
    call.queue.launch(tiled.program.kernel('map'), [output, length, ...args], range);
  });
}
