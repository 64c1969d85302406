// Statements end, and race with no other work-item. In a scope:
//   together   every work-item of the group is here, so a barrier is allowed
//   jumps      the `break`, `continue`, `goto` and `return` statements that one work-item may take alone
import { barrierStatement } from './barriers.js';
import { block, code, commas, removable, render } from './code.js';
import { condition, descend, expression, initialiser, settle, swizzle } from './expressions.js';
import { distinctIndex, INPUT_LENGTH, loadIndex } from './indices.js';
import { declarator, INT, numeric, randomNumeric, randomType, UINT } from './types.js';

export const COUNTERS_PER_OPERATION = 8;
/** Each has counters of its own, since an operation commutes only with itself. */
export const ATOMICS = ['add', 'sub', 'min', 'max', 'and', 'or', 'xor'];

export function statements(scope, fewest, most) {
  return scope.random.times(fewest, most, () => statement(scope));
}

/** Declares a variable and adds it to the scope. A `steady` one is only ever given values that no id affects. */
export function declare(scope, type = randomType(scope)) {
  const name = scope.fresh('v');
  const steady = scope.random.chance(0.2);
  const made = code`${declarator(type, name)} = ${initialiser(steady ? steadied(scope) : scope, type)};\n`;
  scope.variables = [...scope.variables, { code: name, type, steady }];
  return removable(made);
}

/** Keeps to values that invite a compiler to treat them as uniform, which divergent control flow can make false. */
function steadied(scope) {
  return {
    ...scope,
    functions: [],
    variables: scope.variables.filter((variable) => variable.steady),
    terms: scope.terms.filter((term) => term.uniform || term.steady),
  };
}

function statement(scope) {
  const { random, depth } = scope;
  const inner = { ...scope, depth: depth - 1, together: false };
  const nests = depth > 0 && scope.budget.statements-- > 0;
  const bodies = [];
  const body = (within, most = 3) => {
    bodies.push(block(statements(within, 1, most)));
    return bodies.at(-1);
  };
  const test = () => condition(random.chance(0.2) ? steadied(scope) : scope);
  const made = random.choose([
    [10, () => assignment(scope)],
    [
      nests && 3,
      () => code`if (${test()}) ${body(inner)}${random.chance(0.5) ? removable(['else ', body(inner)]) : ''}`,
    ],
    [nests && 3, () => loop(inner, body)],
    [nests && 1, () => switchStatement(inner, body)],
    [nests && scope.gotos && 2, () => gotoStatement(inner, body)],
    [nests && 1, () => pointerBlock(inner)],
    [nests && 1, () => declarationBlock(inner)],
    [scope.jumps.length && 3, () => code`if (${test()}) ${random.pick(scope.jumps)(scope)}`],
    [scope.procedures.length && 1, () => procedureCall(scope)],
    [scope.memory && 3, () => store(scope)],
    [scope.memory && 1, () => atomic(scope)],
    [scope.together && 9, () => barrierStatement(scope, nests, { statements, assignment })],
  ]);
  // Out of its own loop, a `break` could skip the barriers of another.
  return removable(made, ...bodies.filter((each) => !/break|continue/.test(render(each))));
}

const writable = (scope) => scope.variables.filter((variable) => !variable.readOnly);

/** `value(type)` overrides the right-hand side. */
function assignment(scope, value) {
  const { random } = scope;
  const variable = random.pick(writable(scope));
  const source = variable.steady ? steadied(scope) : scope;
  const twins = scope.variables.filter((other) => other.type === variable.type && other !== variable);
  if (!value && variable.type.fields && twins.length && random.chance(0.3)) {
    return code`${variable.code} = ${random.pick(twins).code};\n`;
  }
  let { code: place, type } = descend(scope, variable);
  if (type.lanes > 1 && random.chance(0.4)) {
    const count = random.pick([1, 1, 2, 3, 4].filter((each) => each <= type.lanes));
    place = code`${place}.${swizzle(scope, type.lanes, count, true)}`;
    type = numeric(type.scalar, count);
  }
  if (value) return code`${place} ${type.float ? '+=' : '^='} (${type.name})(${type.scalar})(${value});\n`;
  const wraps = type.float || !type.signed || (type.bits < 32 && type.lanes === 1);
  if (wraps && !type.float && random.chance(0.08)) return code`${place}${random.pick(['++', '--'])};\n`;
  const operator = random.pick(['=', '=', ...(wraps ? ['+=', '+=', '-='] : []), ...(type.float ? [] : ['^=', '^='])]);
  return code`${place} ${operator} ${expression(source, type)};\n`;
}

function loop(scope, body) {
  const { random } = scope;
  const counter = scope.fresh('i');
  const most = random.between(1, 5);
  const bound = random.choose([
    [2, () => most],
    [1, () => code`(int)(${expression(steadied(scope), UINT, 1)} % ${most + 1}u)`],
    [3, () => code`(int)(${expression(scope, UINT, 1)} % ${most + 1}u)`],
  ]);
  const start = random.chance(0.8) ? 0 : `(${random.pick(scope.terms).code} & 1)`;
  const within = {
    ...scope,
    terms: [...scope.terms, { code: counter, low: 0, high: most + 1, steady: true }],
    jumps: [...scope.jumps, () => 'break;\n', () => 'continue;\n'],
  };
  const repeated = random.choose([
    [4, () => code`for (; ${counter} < ${bound}; ${counter}++) ${body(within)}`],
    [1, () => code`while (${counter}++ < ${bound}) ${body(within)}`],
    [1, () => code`do ${body(within)}while (++${counter} < ${bound});\n`],
    [1, () => code`for (;; ${counter}++) ${block([code`if (${counter} >= ${bound}) break;\n`, body(within)])}`],
  ]);
  const after = random.chance(0.5) ? removable(assignment(scope, counter)) : '';
  return block([`int ${counter} = ${start};\n`, repeated, after]);
}

function switchStatement(scope, body) {
  const { random } = scope;
  const step = random.pick([1, 1, 1, 1000]);
  const within = { ...scope, jumps: [...scope.jumps, () => 'break;\n'] };
  const labels = random.times(1, 4, (index) => `case ${(index * 2 - random.between(1, 2)) * step}:`);
  if (random.chance(0.7)) labels.splice(random.between(0, labels.length), 0, 'default:');
  const arms = labels.map((label) =>
    removable(code`${label} ${body(within, 2)}${random.chance(0.6) ? 'break;\n' : ''}`),
  );
  return code`switch (((int)(${expression(scope, UINT, 1)} % 8u) - 2) * ${step}) ${block(arms)}`;
}

function gotoStatement(scope, body) {
  const { random } = scope;
  const [first, second, fuel] = ['label', 'label', 'fuel'].map(scope.fresh);
  if (random.chance(0.6)) {
    const jump = () => `goto ${first};\n`;
    const within = { ...scope, jumps: [...scope.jumps, jump, jump] };
    return block([body(within), removable(code`if (${condition(scope)}) ${jump()}`), body(within), `${first}:;\n`]);
  }
  // Entering at the second label makes the loop irreducible.
  return block([
    `int ${fuel} = ${random.between(1, 3)};\n`,
    random.chance(0.5) ? removable(code`if (${condition(scope)}) goto ${second};\n`) : '',
    code`${first}: ${body(scope, 2)}${second}: ${body(scope, 2)}`,
    code`if (${fuel}-- > 0 && ${condition(scope)}) goto ${first};\n`,
  ]);
}

function declarationBlock(scope) {
  const within = { ...scope };
  return block([declare(within), statements(within, 2, 3)]);
}

/** The address of some private object of `type`, if the scope turns one up. */
function addressOf(scope, type) {
  for (let tries = 0; tries < 12; tries++) {
    const place = descend(scope, scope.random.pick(writable(scope)), (each) => each === type);
    if (place.type.name === type.name) return code`&${place.code}`;
  }
  return undefined;
}

function pointerBlock(scope) {
  const { random } = scope;
  const name = scope.fresh('p');
  const readOnly = scope.memory && random.chance(0.4);
  const first = descend(scope, random.pick(writable(scope)), (each) => each.fields && random.chance(0.5));
  const type = readOnly ? numeric(random.pick(['char', 'short', 'int', 'long'])) : first.type;
  const target = () => {
    if (!readOnly) return addressOf(scope, type) ?? code`&${first.code}`;
    const index = loadIndex(scope, INPUT_LENGTH, () => expression(scope, UINT, 1));
    return code`(global const ${type.name} *)in_${random.pick(['', 'u'])}${type.name} + ${index}`;
  };
  const within = {
    ...scope,
    variables: [...scope.variables, ...Array(3).fill({ code: `(*${name})`, type, readOnly })],
  };
  return block([
    code`${readOnly ? 'global const ' : ''}${type.name} *${name} = ${condition(scope)} ? ${target()} : ${target()};\n`,
    statements(within, 1, 2),
    removable(code`if (${condition(within)}) ${name} = ${target()};\n`),
    statements(within, 1, 2),
  ]);
}

function procedureCall(scope) {
  const { name, pointee, params } = scope.random.pick(scope.procedures);
  const address = addressOf(scope, pointee);
  if (!address) return assignment(scope);
  return code`${name}(${commas([address, ...params.map((type) => expression(scope, type, 1))])});\n`;
}

/** Each store has a region of its own, in which no two work-items meet. */
function store(scope) {
  const { random, outputs, workItems } = scope;
  const drawn = randomNumeric(scope);
  const type = numeric(drawn.scalar, drawn.float ? 1 : drawn.lanes);
  const id = random.pick(['item', 'item', 'item', 'transposed']);
  const { index, span } = distinctIndex(scope, id, workItems, () => expression(scope, UINT, 1));
  const base = outputs[type.scalar];
  outputs[type.scalar] += span * type.lanes + random.between(0, 3);
  const buffer = `out_${type.scalar}`;
  const value = settle(expression(scope, type), type);
  if (type.lanes > 1) return code`vstore${type.lanes}(${value}, ${index}, ${buffer} + ${base});\n`;
  return code`${buffer}[${base} + ${index}] ${type.float ? '=' : random.pick(['=', '=', '^='])} ${value};\n`;
}

function atomic(scope) {
  const { random } = scope;
  const operation = random.between(0, ATOMICS.length - 1);
  const slot = loadIndex(scope, COUNTERS_PER_OPERATION, () => expression(scope, UINT, 1));
  const address = code`counters + ${operation * COUNTERS_PER_OPERATION} + ${slot}`;
  return code`atomic_${ATOMICS[operation]}(${address}, ${expression(scope, INT, 1)});\n`;
}
