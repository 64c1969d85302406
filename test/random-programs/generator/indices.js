// Indices that stay in bounds by construction, in the shapes that a vectoriser gives fast paths to.
import { code, replaceable } from './code.js';

/** Elements in each input buffer. */
export const INPUT_LENGTH = 8192;

/** An `int` sum of ids, loop counters and arguments, with the interval of its values. */
function affine({ random, terms }) {
  const constant = random.pick([0, 0, 1, -1, 2, -3, 7, 100, 250]);
  const sum = { code: `${constant}`, low: constant, high: constant };
  for (const term of random.times(1, 3, (index) => (index || random.chance(0.4) ? random.pick(terms) : terms[0]))) {
    const factor = random.pick([1, 1, 1, 1, 1, -1, 2, 3, 4, 16]);
    const ends = [term.low * factor, term.high * factor];
    sum.code = `${term.code}${factor === 1 ? '' : ` * ${factor}`} + ${sum.code}`;
    sum.low += Math.min(...ends);
    sum.high += Math.max(...ends);
  }
  return { ...sum, code: `(${sum.code})` };
}

function shaped(scope) {
  const { random } = scope;
  const { code: value, low, high } = affine(scope);
  const positive = low < 0 ? `(${value} + ${-low})` : value;
  const top = high - Math.min(low, 0);
  const small = random.pick([2, 3, 4, 5, 8, 13, 16, 32, 64]);
  const middle = Math.max(0, random.between(low, high));
  return random.choose([
    [8, () => [positive, top]],
    [3, () => [`clamp(${value}, 0, ${middle})`, middle]],
    [1, () => [`min(${positive}, ${middle})`, middle]],
    [1, () => [`max(${value}, ${middle})`, Math.max(high, middle)]],
    [1, () => [`(${value} < 0 ? 0 : ${value} > ${middle} ? ${middle} : ${value})`, middle]],
    [2, () => [`(${value} & ${small * 4 - 1})`, small * 4 - 1]],
    [1, () => [`(${positive} & ~${small - 1})`, top]],
    [1, () => [`(${positive} ${random.pick(['^', '|'])} ${small})`, top + small]],
    [2, () => [`(${positive} / ${small})`, top]],
    [2, () => [`(${positive} % ${small})`, small]],
    [1, () => [`(${positive} / ${small} * ${2 * small} + ${positive} % ${small})`, 2 * top + small]],
    [1, () => [`(${positive} >> ${random.between(1, 4)})`, top]],
    [1, () => [`(${positive} << 1)`, top * 2]],
    [1, () => [`(int)(uchar)${value}`, 255]],
    [1, () => [`((char)${value} + 128)`, 255]],
    [1, () => [`(int)abs(${value})`, Math.max(-low, high)]],
  ]);
}

/** An index below `length`. `data()` makes an arbitrary `uint`. */
export function loadIndex(scope, length, data) {
  const { random } = scope;
  if (random.chance(0.15)) return code`${data()} % ${length}u`;
  let [text, top] = shaped(scope);
  if (random.chance(0.3)) {
    const [row, rows] = shaped(scope);
    [text, top] = [`(${row} * pitch + ${text})`, rows * scope.pitch + top];
  }
  if (top >= length) text = `(${text} % ${length})`;
  else if (random.chance(0.15)) text = `(${text} + ${length - 1 - top})`;
  return replaceable(`${random.pick(['', '', '', '(uint)', '(size_t)', '(long)', '(ushort)'])}${text}`, '0');
}

/** A test and an index that is in bounds only where the test holds: the other work-items must not load. */
export function guardedIndex(scope) {
  const { code: value, low, high } = affine(scope);
  const edge = scope.random.between(low, high);
  if (high - low >= INPUT_LENGTH) return { test: `(uint)${value} < ${INPUT_LENGTH}u`, index: value };
  return scope.random.chance(0.5)
    ? { test: `${value} >= ${edge}`, index: `${value} - (${edge})` }
    : { test: `${value} <= ${edge}`, index: `${value} + (${INPUT_LENGTH - 1 - edge})` };
}

/** An index below `span` that differs between all values of `id` below `count`. */
export function distinctIndex({ random }, id, count, data) {
  const power = 2 ** Math.ceil(Math.log2(count + 1));
  const step = random.between(2, 4);
  return random.choose([
    [6, () => ({ index: id, span: count })],
    [2, () => ({ index: `${id} * ${step} + ${random.between(0, step - 1)}`, span: count * step })],
    [1, () => ({ index: `${count - 1} - ${id}`, span: count })],
    [1, () => ({ index: `(${id} ^ ${random.between(0, power - 1)})`, span: power })],
    [1, () => ({ index: `(${id} + ${random.between(1, count)}) % ${count}`, span: count })],
    [1, () => ({ index: `((${id} * ${2 * step + 1}) & ${power - 1})`, span: power })],
    [1, () => ({ index: `${id} / ${step} * ${step + 1} + ${id} % ${step}`, span: 2 * count + step })],
    [1, () => ({ index: code`${id} * ${step} + ${data()} % ${step}u`, span: count * step })],
  ]);
}
