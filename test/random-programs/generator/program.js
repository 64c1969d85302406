import { LOCAL_ARRAYS } from './barriers.js';
import { block, code, commas, removable } from './code.js';
import { expression, settle } from './expressions.js';
import { createRandom } from './random.js';
import { declare, statements } from './statements.js';
import { declarator, INTEGERS, numeric, randomNumeric, randomType, UINT } from './types.js';

/**
 * The program of one seed: `tree` defines the kernel `name`, and no name that another seed's tree defines.
 * `outputs` gives the length of the output buffer of each scalar type.
 */
export function generateProgram(seed, floats) {
  const random = createRandom(seed);
  const barriers = random.chance(0.35);
  const range = randomRange(random, barriers);
  const workItems = product(range.global);
  let names = 0;
  const shared = {
    random,
    floats,
    workItems,
    groupSize: product(range.local ?? [1]),
    pitch: random.pick([1, 3, 16, 17, 32]),
    vectorShare: random.pick([0, 0.1, 0.3]),
    loadWeight: random.pick([2, 6, 20]),
    gotos: random.chance(0.3),
    fresh: (prefix) => `${prefix}${names++}`,
    outputs: Object.fromEntries([...INTEGERS, ...floats].map((scalar) => [scalar, 1])),
    structs: [],
    functions: [],
    procedures: [],
  };
  const tree = [
    random.times(0, 2, (index) => defineStruct(shared, `Record${seed}_${index}`)),
    random.times(0, 3, (index) => defineFunction(shared, `function${seed}_${index}`, range)),
    defineKernel(shared, `seed${seed}`, range, barriers),
  ];
  const { outputs, groupSize, pitch } = shared;
  return { seed, name: `seed${seed}`, tree, range, workItems, groupSize, pitch, outputs };
}

/** What every tree needs before it. */
export function prelude(floats) {
  const settlers = floats.map((type) => `${type} settle_${type}(${type} x) { return x != x || x == 0 ? 0 : x; }`);
  return `#pragma OPENCL FP_CONTRACT OFF
${settlers.join('\n')}
uint exchange(local uint *shared, int lane, uint value, int distance, int size) {
shared[lane] = value;
barrier(CLK_LOCAL_MEM_FENCE);
value = shared[(lane + distance) % size];
barrier(CLK_LOCAL_MEM_FENCE);
return value;
}
`;
}

const product = (sizes) => sizes.reduce((a, b) => a * b);

function randomRange(random, needsGroups) {
  const dimensions = random.pick([1, 1, 2, 2, 3]);
  const widths = dimensions === 1 ? [1, 3, 7, 8, 16, 17, 32, 33, 48, 64, 100] : [1, 2, 3, 4, 5, 8, 8, 16, 16, 19];
  const local = random.times(dimensions, dimensions, (axis) => random.pick(axis ? [1, 2, 3, 5 - axis] : widths));
  const global = local.map((size, axis) => size * random.between(1, axis ? 2 : 4));
  const offset = random.chance(0.4) ? local.map(() => random.pick([0, 1, 5, 16, 121])) : local.map(() => 0);
  return { global, offset, local: needsGroups || random.chance(0.7) ? local : undefined };
}

/** Integer values with known bounds. Ids come first, with the fastest axis at the front. */
function idTerms({ global, local, offset }) {
  const term = (name, axis, low, count, uniform) => ({
    code: `(int)get_${name}(${axis})`,
    low,
    high: low + count - 1,
    uniform,
  });
  return global.flatMap((size, axis) => [
    term('global_id', axis, offset[axis], size),
    term('global_size', axis, size, 1, true),
    ...(local ? [term('local_id', axis, 0, local[axis]), term('group_id', axis, 0, size / local[axis], true)] : []),
  ]);
}

function defineStruct(shared, name) {
  const fields = shared.random.times(1, 4, (index) => ({ name: `field${index}`, type: randomType(shared) }));
  shared.structs.push({ name, fields });
  return removable(
    `typedef struct { ${fields.map((field) => `${declarator(field.type, field.name)}; `).join('')}} ${name};\n`,
  );
}

function defineFunction(shared, name, range) {
  const { random } = shared;
  const params = random.times(1, 3, () => randomNumeric(shared));
  const pointee = random.chance(0.5) && random.pick([numeric('int'), UINT, ...shared.structs]);
  const result = randomNumeric(shared);
  const leave = (within) => (pointee ? 'return;\n' : code`return ${expression(within, result)};\n`);
  const variables = params.map((type, index) => ({ code: `a${index}`, type }));
  const list = variables.map((variable) => `${variable.type.name} ${variable.code}`);
  if (pointee) variables.push(...Array(2).fill({ code: '(*target)', type: pointee }));
  const scope = { ...shared, variables, terms: idTerms(range), jumps: [leave], depth: 2, budget: { statements: 4 } };
  // A function calls only the one before it, which keeps inlined code small.
  scope.functions = shared.functions.slice(-1).filter(() => random.chance(0.3));
  const body = block([random.times(0, 2, () => declare(scope)), statements(scope, 1, 3), leave(scope)]);
  if (pointee) shared.procedures.push({ name, pointee, params });
  else shared.functions.push({ name, params, result });
  const head = pointee ? `void ${name}(${pointee.name} *target, ` : `${result.name} ${name}(`;
  return removable(code`${head}${commas(list)}) ${body}`);
}

/** Statements that fold every number in an object into `hash`. */
function fold(place, type) {
  if (type.fields) return type.fields.map((field) => fold(`${place}.${field.name}`, field.type));
  if (type.element) return Array.from({ length: type.length }, (_, index) => fold(`${place}[${index}]`, type.element));
  return Array.from({ length: type.lanes }, (_, lane) => {
    const value = settle(type.lanes > 1 ? `${place}.s${lane.toString(16)}` : place, type);
    const bits = type.float ? code`as_${type.bits === 32 ? 'uint' : 'ulong'}(${value})` : value;
    return removable(code`hash = hash * 1000003 + (ulong)${bits};\n`);
  });
}

function linearId(sizes, id, axes) {
  return axes.reduce((outer, axis) => `(${outer}) * ${sizes[axis]} + ${id(axis)}`, '0');
}

function defineKernel(shared, name, range, barriers) {
  const { random, workItems, groupSize } = shared;
  const axes = range.global.map((_, axis) => axis);
  const globalId = (axis) => `(int)(get_global_id(${axis}) - get_global_offset(${axis}))`;
  const start = [
    `int item = ${linearId(range.global, globalId, axes.toReversed())};\n`,
    removable(`int transposed = ${linearId(range.global, globalId, axes)};\n`),
  ];
  const terms = [
    ...idTerms(range),
    { code: 'item', low: 0, high: workItems - 1 },
    { code: 'pitch', low: shared.pitch, high: shared.pitch, uniform: true },
  ];
  if (barriers) {
    terms.push({ code: 'lane', low: 0, high: groupSize - 1 });
    const arrays = Object.entries(LOCAL_ARRAYS);
    start.push(
      `int lane = ${linearId(range.local, (axis) => `(int)get_local_id(${axis})`, axes.toReversed())};\n`,
      arrays.slice(1).map(([array, type]) => `local ${type} ${array}[${groupSize}];\n`),
      `${arrays.map(([array]) => `${array}[lane] = `).join('')}item;\nbarrier(CLK_LOCAL_MEM_FENCE);\n`,
    );
  }
  const scope = { ...shared, memory: true, variables: [], terms, jumps: [], depth: 3, budget: { statements: 14 } };
  const declarations = [declare(scope, UINT), random.times(2, 6, () => declare(scope))];
  const leave = (within) => block(code`result[item] = ${expression(within, UINT, 1)};\nreturn;\n`);
  const body = [
    barriers ? statements({ ...scope, together: true }, 2, 4) : '',
    statements(scope, barriers ? 0 : 2, barriers ? 1 : 4),
    statements({ ...scope, jumps: random.chance(0.5) ? [leave] : [] }, 1, barriers ? 2 : 4),
  ];
  const hashes = scope.variables.map((variable) => removable(fold(variable.code, variable.type)));
  const buffers = Object.keys(shared.outputs).map(
    (type) => `global const ${type} *in_${type}, global ${type} *out_${type},\n`,
  );
  const params = [
    buffers,
    'global ulong *result, global int *counters, constant uint *table, local uint *scratch, int pitch',
  ];
  return code`kernel void ${name}(${params}) ${block([start, declarations, body, 'ulong hash = 0;\n', hashes, 'result[item] = hash;\n'])}`;
}
