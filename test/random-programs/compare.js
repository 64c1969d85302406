import { openDevice } from '../devices.js';
import { createExecutor, sourceOf } from './executor.js';
import { shrink } from './generator/code.js';
import { generateProgram } from './generator/program.js';

/** Compares the named devices with the first of them. */
export async function createComparison(names) {
  const devices = await Promise.all(names.map((name) => openDevice(name)));
  const floats = devices.every((device) => device.features.has('fp64')) ? ['float', 'double'] : ['float'];
  const executors = names.map((name) => createExecutor(name, floats));

  const driverCrashes = new Set();

  /** For each program, the first fault among the devices at `indices`, or undefined. */
  async function faults(programs, indices) {
    const results = await Promise.all(indices.map((index) => executors[index].run(programs)));
    const outcomes = (at) => indices.map((index, row) => ({ index, name: names[index], result: results[row][at] }));
    return programs.map(({ seed }, at) => {
      // PoCL 3.1 crashes on some irreducible loops in kernels with barriers. The other devices are still compared.
      const answered = outcomes(at).filter(({ name, result }) => !(name === 'opencl' && result.crashed));
      if (answered.length < indices.length) driverCrashes.add(seed);
      return firstFault(answered);
    });
  }

  return {
    driverCrashes,
    /** A finding for each seed on which the devices disagree, or one of them fails. */
    async check(seeds) {
      const programs = seeds.map((seed) => generateProgram(seed, floats));
      const found = await faults(programs, [...names.keys()]);
      return programs.flatMap((program, index) => (found[index] ? [{ program, ...found[index] }] : []));
    },
    /** The source of a finding, made as small as `milliseconds` allow. */
    async reduce({ program, kind, indices, message }, milliseconds) {
      let latest = message;
      const stillFails = async () => {
        const [fault] = await faults([program], indices);
        if (fault?.kind === kind) latest = fault.message;
        return fault?.kind === kind;
      };
      const deadline = Date.now() + milliseconds;
      for (let pass = 0; pass < 3; pass++) await shrink(program.tree, stillFails, deadline);
      const notes = [latest, `range ${JSON.stringify(program.range)}, pitch ${program.pitch}`].join('\n');
      return `${notes.replace(/^/gm, '// ')}\n${sourceOf([program], floats)}`;
    },
    dispose() {
      for (const executor of executors) executor.stop();
    },
  };
}

/** `kind` stays the same while a program shrinks, and `indices` are the devices that it takes to show it. */
function firstFault(outcomes) {
  const failed = outcomes.find(({ result }) => result.failure);
  if (failed) {
    const { index, name, result } = failed;
    const gist = (result.failure.match(/error: .*/)?.[0] ?? result.failure).split('\n')[0].replace(/\d+/g, '');
    return { kind: gist, indices: [index], message: `${name} failed: ${result.failure}` };
  }
  const [first, ...others] = outcomes;
  for (const other of others) {
    for (const [key, expected] of Object.entries(first.result)) {
      const at = expected.findIndex((value, index) => !Object.is(value, other.result[key][index]));
      if (at < 0) continue;
      const message = `${key}[${at}] is ${expected[at]} on ${first.name} and ${other.result[key][at]} on ${other.name}`;
      return { kind: 'difference', indices: [first.index, other.index], message };
    }
  }
  return undefined;
}
