// Build time against the size of the source: darktable's largest kernel file, repeated up to ten times.
import { readFileSync } from 'node:fs';
import { createContext, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { launchEveryKernel } from '../test/external/darktable/build.js';
import { FOLDER, urlOf } from '../test/external/darktable/files.js';
import { heading, median, table, time, verdict } from './report.js';

const text = readFileSync(urlOf('basic.cl'), 'utf8');
const INCLUDE = /^#include.*$/gm;
/** Functions, which start a line or follow their type on one, and the names that typedefs and enumerations add. */
const DEFINED =
  /^(?:\w[\w ]* )?(\w+)\s*\(|^typedef \w+ (\w+)|^} *(\w+);|^ +([A-Z]{2}\w+) += \d|^(?:typedef )?enum (\w+)/gm;
const names = [...text.matchAll(DEFINED)].map((match) => match.slice(1).find(Boolean));
const NAME = new RegExp(`(?<![.\\w])(${names.join('|')})\\b`, 'g');

let renamed = 0;
/** Every copy has new names, so nothing can come from a cache. */
function repeated(copies) {
  const body = text.replace(INCLUDE, '');
  const bodies = Array.from({ length: copies }, () => body.replace(NAME, `$1_${renamed++}`));
  return [...text.match(INCLUDE), ...bodies].join('\n');
}

const context = await createContext(await selectDevice([cpu()]));

/** The median of five builds. The last is also launched, which emits each kernel's code. */
async function measure(copies) {
  const builds = [];
  let [source, program] = [];
  while (builds.length < 5) {
    program?.dispose();
    source = repeated(copies);
    builds.push(await time(async () => (program = await context.buildProgram(source, { includeDirs: [FOLDER] }))));
  }
  const build = median(builds);
  const whole = build + (await time(() => launchEveryKernel(context, program)));
  program.dispose();
  return { copies, size: source.length / 1024, kernels: program.kernelNames.length, build, whole };
}

heading('Build time against source size', context.device);
await measure(1);
const rows = [await measure(1), await measure(3), await measure(10)];
const growth = (row, key) => verdict(row[key] / row.copies / rows[0][key], { atMost: 1.25 });
table([
  ['Source, KiB', 'Kernels', 'Build, ms', 'For each copy', 'With every first launch, ms', 'For each copy'],
  ...rows.map((row) => [
    row.size,
    String(row.kernels),
    row.build,
    growth(row, 'build'),
    row.whole,
    growth(row, 'whole'),
  ]),
]);
await context.dispose();
