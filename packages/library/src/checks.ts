// Each check names the call and the argument, as in "gemm: a".
import { type ArrayType, ComputeError, DeviceBuffer, Queue } from '@sdk/core';
import { checkOptions, invalid, mismatch } from '@sdk/core/validation';

/** Checks that a call got a queue, and an object with only these keys, `after` and `signal`. */
export function checkCall(name: string, queue: Queue, options: unknown, keys: readonly string[]): void {
  if (!(queue instanceof Queue)) throw mismatch(`The first argument of ${name}`, 'a queue', queue);
  checkOptions(options, [...keys, 'after', 'signal'], name);
}

/** Checks a buffer of one of `types`, with at least `length` elements, that the queue's device can work on. */
export function checkBuffer(
  queue: Queue,
  value: unknown,
  what: string,
  types: readonly ArrayType[],
  length = 0,
): DeviceBuffer {
  if (!(value instanceof DeviceBuffer)) throw mismatch(what, 'a buffer from context.createBuffer', value);
  if (value.context !== queue.context) throw invalid(`${what} belongs to another context than the queue.`);
  if (!types.includes(value.arrayType)) {
    const names = new Intl.ListFormat('en', { type: 'disjunction' }).format(types.map((type) => type.name));
    throw invalid(`${what} must be a buffer of ${names}, but is one of ${value.arrayType.name}.`);
  }
  if (value.length < length) throw invalid(`${what} needs ${length} elements, but has ${value.length}.`);
  if (value.arrayType.name === 'Float64Array' && !queue.device.features.has('fp64')) {
    const message = `${what} holds doubles, which ${queue.device.name} does not support. Use Float32Array.`;
    throw new ComputeError('UNSUPPORTED', message);
  }
  return value;
}

/** Refuses an output that shares memory with any of the named others. */
export function checkApart(output: DeviceBuffer, what: string, others: Record<string, DeviceBuffer | undefined>): void {
  for (const name in others) {
    const other = others[name];
    if (other?.overlaps(output)) throw invalid(`${what} must not share memory with ${name}.`);
  }
}

export function checkNumber(value: unknown, what: string): number {
  if (typeof value === 'number') return value;
  throw mismatch(what, 'a number', value);
}

export function checkBoolean(value: unknown, what: string): boolean {
  if (typeof value === 'boolean') return value;
  throw mismatch(what, 'true or false', value);
}
