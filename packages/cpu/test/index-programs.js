// Random kernels that only compute indices, each as OpenCL C and as JavaScript that visits the same indices.
// Signed overflow wraps on the CPU backend, so both use 32-bit wrapping arithmetic.

const unsigned = (value) => value >>> 0;
const OPERATORS = [
  [6, (a, b) => `(${a} + ${b})`, (a, b) => a + b],
  [3, (a, b) => `(${a} - ${b})`, (a, b) => a - b],
  [3, (a, b) => `(${a} * ${b})`, Math.imul],
  [1, (a, b) => `(${a} & ${b})`, (a, b) => a & b],
  [1, (a, b) => `(${a} | ${b})`, (a, b) => a | b],
  [1, (a, b) => `(${a} ^ ${b})`, (a, b) => a ^ b],
  [1, (a, b) => `(${a} >> (${b} & 3))`, (a, b) => a >> (b & 3)],
  [1, (a, b) => `(${a} << (${b} & 3))`, (a, b) => a << (b & 3)],
  [1, (a, b) => `(${a} / max(${b}, 1))`, (a, b) => a / Math.max(b, 1)],
  [1, (a, b) => `(${a} % max(${b}, 1))`, (a, b) => a % Math.max(b, 1)],
  [1, (a, b) => `(int)((uint)${a} % (uint)(${b} | 1))`, (a, b) => unsigned(a) % unsigned(b | 1)],
  [1, (a, b) => `(int)((uint)${a} / (uint)(${b} | 1))`, (a, b) => unsigned(a) / unsigned(b | 1)],
  [1, (a, b) => `(int)(((long)${a} + ${b}) >> 1)`, (a, b) => Math.floor((a + b) / 2)],
  [2, (a, b) => `min(${a}, ${b})`, Math.min],
  [2, (a, b) => `max(${a}, ${b})`, Math.max],
];
const COMPARISONS = [
  [(a, b) => `${a} < ${b}`, (a, b) => a < b],
  [(a, b) => `${a} <= ${b}`, (a, b) => a <= b],
  [(a, b) => `${a} == ${b}`, (a, b) => a === b],
  [(a, b) => `${a} != ${b}`, (a, b) => a !== b],
  [(a, b) => `(uint)${a} < (uint)${b}`, (a, b) => unsigned(a) < unsigned(b)],
  [(a, b) => `(size_t)${a} >= ${b}`, (a, b) => unsigned(a) >= unsigned(b)],
];
const MOST_ROUNDS = 40;

/** `run(names, touch)` is one work-item, whose `names` are x, y, m and n. */
export function generateIndexProgram(random) {
  let counters = 0;

  function expression(names, depth) {
    if (depth === 0 || random.chance(0.25)) {
      const [name, number] = [random.pick(names), random.between(-1, 9)];
      return random.chance(0.75) ? { text: name, run: (all) => all[name] } : { text: `(${number})`, run: () => number };
    }
    const [a, b] = [expression(names, depth - 1), expression(names, depth - 1)];
    if (random.chance(0.1)) {
      const test = condition(names, 0);
      return { text: `(${test.text} ? ${a.text} : ${b.text})`, run: (all) => (test.run(all) ? a : b).run(all) };
    }
    const [, write, apply] = random.choose(OPERATORS.map((row) => [row[0], () => row]));
    return { text: write(a.text, b.text), run: (all) => apply(a.run(all), b.run(all)) | 0 };
  }

  function condition(names, depth) {
    if (depth > 0 && random.chance(0.5)) {
      const [a, b, both] = [condition(names, depth - 1), condition(names, depth - 1), random.chance(0.5)];
      const run = (all) => (both ? a.run(all) && b.run(all) : a.run(all) || b.run(all));
      return { text: `((${a.text}) ${both ? '&&' : '||'} (${b.text}))`, run };
    }
    const [[write, holds], a, b] = [random.pick(COMPARISONS), expression(names, 1), expression(names, 1)];
    return { text: write(a.text, b.text), run: (all) => holds(a.run(all), b.run(all)) };
  }

  function access(names) {
    const index = expression(names, 2);
    return { text: `out[${index.text}] = 1;`, run: (all, touch) => void touch(index.run(all)) };
  }

  /** A statement's `run` gives the jump that it made, if any. */
  function sequence(names, depth, jumps) {
    const parts = random.times(1, 2, () => statement(names, depth, jumps));
    const run = (all, touch) => parts.reduce((jump, part) => jump ?? part.run(all, touch), undefined);
    return { text: `{ ${parts.map((part) => part.text).join(' ')} }`, run };
  }

  function branch(names, depth, jumps) {
    const [test, a, b] = [condition(names, 1), sequence(names, depth, jumps), sequence(names, depth, jumps)];
    return {
      text: `if (${test.text}) ${a.text} else ${b.text}`,
      run: (all, touch) => (test.run(all) ? a : b).run(all, touch),
    };
  }

  function guard(names, depth, jumps) {
    const [test, jump, rest] = [condition(names, 1), random.pick(jumps), sequence(names, depth, jumps)];
    return {
      text: `if (${test.text}) ${jump}; ${rest.text}`,
      run: (all, touch) => (test.run(all) ? jump : rest.run(all, touch)),
    };
  }

  function loop(names, depth) {
    const [name, rounds] = [`i${counters++}`, `r${counters++}`];
    const inside = [...names, name, name];
    const [start, end, by, up] = [expression(names, 1), expression(names, 1), random.between(1, 5), random.chance(0.7)];
    const next = random.chance(0.8)
      ? { text: `${name} + ${up ? by : -by}`, run: (all) => all[name] + (up ? by : -by) }
      : expression(inside, 1);
    const body = sequence(inside, depth, ['return', 'break', 'continue']);
    const test = `${name} ${up ? '<' : '>='} ${end.text} && ${rounds} < ${MOST_ROUNDS}`;
    function run(outer, touch) {
      const all = { ...outer, [name]: start.run(outer) };
      for (let round = 0; round < MOST_ROUNDS && all[name] < end.run(all) === up; round++) {
        const jump = body.run(all, touch);
        if (jump === 'return') return jump;
        if (jump === 'break') break;
        all[name] = next.run(all) | 0;
      }
    }
    return {
      text: `for (int ${name} = ${start.text}, ${rounds} = 0; ${test}; ${name} = ${next.text}, ${rounds}++) ${body.text}`,
      run,
    };
  }

  function statement(names, depth, jumps) {
    return depth === 0
      ? access(names)
      : random.pick([access, branch, guard, guard, loop, loop])(names, depth - 1, jumps);
  }

  const body = statement(['x', 'x', 'y', 'm', 'n'], 2, ['return']);
  const source = `kernel void k(global int *out, int m, int n) {
    const int x = get_global_id(0), y = get_global_id(1);
    ${body.text}
  }`;
  return { source, run: body.run };
}
