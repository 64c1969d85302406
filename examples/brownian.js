// A Monte Carlo study of Brownian motion in the plane, beside the solution of the diffusion equation.
import { histogram, quantiles, RANDOM_HEADER, reduce } from '@sdk/algorithms';
import { openQueue, report } from './study.js';

const [PARTICLES, STEPS, DIFFUSIVITY, TIME, SEED] = [65_536, 100, 0.25, 2, 1];

const queue = await openQueue();
const { context } = queue;
const source = new URL('brownian.cl', import.meta.url);
const program = await context.buildProgram(source, { headers: { 'random.h': RANDOM_HEADER } });

const places = context.createBuffer(Float32Array, 2 * PARTICLES);
const radii = context.createBuffer(Float32Array, PARTICLES);
const deviation = Math.sqrt((2 * DIFFUSIVITY * TIME) / STEPS);
queue.launch(program.kernel('walk'), [places, SEED, STEPS, deviation], { global: PARTICLES });
queue.launch(program.kernel('distances'), [places, radii], { global: PARTICLES });

const edges = [0, 0.5, 1, 2, 3, Infinity];
const rings = context.createBuffer(Uint32Array, edges.length - 1);
histogram(queue, { input: radii, bins: edges, output: rings });
const meanSquare = (await reduce(queue, { input: radii, expression: 'x * x' })) / PARTICLES;
const [median] = await quantiles(queue, { input: radii, probabilities: [0.5] });

// The squared distance is exponentially distributed, with a mean of 4Dt. Each margin is four standard errors.
const spread = 4 * DIFFUSIVITY * TIME;
const beyond = (radius) => Math.exp(-(radius ** 2) / spread);
const margin = (deviationOfOne) => (4 * deviationOfOne) / Math.sqrt(PARTICLES);
report('Mean squared distance', meanSquare, spread, margin(spread));
report('Median squared distance', median ** 2, spread * Math.LN2, margin(spread));
for (const [ring, count] of (await queue.read(rings)).entries()) {
  const [inner, outer] = edges.slice(ring);
  const share = beyond(inner) - beyond(outer);
  report(`Share from ${inner} to ${outer}`, count / PARTICLES, share, margin(Math.sqrt(share * (1 - share))));
}
await context.dispose();
