import { CORRECTLY_ROUNDED } from './functions.js';
import { createInputs } from './inputs.js';
import { evaluate, toNumber, ulpError } from './mpfr.js';
import { landmarks } from './precisions.js';
import { runExpressions } from './run.js';

/** For each context, the function's worst `error` in ulps, and in `where` the call that showed it. */
export async function measure(contexts, definition, precision, { samples, seed }) {
  const rows = createInputs(definition, precision, samples, seed);
  const expressions = Object.keys(definition.results);
  const outputs = await Promise.all(
    contexts.map((context) => runExpressions(context, precision, definition.operands, expressions, rows)),
  );
  const exact = definition.bounds[precision.name] <= CORRECTLY_ROUNDED;
  // A device without subnormals may take one as zero, and give zero for one.
  const isSubnormal = (number) => number !== 0 && Math.abs(number) < landmarks(precision).smallestNormal;
  const flushes = contexts.map(({ device }) => precision.name === 'float' && !device.features.has('float-subnormals'));
  const worst = contexts.map(() => ({ error: 0, where: '' }));
  expressions.forEach((expression, result) => {
    rows.forEach((row, index) => {
      const value = evaluate(definition.results[expression], definition.typed ? [...row, precision] : row, exact);
      outputs.forEach((output, device) => {
        const actual = output[result][index];
        if (flushes[device] && (row.some(isSubnormal) || (actual === 0 && isSubnormal(toNumber(value))))) return;
        const error = ulpError(actual, value, precision, exact);
        if (error <= worst[device].error) return;
        const where = `${expression} at ${row.map(show).join(', ')} is ${show(actual)}, not ${show(toNumber(value))}`;
        worst[device] = { error, where };
      });
    });
  });
  return worst;
}

const show = (number) => (Object.is(number, -0) ? '-0' : String(number));
