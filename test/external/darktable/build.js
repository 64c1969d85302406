import { local } from '@sdk/core';
import { urlOf } from './files.js';

/**
 * Launches each kernel once on zeros, since a backend may leave its last steps of compiling until then.
 * Such arguments mean nothing to a kernel, so it may go outside a buffer.
 */
export async function launchEveryKernel(context, program) {
  const queue = context.createQueue();
  const blanks = {
    value: ({ layout }) => new ArrayBuffer(layout.size),
    pointer: ({ space }) => (space === 'local' ? local(1024) : context.createBuffer(4096)),
    sampler: () => context.createSampler(),
    image: () => context.createImage({ format: { order: 'rgba', type: 'float' }, width: 4, height: 4 }),
  };
  for (const name of program.kernelNames) {
    const kernel = program.kernel(name);
    const args = kernel.params.map((parameter) => blanks[parameter.kind](parameter));
    await queue.launch(kernel, args, { global: [16, 1], signal: AbortSignal.timeout(20_000) }).catch((error) => {
      if (error.code !== 'KERNEL_FAULT') throw new Error(`${name}: ${error.message}`, { cause: error });
    });
  }
  await queue.dispose();
}

/** Gives the number of kernels. Only a device with bounds checks survives their launches. */
export async function buildFile(context, name) {
  const program = await context.buildProgram(urlOf(name));
  const count = program.kernelNames.length;
  if (context.device.features.has('bounds-checks')) await launchEveryKernel(context, program);
  program.dispose();
  return count;
}
