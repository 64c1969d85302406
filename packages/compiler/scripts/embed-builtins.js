// Writes src/builtins/library.generated.ts from kernels/builtins, with the compiler's own preprocessor.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cutEntries } from '../dist/builtins/entries.js';

const folder = fileURLToPath(new URL('../../../kernels/builtins', import.meta.url));
const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.cl'));
const readFile = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

/** Each name's definitions, as JSON that is parsed only if the name is used. */
function index(double) {
  const definitions = new Map();
  for (const file of files.sort()) {
    const name = join(folder, file);
    const unit = { name, text: readFile(name), includeDirs: [folder], headers: {}, defines: [], flags: [] };
    for (const [declared, entry] of cutEntries(unit, readFile, double, /^math[\\/]/.test(file)))
      definitions.set(declared, [...(definitions.get(declared) ?? []), entry]);
  }
  return new Map([...definitions].map(([name, entries]) => [name, JSON.stringify(entries)]));
}

const withDouble = index(true);
const withoutDouble = index(false);
const differences = [...new Set([...withDouble.keys(), ...withoutDouble.keys()])]
  .filter((name) => withDouble.get(name) !== withoutDouble.get(name))
  .map((name) => [name, withoutDouble.get(name) ?? '[]']);

const table = (name, rows) =>
  `export const ${name} = new Map<string, string>([\n${rows.map((row) => `${JSON.stringify(row)},\n`).join('')}]);\n`;
writeFileSync(
  new URL('../src/builtins/library.generated.ts', import.meta.url),
  `${table('WITH_DOUBLE', [...withDouble])}// Only the names that differ.\n${table('WITHOUT_DOUBLE', differences)}`,
);
