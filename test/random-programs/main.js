import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createComparison } from './compare.js';

const { values } = parseArgs({
  options: {
    seeds: { type: 'string', default: '1-100' },
    devices: { type: 'string', default: 'scalar,cpu,opencl' },
    batch: { type: 'string', default: '10' },
    shrink: { type: 'string', default: '20' },
    out: { type: 'string', default: join(tmpdir(), 'random-programs') },
  },
});
const [, first, last = first] = values.seeds.match(/^(\d+)(?:-(\d+))?$/) ?? [];
if (!first || !(values.batch >= 1)) {
  console.error(
    'Usage: main.js [--seeds 1-100] [--devices scalar,cpu,opencl] [--batch 10] [--shrink SECONDS] [--out DIR]',
  );
  process.exit(2);
}

const comparison = await createComparison(values.devices.split(','));
const seeds = Array.from({ length: last - first + 1 }, (_, index) => Number(first) + index);
const total = seeds.length;
let failures = 0;
while (seeds.length) {
  for (const finding of await comparison.check(seeds.splice(0, Number(values.batch)))) {
    failures++;
    const path = join(values.out, `seed${finding.program.seed}.cl`);
    await mkdir(values.out, { recursive: true });
    await writeFile(path, await comparison.reduce(finding, values.shrink * 1000));
    console.log(`${path}: ${finding.message.slice(0, 300)}`);
  }
}
comparison.dispose();
const crashes = [...comparison.driverCrashes];
if (crashes.length)
  console.log(`The OpenCL driver crashed on ${crashes.length}, and was left out of those: ${crashes}`);
console.log(`${total - failures} of ${total} seeds agree on ${values.devices}`);
process.exitCode = failures ? 1 : 0;
