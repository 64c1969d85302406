import type { Loop } from '../ir/index.js';
import { forEachStatement, leaves } from '../ir/index.js';
import { match } from './fold.js';
import { rangeOf } from './ranges.js';

const MOST_ROUNDS = 64;
/** Far enough from overflow that every round's counter keeps its range. */
const MOST_VALUE = 2 ** 30;

/**
 * How many copies of its body replace a loop such as `for (i = get_local_id(0); i < 1024; i += 64)`, which the range of
 * its start bounds. `budget` is in statements after unrolling.
 */
export function stridedRounds({ parameters, initial, body }: Loop, budget: number): number | undefined {
  let size = 0;
  forEachStatement(body, ({ kind }) => {
    size += kind === 'loop' ? Infinity : 1;
  });
  for (const exit of body.statements) {
    if (exit.kind !== 'if' || !leaves(exit.whenTrue)) continue;
    const [limit, counter] =
      match(exit.condition, 'lessEqualSigned') ?? match(exit.condition, 'lessEqualUnsigned') ?? [];
    const index = (parameters as readonly unknown[]).indexOf(counter);
    const [from, step] = (index >= 0 && match(body.yields[index]!, 'add')) || [];
    if (limit?.kind !== 'constant' || step?.kind !== 'constant' || from !== counter) continue;
    const [[low, high], end, stride] = [rangeOf(initial[index]!), Number(limit.bits), Number(step.bits)];
    const rounds = Math.max(Math.ceil((end - low) / stride), 0);
    const isSafe = low >= 0 && end >= 0 && stride > 0 && high + rounds * stride < MOST_VALUE;
    if (isSafe && rounds <= MOST_ROUNDS && rounds * size <= budget) return rounds + 1;
  }
  return undefined;
}
