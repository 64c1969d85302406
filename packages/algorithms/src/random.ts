import type { ArrayType, CommandOptions, ComputeEvent, DeviceBuffer, Queue } from '@sdk/core';
import { checkBuffer, checkCall, checkChoice, command, wait } from '@sdk/library';
import { asBits, checkScalar, elementOf, readInput, type Scalar } from './elements.js';
import { FILES } from './kernels.generated.js';
import { library } from './tiles.js';

export interface RandomOptions extends CommandOptions {
  readonly output: DeviceBuffer;
  /** Each of these three has 64 bits. */
  readonly seed: Scalar;
  /** Streams of one seed are independent. The default is 0. */
  readonly stream?: Scalar;
  /** How many elements of the stream to skip. */
  readonly offset?: Scalar;
  /** The default fills floats from [0, 1) and integers from their whole range. */
  readonly distribution?: 'uniform' | 'normal';
  readonly length?: number;
}

/** Pass it in `headers`, to draw the same numbers inside a kernel of your own. */
export const RANDOM_HEADER: string = FILES['random.h'];

const FLOATS: ArrayType[] = [Float32Array, Float64Array];
const TYPES = { normal: FLOATS, uniform: [...FLOATS, Uint32Array, Int32Array, BigUint64Array, BigInt64Array] };
const GROUP = 256;

const wordsOf = (value: bigint) => [value, value >> 32n].map((word) => Number(BigInt.asUintN(32, word)));

/** Each element depends only on the seed, the stream and its place in that, never on the device or the length. */
export function random(queue: Queue, options: RandomOptions): ComputeEvent {
  checkCall('random', queue, options, ['output', 'seed', 'stream', 'offset', 'distribution', 'length']);
  const distribution = checkChoice(options.distribution ?? 'uniform', ['uniform', 'normal'], 'random: distribution');
  checkBuffer(queue, options.output, 'random: output', TYPES[distribution]);
  const { buffer, length, element } = readInput(queue, options.output, options.length, 'random', 'output');
  const read = (name: string, value: unknown) =>
    BigInt(checkScalar(value, elementOf(BigUint64Array), `random: ${name}`));
  const key = [read('stream', options.stream ?? 0), read('seed', options.seed)].map(wordsOf);
  const offset = read('offset', options.offset ?? 0);
  const output = element.floating ? buffer : asBits(buffer);
  const { name } = elementOf(output.arrayType);
  const width = 16 / element.size;
  const distribute = element.floating ? `${distribution}_${name}s` : `as_${name}${width}`;

  return command(queue, options, [buffer], function* (call) {
    if (length === 0) return;
    const defines = { Element: name, Block: name + width, WIDTH: width, DISTRIBUTE: distribute };
    const kernel = (yield* wait(library.program(queue, 'random.cl', defines))).kernel('fill_random');
    const skipped = Number(offset % BigInt(width));
    const global = Math.ceil((skipped + length) / (width * GROUP)) * GROUP;
    call.queue.launch(kernel, [output, length, skipped, offset / BigInt(width), ...key], { global });
  });
}
