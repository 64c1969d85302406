// A type is numeric (`scalar`, `lanes`), an array (`element`, `length`) or a struct (`fields`).

const BITS = { char: 8, short: 16, int: 32, long: 64, float: 32, double: 64 };
export const INTEGERS = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong'];

export function numeric(scalar, lanes = 1) {
  return {
    name: lanes === 1 ? scalar : `${scalar}${lanes}`,
    scalar,
    lanes,
    bits: BITS[scalar.replace(/^u/, '')],
    signed: !scalar.startsWith('u'),
    float: !INTEGERS.includes(scalar),
  };
}

export const INT = numeric('int');
export const UINT = numeric('uint');
export const unsignedOf = (type) => (type.signed ? numeric(`u${type.scalar}`, type.lanes) : type);

export function randomScalar({ random, floats }) {
  return random.choose([
    [4, () => random.pick(['int', 'uint'])],
    [4, () => random.pick(INTEGERS)],
    [2, () => random.pick(floats)],
  ]);
}

export const randomLanes = ({ random }) => random.pick([2, 2, 2, 3, 3, 4, 4, 4, 4, 8, 16]);

export function randomNumeric(scope) {
  return numeric(randomScalar(scope), scope.random.chance(scope.vectorShare) ? randomLanes(scope) : 1);
}

export function randomType(scope) {
  const { random, structs } = scope;
  const array = (element, longest) => ({ element, length: random.between(2, longest) });
  return random.choose([
    [10, () => randomNumeric(scope)],
    [2, () => array(numeric(randomScalar(scope)), 7)],
    [1, () => array(random.pick([numeric(randomScalar(scope), 2), array(INT, 3), ...structs.slice(0, 1)]), 3)],
    [structs.length && 2, () => random.pick(structs)],
  ]);
}

export function declarator(type, name) {
  return type.element ? declarator(type.element, `${name}[${type.length}]`) : `${type.name} ${name}`;
}
