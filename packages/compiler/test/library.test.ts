import { verifyKernel } from '@sdk/compiler/ir';
import { expect, test } from 'vitest';
import { WITH_DOUBLE } from '../dist/builtins/library.generated.js';
import { builtInsFor } from '../dist/builtins/library.js';
import { constantObject } from '../dist/lower/constants.js';
import { lowerProcedure } from '../dist/lower/functions.js';

test.each([[['fp64']], [[]]])('every overload of every built-in lowers to valid IR, with features %j', (features) => {
  const library = builtInsFor({ features: new Set(features) });
  const made = new Map();
  const linkage = {
    procedureOf(symbol) {
      if (!made.has(symbol)) made.set(symbol, lowerProcedure(symbol, symbol.definition(), linkage));
      return made.get(symbol);
    },
    objectOf(symbol) {
      if (!made.has(symbol)) constantObject(symbol, (object) => made.set(symbol, object), linkage.objectOf);
      return made.get(symbol);
    },
  };
  const symbols = [...WITH_DOUBLE.keys()]
    .filter((name) => library.has(name))
    .flatMap((name) => [...library.candidates(name, [])].at(-1));
  const statements = symbols.map((symbol) => {
    const callee = linkage.procedureOf(symbol);
    const values = callee.parameters.map(({ type }) => ({
      kind: 'constant',
      type,
      bits: type.endsWith('64') ? 0n : 0,
    }));
    return { kind: 'call', callee, values, results: callee.returns.map((type) => ({ kind: 'definition', type })) };
  });
  expect(statements.length).toBeGreaterThan(2000);
  verifyKernel({ signature: { name: 'all' }, body: { statements, yields: [] } });
});
