// Expressions have exactly the type asked for, no side effects, and one value that the specification allows.
// The sign of a zero and the bits of a NaN may differ between devices, so only `settle`d floats become integers.
import { code, commas, replaceable } from './code.js';
import { guardedIndex, INPUT_LENGTH, loadIndex } from './indices.js';
import { INT, INTEGERS, numeric, randomLanes, randomScalar, UINT, unsignedOf } from './types.js';

export function expression(scope, type, depth = scope.random.between(1, 3)) {
  const operands = [];
  const operand = () => {
    operands.push(expression(scope, type, depth - 1));
    return operands.at(-1);
  };
  const other = (otherType) => expression(scope, otherType, depth - 1);
  const tools = { scope, random: scope.random, type, depth, operand, other };
  const made =
    depth <= 0
      ? leaf(scope, type)
      : scope.random.choose([...(type.float ? floating : integer)(tools), ...shared(tools), ...reshaping(tools)]);
  return replaceable(made, `((${type.name})1)`, ...operands);
}

export function condition(scope, depth = 1) {
  const { random } = scope;
  const comparison = () => random.pick(['<', '<', '>', '<=', '>=', '==', '!=']);
  const value = (type = numeric(randomScalar(scope))) => expression(scope, type, depth);
  const term = random.pick(scope.terms);
  const vector = numeric(randomScalar(scope), randomLanes(scope));
  const made = random.choose([
    [4, () => code`(${value()} ${comparison()} ${value()})`],
    [4, () => code`(${value(UINT)} & ${random.pick([1, 1, 2, 3, 4, 7])})`],
    [3, () => `(${term.code} ${comparison()} ${random.between(term.low, term.high)})`],
    [1, () => `(${term.code} % ${random.between(2, 5)} == 0)`],
    [depth > 0 && 2, () => code`(${condition(scope, depth - 1)} ${random.pick(['&&', '||'])} ${condition(scope, 0)})`],
    [depth > 0 && 1, () => code`(!${condition(scope, depth - 1)})`],
    [
      scope.vectorShare && depth > 0 && 1,
      () => code`${random.pick(['any', 'all'])}(${value(vector)} ${comparison()} ${value(vector)})`,
    ],
  ]);
  return replaceable(made, '(1)', '(0)');
}

/** Walks from a variable down to one of its numeric parts, by indices that are often chosen at run time. */
export function descend(scope, { code: place, type }, stopAt = () => false) {
  const { random } = scope;
  if (type.scalar || stopAt(type)) return { code: place, type };
  if (type.fields) {
    const field = random.pick(type.fields);
    return descend(scope, { code: code`${place}.${field.name}`, type: field.type }, stopAt);
  }
  const plain = { ...scope, variables: scope.variables.filter((variable) => variable.type.scalar) };
  const index = random.chance(0.4)
    ? random.between(0, type.length - 1)
    : code`${expression(plain, UINT, 0)} % ${type.length}u`;
  return descend(scope, { code: code`${place}[${index}]`, type: type.element }, stopAt);
}

export function initialiser(scope, type) {
  if (type.scalar) return expression(scope, type, scope.random.between(0, 1));
  const parts = type.fields?.map((field) => field.type) ?? Array(type.length).fill(type.element);
  const given = scope.random.chance(0.3) ? parts.slice(0, 1) : parts;
  return code`{ ${commas(given.map((part) => initialiser(scope, part)))} }`;
}

/** Makes every NaN and zero +0. */
export const settle = (value, type) => (type.float ? code`settle_${type.scalar}(${value})` : value);

export function swizzle({ random }, lanes, count, distinct = false) {
  if (count * 2 === lanes && random.chance(0.5)) return random.pick(['lo', 'hi', 'even', 'odd']);
  const free = Array.from({ length: lanes }, (_, lane) => lane);
  const chosen = random.times(count, count, () =>
    distinct ? free.splice(random.between(0, free.length - 1), 1)[0] : random.pick(free),
  );
  if (lanes <= 4 && count <= 4 && random.chance(0.7)) return chosen.map((lane) => 'xyzw'[lane]).join('');
  return `s${chosen.map((lane) => lane.toString(16)).join('')}`;
}

function literal({ random }, type) {
  if (type.float) return `((${type.name})${random.pick(['0.5', '-1.25', '3.0', '0.1', '1e3', '-7.75', '0.0'])}f)`;
  const top = 1n << BigInt(type.bits - 1);
  const noise = (BigInt(random.bits()) << 32n) | BigInt(random.bits());
  const value = random.pick([0n, 1n, 2n, 3n, 5n, 8n, 31n, -1n, -2n, top, top - 1n, noise, noise]);
  return `((${type.name})(${type.scalar})0x${BigInt.asUintN(type.bits, value).toString(16)}${type.bits > 32 ? 'ul' : 'u'})`;
}

function convert(scope, value, from, to) {
  const { random } = scope;
  if (from.name === to.name) return value;
  if (from.lanes !== to.lanes) {
    const single = from.lanes === 1 ? value : code`(${value}).${swizzle(scope, from.lanes, 1)}`;
    return code`((${to.name})(${convert(scope, single, numeric(from.scalar), numeric(to.scalar))}))`;
  }
  if (from.float && !to.float) {
    const rounding = random.pick(['', '', '_rte', '_rtp', '_rtn']);
    if (to.lanes === 1 && random.chance(0.5)) return code`((${to.name})fmin(fabs(${value}), (${from.name})127))`;
    const bounded = code`fmax(fmin(${value}, (${from.name})1e9f), (${from.name})-1e9f)`;
    return code`convert_${to.name}_sat${rounding}(${bounded})`;
  }
  if (!to.float && random.chance(0.15)) return code`convert_${to.name}_sat(${value})`;
  return to.lanes === 1 ? code`((${to.name})${value})` : code`convert_${to.name}(${value})`;
}

function leaf(scope, type) {
  const { random, variables, terms } = scope;
  const read = () => {
    const alike = variables.filter((variable) => variable.type.name === type.name);
    const place = descend(scope, random.pick(alike.length && random.chance(0.6) ? alike : variables));
    return convert(scope, place.code, place.type, type);
  };
  return random.choose([
    [variables.length && 8, read],
    [2, () => literal(scope, type)],
    [2, () => convert(scope, random.pick(terms).code, INT, type)],
  ]);
}

function load({ scope, random, type, other }) {
  const buffer = `in_${type.scalar}`;
  const index = (length) => loadIndex(scope, Math.floor(length), () => other(UINT));
  if (type.lanes > 1) {
    return random.choose([
      [
        1,
        () => code`((global const ${type.name} *)${buffer})[${index(INPUT_LENGTH / (type.lanes + (type.lanes & 1)))}]`,
      ],
      [1, () => code`vload${type.lanes}(${index(INPUT_LENGTH / type.lanes)}, ${buffer})`],
      [1, () => code`vload${type.lanes}(0, ${buffer} + ${index(INPUT_LENGTH - type.lanes)})`],
    ]);
  }
  const guarded = guardedIndex(scope);
  return random.choose([
    [8, () => code`${buffer}[${index(INPUT_LENGTH)}]`],
    [1, () => code`(${buffer} + ${index(INPUT_LENGTH / 2)})[${index(INPUT_LENGTH / 2)}]`],
    [2, () => code`((${type.name})(${guarded.test} ? ${buffer}[${guarded.index}] : ${other(type)}))`],
    [1, () => convert(scope, code`table[${index(256)}]`, UINT, type)],
  ]);
}

function shared(tools) {
  const { scope, random, type, depth, operand, other } = tools;
  const source = numeric(randomScalar(scope), type.lanes);
  const call = () => {
    const { name, params, result } = random.pick(scope.functions);
    return convert(scope, code`${name}(${commas(params.map(other))})`, result, type);
  };
  return [
    [2, () => leaf(scope, type)],
    [3, () => convert(scope, other(source), source, type)],
    [2, () => code`((${type.name})(${condition(scope, depth - 1)} ? ${operand()} : ${operand()}))`],
    [scope.memory && scope.loadWeight, () => load(tools)],
    [scope.functions.length && 1, call],
  ];
}

function reshaping({ scope, random, type, operand, other }) {
  const { name, scalar, lanes } = type;
  const source = numeric(scalar, randomLanes(scope));
  const parts = () => {
    if (lanes === 3) return random.pick([[1, 2], Array(3).fill(1)]);
    return Array(lanes > 4 || random.chance(0.3) ? 2 : lanes)
      .fill(0)
      .map((_, __, all) => lanes / all.length);
  };
  const compared = () => code`(${other(type)} ${random.pick(['<', '>=', '!='])} ${other(type)})`;
  return [
    [scope.vectorShare && (lanes > 1 ? 3 : 1), () => code`(${other(source)}).${swizzle(scope, source.lanes, lanes)}`],
    [lanes > 1 && 4, () => code`((${name})(${commas(parts().map((count) => other(numeric(scalar, count))))}))`],
    [lanes > 1 && 1, () => code`(${compared()} ? ${operand()} : ${operand()})`],
    [lanes > 1 && 1, () => code`select(${operand()}, ${operand()}, ${compared()})`],
    [lanes > 1 && !type.float && 1, () => code`as_${name}(${compared()})`],
  ];
}

function floating({ random, operand }) {
  return [
    [10, () => code`(${operand()} ${random.pick(['+', '-', '*'])} ${operand()})`],
    [2, () => code`${random.pick(['-', 'fabs', 'floor', 'ceil', 'trunc', 'rint'])}(${operand()})`],
    [2, () => code`${random.pick(['fmin', 'fmax'])}(${operand()}, ${operand()})`],
  ].map(([weight, make]) => [weight, () => code`(${make()})`]);
}

const BINARY_BUILT_INS = ['min', 'max', 'min', 'max', 'hadd', 'rhadd', 'add_sat', 'sub_sat', 'mul_hi', 'rotate'];

function integer({ scope, random, type, operand, other }) {
  const { name, lanes, bits, signed } = type;
  const typed = (value) => (lanes === 1 ? code`((${name})(${value}))` : code`(${value})`);
  // Signed overflow is undefined, and narrow scalars are promoted to `int`: wrap in an unsigned type.
  const wide = lanes === 1 && bits < 32 ? UINT : unsignedOf(type);
  const widen = (value) => (lanes === 1 ? code`(${wide.name})${value}` : code`as_${wide.name}(${value})`);
  const narrow = (value) => (lanes === 1 ? typed(value) : code`as_${name}(${value})`);
  const constant = (value) => `(${name})${value}`;
  const divisor = () =>
    random.choose([
      [2, () => constant(random.pick([1, 2, 3, 4, 7, 10, 16, 100]))],
      [signed && 1, () => constant(random.pick([-2, -3, -8]))],
      [2, () => code`((${operand()} & ${constant(63)}) + ${constant(1)})`],
      [!signed && 1, () => code`(${operand()} | ${constant(1)})`],
    ]);
  const guardedDivision = () => {
    const by = code`(${random.pick(scope.terms).code} & 3)`;
    return typed(code`${by} ? ${operand()} ${random.pick(['/', '%'])} ${by} : 0`);
  };
  const count = () => (random.chance(0.5) ? constant(random.between(0, 70)) : other(type));
  const sameSize = INTEGERS.flatMap((scalar) => [1, 2, 4, 8, 16].map((each) => numeric(scalar, each))).filter(
    (candidate) => candidate.bits * candidate.lanes === bits * lanes,
  );
  const real = numeric('float');
  return [
    [9, () => narrow(code`${widen(operand())} ${random.pick(['+', '+', '-', '*'])} ${widen(operand())}`)],
    [lanes === 1 && bits < 32 && 2, () => typed(code`${operand()} ${random.pick(['+', '-'])} ${operand()}`)],
    [4, () => typed(code`${operand()} ${random.pick(['&', '|', '^', '^'])} ${operand()}`)],
    [1, () => (random.chance(0.5) ? typed(code`~${operand()}`) : narrow(code`-${widen(operand())}`))],
    [2, () => typed(code`${operand()} >> ${count()}`)],
    [2, () => narrow(code`${widen(operand())} << ${widen(code`(${count()})`)}`)],
    [2, () => typed(code`${operand()} ${random.pick(['/', '%'])} ${divisor()}`)],
    [lanes === 1 && 1, guardedDivision],
    [3, () => code`${random.pick(BINARY_BUILT_INS)}(${operand()}, ${operand()})`],
    [1, () => code`${random.pick(['clz', 'popcount'])}(${operand()})`],
    [1, () => code`clamp(${operand()}, ${constant(signed ? -9 : 3)}, ${constant(random.between(3, 127))})`],
    [lanes === 1 && 1, () => typed(code`!!${condition(scope, 0)}`)],
    [name === 'uint' && 1, () => code`as_uint(${settle(other(real), real)})`],
    [scope.vectorShare && sameSize.length && 1, () => code`as_${name}(${other(random.pick(sameSize))})`],
  ];
}
