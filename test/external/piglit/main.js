import { parseArgs } from 'node:util';
import { createContext } from '@sdk/core';
import { openDevice } from '../../devices.js';
import { loadFiles } from './files.js';
import { runFile } from './run.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { device: { type: 'string', default: 'cpu' }, verbose: { type: 'boolean' } },
});
const filter = new RegExp(positionals[0] ?? '');
const context = await createContext(await openDevice(values.device));
const counts = {};
for (const file of loadFiles().filter(({ path }) => filter.test(path))) {
  let previous;
  for (const { id, status, message } of await runFile(context, file)) {
    counts[status] = (counts[status] ?? 0) + 1;
    // A failed build fails every case of its file with one message.
    if (values.verbose || (status === 'failed' && message !== previous)) {
      console.log(`${status} ${id}${message && `: ${message === previous ? 'the same' : message.slice(0, 600)}`}`);
    }
    previous = message;
  }
}
await context.dispose();
console.log(context.device.name, counts);
process.exitCode = counts.failed || !Object.keys(counts).length ? 1 : 0;
