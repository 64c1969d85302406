import { createContext, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { record, summarize } from '@sdk/tools/profile';
import { openTuningStore } from '@sdk/tuning';
import { webgpu } from '@sdk/webgpu';

const SOURCE = 'kernel void mark(global int *out, int step) { out[get_global_id(0) * step] = get_global_id(0); }';

async function launch(backend, step) {
  const context = await createContext(await selectDevice([backend]));
  const recorder = record(context);
  try {
    const kernel = (await context.buildProgram(SOURCE)).kernel('mark');
    await context.createQueue().launch(kernel, [context.createBuffer(Int32Array, 4), step], { global: 4 });
    return summarize(recorder.stop()).commands.map(({ name, count }) => [name, count]);
  } catch (error) {
    return error.message;
  } finally {
    await context.dispose();
  }
}

const keyOf = async (size) => ({ kernel: 'mark', device: await selectDevice([cpu()]), size });

globalThis.sdk = {
  check: (step) => launch(cpu({ checked: true }), step),
  profile: () => launch(webgpu(), 1),
  remember: async (size, settings) => openTuningStore().set(await keyOf(size), { settings, milliseconds: 1 }),
  recall: async (method, size) => (await openTuningStore()[method](await keyOf(size)))?.settings,
};
