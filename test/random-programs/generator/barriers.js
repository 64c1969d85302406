// Statements that every work-item of a group reaches. Each exchange writes, waits, reads and waits again, so that it
// can be removed or repeated as a whole.
import { block, code, removable } from './code.js';
import { condition, expression } from './expressions.js';
import { distinctIndex, loadIndex } from './indices.js';
import { UINT } from './types.js';

const BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE);\n';

/** Local arrays by element type. `scratch` is an argument, and the others are declared in the kernel. */
export const LOCAL_ARRAYS = { scratch: 'uint', tile: 'uint', bytes: 'uchar', longs: 'ulong' };

export function barrierStatement(scope, nests, { statements, assignment }) {
  const { random, groupSize } = scope;
  const data = () => expression(scope, UINT, 1);
  const array = random.pick(Object.keys(LOCAL_ARRAYS));
  const read = (name) => assignment(scope, code`${name}[${loadIndex(scope, groupSize, data)}]`);
  const reads = (name) => random.times(1, 2, () => removable(read(name)));
  const uniform = { ...scope, variables: [], functions: [], terms: scope.terms.filter((term) => term.uniform) };
  const inner = { ...scope, depth: scope.depth - 1 };

  const exchange = () => {
    let place = distinctIndex(scope, 'lane', groupSize, data);
    if (place.span > groupSize) place = { index: 'lane' };
    const write = code`${array}[${place.index}] = ${expression(scope, UINT)};\n`;
    return [random.chance(0.3) ? code`if (${condition(scope)}) ${write}` : write, BARRIER, reads(array), BARRIER];
  };
  const tally = () => {
    const operation = random.pick(['add', 'xor', 'max', 'min']);
    const update = code`atomic_${operation}(tile + ${loadIndex(scope, groupSize, data)}, ${data()});\n`;
    return [code`if (${condition(scope)}) ${update}`, BARRIER, reads('tile'), BARRIER];
  };
  const reduction = () => {
    const step = scope.fresh('step');
    const add = `if (lane < ${step} && lane + ${step} < ${groupSize}) ${array}[lane] += ${array}[lane + ${step}];\n`;
    const first = 2 ** Math.floor(Math.log2(groupSize));
    return [
      code`for (int ${step} = ${first}; ${step} > 0; ${step} >>= 1) ${block([add, BARRIER])}`,
      reads(array),
      BARRIER,
    ];
  };
  const throughFunction = () => {
    const buffer = random.pick(['tile', 'scratch']);
    return assignment(
      scope,
      code`exchange(${buffer}, lane, ${data()}, ${random.between(0, groupSize - 1)}, ${groupSize})`,
    );
  };
  const uniformLoop = () => {
    const counter = scope.fresh('round');
    const term = { code: counter, low: 0, high: 3, uniform: true };
    const within = { ...inner, terms: [...scope.terms, term] };
    const leave = code`if (${condition({ ...uniform, terms: [...uniform.terms, term] })}) ${random.pick(['break', 'continue'])};\n`;
    const bound = random.chance(0.5) ? random.between(1, 3) : code`(int)(${expression(uniform, UINT, 1)} % 4u)`;
    const body = [statements(within, 1, 2), random.chance(0.3) ? removable(leave) : '', statements(within, 1, 2)];
    return code`for (int ${counter} = 0; ${counter} < ${bound}; ${counter}++) ${block(body)}`;
  };
  const uniformIf = () => code`if (${condition(uniform)}) ${block(statements(inner, 1, 2))}`;
  return random.choose([
    [4, exchange],
    [1, tally],
    [1, reduction],
    [1, throughFunction],
    [nests && 3, uniformLoop],
    [nests && 1, uniformIf],
  ]);
}
