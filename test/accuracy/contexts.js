import { createContext } from '@sdk/core';
import { afterAll } from 'vitest';
import { openDevice } from '../devices.js';

/** A context on each of the CPU backend's two paths, as `[name, context]`, for the length of one test file. */
export async function openCpuContexts() {
  const open = async (name) => [name, await createContext(await openDevice(name))];
  const contexts = await Promise.all(['cpu', 'scalar'].map(open));
  afterAll(() => Promise.all(contexts.map(([, context]) => context.dispose())));
  return contexts;
}
