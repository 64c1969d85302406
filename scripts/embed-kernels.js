// Run in a library's package: writes the files of kernels/FOLDER, for each folder named, into src/kernels.generated.ts.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const files = process.argv.slice(2).flatMap((name) => {
  const folder = new URL(`../kernels/${name}/`, import.meta.url);
  return readdirSync(folder)
    .filter((file) => /\.(cl|h)$/.test(file))
    .map((file) => [file, readFileSync(new URL(file, folder), 'utf8')]);
});
const names = files.map(([name]) => `'${name}'`).join(' | ');
const texts = JSON.stringify(Object.fromEntries(files), null, 2);
writeFileSync('src/kernels.generated.ts', `export const FILES: Readonly<Record<${names}, string>> = ${texts};\n`);
