// Structs as arguments and in buffers, laid out from the kernel's own source.
import { createContext, packStructs, selectDevice, unpackStructs } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { opencl } from '@sdk/opencl';

const context = await createContext(await selectDevice([opencl(), cpu()]));
const queue = context.createQueue();
const program = await context.buildProgram(new URL('particles.cl', import.meta.url));
const advance = program.kernel('advance');
const [particleType] = advance.params;

const start = [1, 10].map((height) => ({ position: [0, height, 0], velocity: [1, 0, 0], bounces: 0 }));
const particles = context.createBuffer(packStructs(particleType, start));
for (let step = 0; step < 4; step++) {
  queue.launch(advance, [particles, { gravity: [0, -8, 0], seconds: 0.25 }], { global: start.length });
}
for (const { position, bounces } of unpackStructs(particleType, await queue.read(particles))) {
  console.log(`at ${position.join(', ')} after ${bounces} bounce(s)`);
}
await context.dispose();
