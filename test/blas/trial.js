// One call with random arguments. Storage follows the CBLAS definitions, and every element that the routine has no
// business with is poisoned: NaN in an input, and in an output a value that must still be there afterwards.
import { entry, matrix } from './model.js';

const blas = await import('@sdk/blas');

export const TYPES = {
  float: { Type: Float32Array, complex: false, roundoff: 2 ** -24 },
  double: { Type: Float64Array, complex: false, roundoff: 2 ** -53 },
  'complex float': { Type: Float32Array, complex: true, roundoff: 2 ** -24 },
  'complex double': { Type: Float64Array, complex: true, roundoff: 2 ** -53 },
};

const UNTOUCHED = 2 ** 100;

export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
}

/** For each storage: the length of a line, the number of lines, and the place of (line, position) given the pitch. */
function layOut({ storage, lines, width, before, after }) {
  if (storage === 'dense') return { least: width, place: (line, at, pitch) => line * pitch + at };
  if (storage === 'banded')
    return { least: before + after + 1, place: (line, at, pitch) => line * pitch + before + at - line };
  const starts = [0];
  for (let line = 0; line < lines; line++) starts.push(starts[line] + (after > 0 ? width - line : line + 1));
  return { length: starts[lines], place: (line, at) => starts[line] + (after > 0 ? at - line : at) };
}

export function createTrial(queue, name, typeName, seed, sizes) {
  const { Type, complex, roundoff } = TYPES[typeName];
  const random = seeded(seed);
  const parts = complex ? 2 : 1;
  const options = { complex };
  const operands = {};
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const round = Type === Float32Array ? Math.fround : Number;
  const number = (scale = 1) => round((random() * 2 - 1) * scale);
  const choose = (key, ...choices) => (options[key] ??= pick(...choices));
  const fail = (message) => {
    const shown = JSON.stringify(options, (key, value) => (operands[key] ? undefined : value));
    throw new Error(`${name} of ${typeName}, seed ${seed}, ${shown}: ${message}`);
  };

  /** `place` gives undefined for what is not stored. With `unread`, the routine must overwrite without reading. */
  function store(key, value, length, place, { written, unread, realDiagonal }) {
    const offset = choose(`offset${key.toUpperCase()}`, 0, 0, 3);
    const data = new Type((offset + length) * parts).fill(written ? UNTOUCHED : NaN);
    const places = [];
    for (let i = 0; i < value.rows; i++) {
      for (let j = 0; j < value.columns; j++) {
        if (place(i, j) === undefined) continue;
        const at = (offset + place(i, j)) * parts;
        places.push([i, j, at]);
        for (let part = 0; part < parts; part++) data[at + part] = unread ? NaN : value.at(i, j)[part];
        if (complex && realDiagonal && i === j && !written) data[at + 1] = NaN;
      }
    }
    options[key] = queue.context.createBuffer(data);
    operands[key] = { data, places, value, written };
    return value;
  }

  const values = (rows, columns, scale = () => 1) =>
    matrix(rows, columns, (i, j) => entry(number(scale(i, j)), complex ? number(scale(i, j)) : 0));

  return {
    complex,
    options,
    choose,
    fail,
    size: (key) => choose(key, ...sizes),
    scalar: (key, real = false) =>
      choose(key, 0, 1, number(), ...Array(3).fill(complex && !real ? [number(), number()] : number())),

    vector(key, length, traits = {}) {
      const step = choose(`inc${key.toUpperCase()}`, 1, 1, 1, 2, -1, -3);
      const place = (i) => (step > 0 ? i * step : (length - 1 - i) * -step);
      return store(key, values(length, 1), length && (length - 1) * Math.abs(step) + 1, place, traits);
    },

    /** `below` and `above` bound the band. A `dominant` diagonal keeps a solve well conditioned. */
    matrix(key, rows, columns, traits = {}) {
      const { storage = 'dense', below = rows, above = columns, unit, dominant } = traits;
      const rowMajor = choose('layout', 'row-major', 'column-major') === 'row-major';
      const [lines, width, before, after] = rowMajor ? [rows, columns, below, above] : [columns, rows, above, below];
      const { least, length, place } = layOut({ storage, lines, width, before, after });
      const pitch = storage === 'packed' ? 0 : choose(`ld${key}`, least, least + 3);
      const inBand = (i, j) => j - i <= above && i - j <= below;
      const drawn = values(rows, columns, (i, j) => (dominant && i !== j ? 1 / rows : 1));
      const value = matrix(rows, columns, (i, j) => {
        const [real, imaginary] = drawn.at(i, j);
        return inBand(i, j) ? entry(dominant && i === j ? round(real + 2) : real, imaginary) : entry(0);
      });
      const placeOf = (i, j) =>
        inBand(i, j) && !(unit && i === j) ? place(...(rowMajor ? [i, j] : [j, i]), pitch) : undefined;
      return store(key, value, length ?? (lines && (lines - 1) * pitch + least), placeOf, traits);
    },

    /** Calls the routine. It gives its result, and each output as a matrix, once all else is seen to be unchanged. */
    async call() {
      const outcome = { result: await blas[name](queue, options) };
      for (const [key, { data, places, value, written }] of Object.entries(operands)) {
        const after = await queue.read(options[key]);
        options[key].dispose();
        const found = new Map();
        for (const [i, j, at] of written ? places : []) {
          found.set(i * value.columns + j, entry(...after.subarray(at, at + parts)));
          after.set(data.subarray(at, at + parts), at);
        }
        const stray = after.findIndex((one, at) => !Object.is(one, data[at]));
        if (stray >= 0) fail(`${key}[${stray}] was overwritten with ${after[stray]}`);
        outcome[key] = matrix(value.rows, value.columns, (i, j) => found.get(i * value.columns + j));
      }
      return outcome;
    },

    /**
     * A sum of `terms` products errs by at most terms * roundoff of its magnitude, and a few more roundings scale it.
     * Complex arithmetic doubles the count, and so does the model's own error in doubles.
     */
    compare(found, expected, terms) {
      const bound = (terms + 3) * parts * (roundoff + 2 ** -53);
      for (let i = 0; i < found.rows; i++) {
        for (let j = 0; j < found.columns; j++) {
          const [have, want] = [found.at(i, j), expected.at(i, j)];
          if (have === undefined) continue;
          const error = Math.max(Math.abs(have[0] - want[0]), Math.abs(have[1] - want[1]));
          const close = error <= bound * Math.max(have[2], want[2]) && error < Infinity;
          if (!close) fail(`(${i}, ${j}) is ${have.slice(0, parts)}, not ${want.slice(0, parts)}`);
        }
      }
    },
  };
}
