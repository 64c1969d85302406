// Prints the table of docs/accuracy.md for one device, and fails if a function is past its bound.
import { parseArgs } from 'node:util';
import { createContext } from '@sdk/core';
import { DEVICE_NAMES, openDevice } from '../devices.js';
import { CORRECTLY_ROUNDED, FUNCTIONS } from './functions.js';
import { measure } from './measure.js';
import { PRECISIONS } from './precisions.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    device: { type: 'string', default: 'cpu' },
    samples: { type: 'string', default: '50000' },
    seed: { type: 'string', default: '1' },
    help: { type: 'boolean' },
  },
});
const options = { samples: Number(values.samples), seed: Number(values.seed) };
const unknown = positionals.filter((name) => !FUNCTIONS.some((definition) => definition.name === name));
const valid = Object.values(options).every((number) => Number.isSafeInteger(number) && number >= 0);
if (values.help || unknown.length || !valid || !DEVICE_NAMES.includes(values.device)) {
  if (unknown.length) console.error(`No such function: ${unknown.join(', ')}`);
  console.error(
    `Usage: npm run accuracy -- [--device ${DEVICE_NAMES.join('|')}] [--samples 50000] [--seed 1] [function ...]`,
  );
  process.exit(values.help ? 0 : 2);
}

const context = await createContext(await openDevice(values.device));
const precisions = context.device.features.has('fp64') ? Object.values(PRECISIONS) : [PRECISIONS.float];
const showBound = (bound) => (bound === CORRECTLY_ROUNDED ? 'correctly rounded' : bound === Infinity ? 'none' : bound);
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

async function measureCell(definition, precision) {
  const bound = definition.bounds[precision.name];
  if (bound === undefined) return '';
  const [{ error, where }] = await measure([context], definition, precision, options);
  const figure = error === Infinity ? 'wrong' : String(Math.ceil(error * 100) / 100);
  if (error <= bound) return figure;
  console.error(`Past its bound in ${precision.name}: ${where}`);
  process.exitCode = 1;
  return `**${figure}**`;
}

console.log(`${context.device.name}: ${options.samples} samples with seed ${options.seed}\n`);
printRow(['Function', 'Bound', ...precisions.map(({ name }) => `Worst in \`${name}\``)]);
console.log(`|---|---|${'---|'.repeat(precisions.length)}`);
for (const definition of FUNCTIONS.filter(({ name }) => !positionals.length || positionals.includes(name))) {
  const cells = [];
  for (const precision of precisions) cells.push(await measureCell(definition, precision));
  printRow([
    `\`${definition.name}\``,
    [...new Set(Object.values(definition.bounds))].map(showBound).join('; '),
    ...cells,
  ]);
}
await context.dispose();
