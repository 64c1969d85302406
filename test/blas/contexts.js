import { configure } from '@sdk/blas';
import { createContext } from '@sdk/core';
import { afterAll, beforeAll } from 'vitest';
import { openDevice } from '../devices.js';

/** A queue for the tests of one `describe`, with a way to make buffers in its context. */
export function useDevice(name, profile) {
  const opened = {
    buffer: (values, Type = Float32Array) => opened.context.createBuffer(Type.from(values)),
    read: async (buffer) => [...(await opened.queue.read(buffer))],
  };
  beforeAll(async () => {
    opened.context = await createContext(await openDevice(name));
    configure(opened.context, { profile });
    opened.queue = opened.context.createQueue();
  });
  afterAll(() => opened.context.dispose());
  return opened;
}
