// Runs programs on one device. It answers each `{ source, launches }` with the outputs, or the failure, of every launch.
import { createContext, local, SCALAR_ARRAYS } from '@sdk/core';
import { openDevice } from '../devices.js';
import { INPUT_LENGTH } from './generator/indices.js';
import { createRandom } from './generator/random.js';
import { ATOMICS, COUNTERS_PER_OPERATION } from './generator/statements.js';

const context = await createContext(await openDevice(process.argv[2]));
const queue = context.createQueue();

const failure = ({ code, message }) => ({ failure: `${code}: ${message}` });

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
    ...Object.entries(outputs).flatMap(([scalar, length]) => [input(scalar), output(`out_${scalar}`, scalar, length)]),
    output('result', 'ulong', workItems),
    output('counters', 'int', ATOMICS.length * COUNTERS_PER_OPERATION),
    input('uint'),
    local(Uint32Array, groupSize),
    pitch,
  ];
  try {
    await queue.launch(built.kernel(name), args, range);
    const read = Object.entries(written).map(async ([key, buffer]) => [key, await queue.read(buffer)]);
    return Object.fromEntries(await Promise.all(read));
  } catch (error) {
    return failure(error);
  } finally {
    for (const buffer of Object.values(written)) buffer.dispose();
  }
}

process.on('message', async ({ source, launches }) => {
  const built = await context.buildProgram(source, { options: ['-w'] }).catch(failure);
  const results = [];
  for (const each of launches) results.push(built.failure ? built : await launch(built, each));
  built.dispose?.();
  process.send(results);
});
