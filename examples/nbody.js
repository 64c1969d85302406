// A ball of bodies falls in on itself from rest. In theory it stays uniform, and its radius follows a cycloid.
import { map, reduce } from '@sdk/algorithms';
import { openQueue, report } from './study.js';

const [REACH, STEPS, TILE] = [7, 100, 64];

// The points of a lattice within a sphere, spaced so that their cells have the volume of a ball of radius 1.
const line = Array.from({ length: 2 * REACH + 1 }, (_, at) => at - REACH);
const cube = line.flatMap((x) => line.flatMap((y) => line.map((z) => [x, y, z, 0])));
const points = cube.filter((point) => Math.hypot(...point) <= REACH);
const count = points.length;
const spacing = Math.cbrt((4 * Math.PI) / 3 / count);

const queue = await openQueue();
const { context } = queue;
const source = new URL('nbody.cl', import.meta.url);
const gravity = (await context.buildProgram(source, { defines: { TILE, SOFTENING: '0.01f' } })).kernel('kick');
const places = context.createBuffer(Float32Array.from(points.flat(), (coordinate) => coordinate * spacing));
const velocities = context.createBuffer(Float32Array, 4 * count);
const potentials = context.createBuffer(Float32Array, count);

const range = { global: Math.ceil(count / TILE) * TILE };
const kick = (time) => queue.launch(gravity, [places, velocities, potentials, count, time], range);
const drift = (t) =>
  map(queue, { input: places, inputs: { v: velocities, t }, expression: 'x + v * t', output: places });
const mean = async (input, expression) => (await reduce(queue, { input, expression })) / count;

async function measure() {
  const kinetic = await mean(velocities, 'x * x / 2');
  return { size: Math.sqrt(await mean(places, 'x * x')), kinetic, energy: kinetic + (await mean(potentials, 'x / 2')) };
}

kick(0);
const before = await measure();
// The radius is cos²(b) at the time (b + sin(b) cos(b)) / √2, so it has halved when b is π / 4.
const step = (Math.PI / 4 + 1 / 2) / Math.SQRT2 / STEPS;
kick(step / 2);
for (let left = STEPS; left > 0; left--) {
  drift(step);
  kick(left > 1 ? step : step / 2);
}
const after = await measure();

// A ball of so few bodies is grainy, which the first three margins allow for. The last is the leapfrog method's error.
report('Energy at rest', before.energy, -3 / 5, 0.012);
report('Radius after the fall', after.size / before.size, 1 / 2, 0.01);
report('Kinetic energy', after.kinetic, 3 / 5, 0.024);
report('Energy at the end, over that at rest', after.energy / before.energy, 1, 0.001);
await context.dispose();
