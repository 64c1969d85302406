import { runConformance } from '@sdk/conformance';
import { createContext, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { webgpu } from '@sdk/webgpu';

const open = (name) => selectDevice([name === 'cpu' ? cpu({ devices: 2 }) : webgpu()]);

globalThis.sdk = {
  conform: async (name, filter) => runConformance(await open(name), { filter, timeout: 100_000 }),

  /** Builds a file of this site, whose kernel `greet` prints. */
  async greet(name, path) {
    const context = await createContext(await open(name));
    const program = await context.buildProgram(new URL(path, location.href));
    await context.createQueue().task(program.kernel('greet'), []);
    await context.dispose();
  },
};
