// Transforms of real lines. An even length takes half the work, as pairs of real numbers make complex ones.
import { cropped, type Reader, type Sink, type Source } from './access.js';
import { addForward, addInverse, type Lines, type Recipe } from './axis.js';

export const spectrumLength = (length: number) => Math.floor(length / 2) + 1;

/** `inPairs` says that the source gives pairs already. */
export function addRealForward(recipe: Recipe, lines: Lines, inPairs: boolean): void {
  const { length, source, sink } = lines;
  const count = spectrumLength(length);
  if (length % 2) {
    addForward(recipe, { ...lines, sink: cropped(sink, 0, count) });
    return;
  }
  const half = length / 2;
  const from =
    (terms: Reader): Reader =>
    (code, index) => {
      const pair = [index, `${half} - ${index}`].map((at) => terms(code, `(${index} % ${half} ? ${at} : 0)`));
      return `unpack_term(${pair}, ${code.root(length, index)})`;
    };
  addForward(recipe, { ...lines, length: half, source: inPairs ? source : joinPairs(source) }, { count, from });
}

/** The imaginary parts that a real line's spectrum cannot have are ignored, as NumPy ignores them. */
export function addRealInverse(recipe: Recipe, lines: Lines, inPairs: boolean): void {
  const { length, source, sink } = lines;
  const half = length / 2;
  const mirror: Reader = (code, index) => {
    const value = source.read(code, `min(${index}, ${length} - ${index})`);
    return `scale_imaginary(${value}, !${index} ? 0 : ${index} < ${spectrumLength(length)} ? 1 : -1)`;
  };
  const pack: Reader = (code, index) => {
    const pair = [index, `${half} - ${index}`].map((at) => `scale_imaginary(${source.read(code, at)}, ${index} != 0)`);
    return `pack_term(${pair}, ${code.root(length, index)})`;
  };
  if (length % 2) addInverse(recipe, { ...lines, source: { ...source, read: mirror } });
  else
    addInverse(recipe, {
      ...lines,
      length: half,
      source: { ...source, read: pack },
      sink: inPairs ? sink : splitPairs(sink),
    });
}

const joinPairs = ({ strides, read }: Source): Source => ({
  strides,
  read: (code, index) => `(Complex)((${read(code, `2 * ${index}`)}).x, (${read(code, `2 * ${index} + 1`)}).x)`,
});

const splitPairs = ({ strides, write }: Sink): Sink => ({
  strides,
  write(code, index, value) {
    const pair = code.value(value);
    write(code, `2 * ${index}`, pair);
    write(code, `2 * ${index} + 1`, `${pair}.yx`);
  },
});
