import { createContext, local, SCALAR_ARRAYS } from '@sdk/core';
import { indent, render } from './generator/code.js';
import { INPUT_LENGTH } from './generator/indices.js';
import { prelude } from './generator/program.js';
import { createRandom } from './generator/random.js';
import { ATOMICS, COUNTERS_PER_OPERATION } from './generator/statements.js';

const TIME_LIMIT = 120_000;

export const sourceOf = (programs, floats) => indent(prelude(floats) + render(programs.map((each) => each.tree)));

/** Half the values are small, so that comparisons between them go both ways. */
function sampleData(scalar, length) {
  const random = createRandom(length);
  const Type = SCALAR_ARRAYS[scalar];
  return Type.from({ length }, () => {
    if (scalar === 'float' || scalar === 'double') return random.between(-2000, 2000) / 37;
    const noise = (BigInt(random.bits()) << 32n) | BigInt(random.bits());
    const value = random.chance(0.5) ? BigInt(random.between(-8, 20)) : noise;
    return scalar.endsWith('long') ? value : Number(BigInt.asIntN(32, value));
  });
}

/** `run(programs)` builds them as one, and gives for each its outputs by parameter name, or an error. */
export async function createExecutor(device, floats) {
  const context = await createContext(device);
  const queue = context.createQueue();
  const inputs = new Map();
  const input = (scalar) => {
    if (!inputs.has(scalar)) inputs.set(scalar, context.createBuffer(sampleData(scalar, INPUT_LENGTH)));
    return inputs.get(scalar);
  };

  async function launch(built, { name, range, outputs, workItems, groupSize, pitch }) {
    const written = {};
    const output = (key, scalar, length) => {
      written[key] = context.createBuffer(sampleData(scalar, length));
      return written[key];
    };
    const args = [
      ...Object.entries(outputs).flatMap(([scalar, length]) => [
        input(scalar),
        output(`out_${scalar}`, scalar, length),
      ]),
      output('result', 'ulong', workItems),
      output('counters', 'int', ATOMICS.length * COUNTERS_PER_OPERATION),
      input('uint'),
      local(Uint32Array, groupSize),
      pitch,
    ];
    try {
      await queue.launch(built.kernel(name), args, { ...range, signal: AbortSignal.timeout(TIME_LIMIT) });
      const read = Object.entries(written).map(async ([key, buffer]) => [key, await queue.read(buffer)]);
      return Object.fromEntries(await Promise.all(read));
    } catch (error) {
      return error;
    } finally {
      for (const buffer of Object.values(written)) buffer.dispose();
    }
  }

  async function run(programs) {
    const results = [];
    const built = await context.buildProgram(sourceOf(programs, floats), { options: ['-w'] }).catch((error) => error);
    if (built instanceof Error) {
      if (programs.length === 1) return [built];
      for (const program of programs) results.push(...(await run([program])));
      return results;
    }
    for (const program of programs) results.push(await launch(built, program));
    built.dispose();
    return results;
  }

  return { run, dispose: () => context.dispose() };
}
