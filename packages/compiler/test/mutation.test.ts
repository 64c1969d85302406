import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { build } from './build.js';

const ROUNDS = Number(process.env.MUTATIONS ?? 3000);
const EXTRAS =
  `0 -1 1e99 0x7fffffffffffffff "s" 'c' void half bool struct union enum typedef extern static constant local
  sizeof goto case default ... # ## \\ /* " ' [] {} () .lo .s9 image2d_t sampler_t event_t \n#if \n#define \n#endif`.split(
    / +/,
  );

const kernels = ['../../../kernels/examples/', '../../../test/language/kernels/'].flatMap((path) => {
  const folder = new URL(path, import.meta.url);
  const names = readdirSync(folder).filter((name) => name.endsWith('.cl'));
  return names.map((name) => readFileSync(new URL(name, folder), 'utf8').match(/[ \n]*(?:\w+|[^\w\s])/g));
});

test('a mutated kernel gives valid IR or a ComputeError', () => {
  let state = 1;
  const below = (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
  const pick = (items) => items[below(items.length)];
  let built = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const tokens = [...pick(kernels)];
    for (let edits = 1 + below(2); edits > 0; edits--) {
      const at = below(tokens.length);
      const from = below(tokens.length);
      const alike = tokens.filter((token) => /\w/.test(token) === /\w/.test(tokens[at]));
      const inserted = pick([
        [],
        [` ${pick(EXTRAS)} `],
        [` ${pick(alike).trim()}`],
        [pick(alike)],
        tokens.slice(from, from + below(8)),
      ]);
      tokens.splice(at, pick([0, 1, 1, 1, 3]), ...inserted);
    }
    try {
      build(tokens.join(''));
      built++;
    } catch (error) {
      const clear = error.name === 'ComputeError' && error.diagnostics[0]?.file.startsWith('<built-in') === false;
      if (!clear) throw new Error(`Round ${round}:\n${tokens.join('')}`, { cause: error });
    }
  }
  expect(built).toBeGreaterThan(ROUNDS / 20);
}, 600_000);
