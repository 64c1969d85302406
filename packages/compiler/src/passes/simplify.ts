// The order of the shared passes.
import type { Body, Definition, Kernel, Procedure } from '../ir/index.js';
import { forEachStatement, isAccess } from '../ir/index.js';
import { removeDeadCode } from './dead-code.js';
import { promoteObjects } from './promote-objects.js';
import { type RebuildOptions, rebuild } from './rebuild.js';
import { removeVariables } from './variables.js';

const MOST_ROUNDS = 8;

/**
 * The kernel with no variables and with every call inlined, except those of cold procedures that depend on their
 * arguments alone.
 */
export function simplify(kernel: Kernel, answer?: RebuildOptions['answer'], strided?: number): Kernel {
  const body = removeVariables(kernel.body, []);
  return { ...kernel, body: optimize(body, [], { resolve, answer, strided }) };
}

function optimize(original: Body, parameters: readonly Definition[], options: RebuildOptions): Body {
  const step = (body: Body, extra: RebuildOptions) => {
    const result = rebuild(body, parameters, extra);
    return { body: removeDeadCode(result.body), changed: result.changed };
  };
  let { body } = step(original, options);
  for (let round = 0, changed = true; round < MOST_ROUNDS; round++) {
    const promoted = promoteObjects(body);
    if (!promoted && !changed) break;
    ({ body, changed } = step(promoted ?? body, { answer: options.answer, strided: options.strided, unroll: true }));
    changed ||= promoted !== undefined;
  }
  return body;
}

const resolved = new WeakMap<Procedure, { procedure: Procedure; inline: boolean }>();

function resolve(callee: Procedure): { procedure: Procedure; inline: boolean } {
  if (callee.external) return { procedure: callee, inline: false };
  let known = resolved.get(callee);
  if (!known) {
    const body = removeVariables(callee.body, callee.returns);
    const separate = callee.cold && isSelfContained(rebuild(body, callee.parameters, { resolve }).body);
    const procedure = { ...callee, body: separate ? optimize(body, callee.parameters, { resolve }) : body };
    known = { procedure, inline: !separate };
    resolved.set(callee, known);
  }
  return known;
}

/** Whether it asks nothing of the launch, and reaches no memory but its own and the program's constants. */
function isSelfContained(body: Body): boolean {
  let contained = true;
  forEachStatement(body, (statement) => {
    if (['query', 'imageQuery', 'barrier', 'fence', 'atomic'].includes(statement.kind)) contained = false;
    if (!isAccess(statement)) return;
    if (statement.root.kind !== 'root' || statement.root.object.kind !== 'variable') contained = false;
  });
  return contained;
}
