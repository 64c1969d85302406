import { ComputeError, packStructs, SCALAR_ARRAYS, type ScalarName, type TypedArray } from '@sdk/core';
import { CHANNEL_ORDERS, CHANNEL_TYPES } from '@sdk/core/backend';
import { type BufferArgument, type ImageArgument, isBufferArgument, type Job } from './job.js';

/** The same job with an array in place of each random fill. One seed gives the same data on every machine. */
export function fillJob(job: Job, seed = 1): Job {
  const args = job.args.map((argument, index) => {
    const isImage = typeof argument === 'object' && argument !== null && 'image' in argument;
    if (!isImage && !isBufferArgument(argument)) return argument;
    const contents = 'image' in argument ? channelsOf(argument) : argument;
    checkBuffer(contents, index);
    if (argument.fill !== 'random') return argument;
    return { ...argument, fill: randomArray(contents.buffer, contents.length, generator(seed, index)) };
  });
  return { ...job, args };
}

function channelsOf({ image, width, height, fill = 'zero' }: ImageArgument): BufferArgument {
  const array = CHANNEL_TYPES[image.type]?.array;
  const scalars = Object.keys(SCALAR_ARRAYS) as ScalarName[];
  const buffer = scalars.find((scalar) =>
    image.type === 'half' ? scalar === 'half' : SCALAR_ARRAYS[scalar] === array,
  );
  return { buffer: buffer!, length: width * height * CHANNEL_ORDERS[image.order]?.channels, fill };
}

function checkBuffer({ buffer, length, fill = 'zero' }: BufferArgument, index: number): void {
  const refuse = (problem: string) => new ComputeError('INVALID_ARGUMENT', `Argument ${index} of the job ${problem}.`);
  if (!Object.hasOwn(SCALAR_ARRAYS, buffer)) {
    throw refuse(`has the type '${buffer}', which is not one of ${Object.keys(SCALAR_ARRAYS).join(', ')}`);
  }
  if (!Number.isSafeInteger(length) || length < 0) throw refuse(`needs a whole number as its length, not ${length}`);
  if (fill !== 'zero' && fill !== 'random' && !(ArrayBuffer.isView(fill) && fill.length === length)) {
    throw refuse(`must be filled with 'zero', 'random' or a typed array of ${length} elements`);
  }
}

function randomArray(scalar: ScalarName, length: number, next: () => number): TypedArray {
  const type = SCALAR_ARRAYS[scalar];
  const words = allocateWords(length * type.BYTES_PER_ELEMENT);
  const array = new type(words.buffer, 0, length);
  if (scalar === 'half') {
    const fractions = Array.from({ length: 2 ** 11 }, (_, index) => index / 2 ** 11);
    const halves = new Uint16Array(packStructs({ kind: 'scalar', scalar, size: 2 }, fractions));
    for (let index = 0; index < length; index++) array[index] = halves[next() >>> 21]!;
  } else if (array instanceof Float32Array || array instanceof Float64Array) {
    // 24 bits, so that no float rounds up to 1.
    for (let index = 0; index < length; index++) array[index] = (next() >>> 8) / 2 ** 24;
  } else {
    for (let index = 0; index < words.length; index++) words[index] = next();
  }
  return array;
}

function allocateWords(size: number): Uint32Array<ArrayBuffer> {
  try {
    return new Uint32Array(Math.ceil(size / 4));
  } catch (cause) {
    throw new ComputeError('OUT_OF_MEMORY', `The host cannot hold a random fill of ${size} bytes.`, { cause });
  }
}

/** A counter through an integer hash. Each argument starts at its own scattered place in the sequence. */
function generator(seed: number, argument: number): () => number {
  let counter = mix(mix(seed) + argument);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    return mix(counter);
  };
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
