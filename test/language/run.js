import { createContext } from '@sdk/core';
import { afterAll, beforeAll } from 'vitest';
import { openDevice } from '../devices.js';

/** Gives a function that runs the kernel `test`, whose first argument is a buffer of `output`, and reads it back. */
export function useDevice(name) {
  let context;
  beforeAll(async () => {
    context = await createContext(await openDevice(name));
  });
  afterAll(() => context.dispose());
  return async (source, output, args = [], global = 1, options = []) => {
    const program = await context.buildProgram(source, { options });
    const queue = context.createQueue();
    const buffers = [output, ...args].map((arg) => (ArrayBuffer.isView(arg) ? context.createBuffer(arg) : arg));
    queue.launch(program.kernel('test'), buffers, { global });
    return queue.read(buffers[0]);
  };
}
