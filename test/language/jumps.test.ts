// Random tangles of goto, switch and loops, in which neighbouring work-items take different ways.
import { expect, test } from 'vitest';
import { useDevice } from './run.js';

const SEEDS = Number(process.env.JUMP_SEEDS ?? 2);
const FUNCTIONS = 12;
const ITEMS = 64;
const [simd, scalar, driver] = ['cpu', 'scalar', 'opencl'].map(useDevice);

function tangle(below) {
  let labels = 0;
  let cases = 0;
  const condition = () => `(h = h * 1664525u + 1013904223u) >> ${20 + below(8)} & 1`;
  const list = (depth, within) =>
    `{ ${Array.from({ length: 1 + below(4) }, () => statement(depth, within)).join(' ')} }`;
  function statement(depth, within) {
    const inner = (more) => list(depth + 1, { ...within, ...more });
    const forms = [
      () => `h ^= ${below(1000)};`,
      () => `l${labels++}: h += ${below(1000)};`,
      () => `if (${condition()} && fuel-- > 0) goto @;`,
      () => (within.switch ? `case ${cases++}: h -= 3;` : 'h = ~h;'),
      () => (within.loop || within.switch ? `if (${condition()}) break;` : 'h++;'),
      () => (within.loop ? `if (${condition()}) continue;` : `if (${condition()} && ${condition()}) return h;`),
      () => `if (${condition()}) ${inner()} else if (${condition()}) ${inner()} else ${inner()}`,
      () => `for (h += 7; ${condition()} && fuel-- > 0; h *= 3) ${inner({ loop: true })}`,
      () => `do ${inner({ loop: true })} while (${condition()} && fuel-- > 0);`,
      () => {
        const first = cases++;
        const body = () => inner({ switch: true }).slice(1, -1);
        return `switch (${first} + (h >> 9) % 5) { case ${first}: ${body()} ${below(2) ? 'default:' : ''} ${body()} }`;
      },
    ];
    return forms[below(depth < 3 ? forms.length : 6)]();
  }
  const body = `${list(0, {})} l${labels++}: ${list(0, {})}`;
  return `{ int fuel = 30; ${body.replaceAll('@', () => `l${below(labels)}`)} return h; }`;
}

test.each(Array.from({ length: SEEDS }, (_, index) => index + 1))('seed %i agrees with the driver', async (seed) => {
  let state = seed * 7919;
  const below = (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
  const indices = [...Array(FUNCTIONS).keys()];
  const source = `${indices.map((index) => `uint f${index}(uint h) ${tangle(below)}`).join('\n')}
    kernel void test(global uint *out) {
      const uint i = get_global_id(0);
      ${indices.map((index) => `out[${index * ITEMS} + i] = f${index}(i * 2654435761u);`).join('\n')}
    }`;
  const results = (run) => run(source, new Uint32Array(FUNCTIONS * ITEMS), [], ITEMS);
  const expected = await results(driver);
  expect(await results(scalar)).toEqual(expected);
  expect(await results(simd)).toEqual(expected);
});
