import { parseArgs } from 'node:util';
import { createContext } from '@sdk/core';
import { openDevice } from '../../devices.js';
import { buildFile } from './build.js';
import { FILES } from './files.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { device: { type: 'string', default: 'cpu' } },
});
const context = await createContext(await openDevice(values.device));
for (const name of FILES.filter((file) => file.match(positionals[0] ?? ''))) {
  const start = performance.now();
  try {
    console.log(`${name}: ${await buildFile(context, name)} kernels in ${Math.round(performance.now() - start)} ms`);
  } catch (error) {
    console.log(`${name} failed: ${error.message.slice(0, 800)}`);
    process.exitCode = 1;
  }
}
await context.dispose();
