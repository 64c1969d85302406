// Complex matrices in float64 on the host, as functions of (i, j). Each entry is [real, imaginary, magnitude], where the
// magnitude is the same expression over absolute values: the scale of the usual error bounds.
export const entry = (real, imaginary = 0) => [real, imaginary, Math.abs(real) + Math.abs(imaginary)];
export const conjugate = ([real, imaginary, magnitude]) => [real, -imaginary, magnitude];
const times = (a, b) => [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0], a[2] * b[2]];
const plus = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

export function matrix(rows, columns, make) {
  const entries = Array.from({ length: rows * columns }, (_, at) => make(Math.floor(at / columns), at % columns));
  return { rows, columns, at: (i, j) => entries[i * columns + j] };
}

export function op(a, trans) {
  if (trans === 'none') return a;
  return matrix(a.columns, a.rows, (i, j) => (trans === 'conjugate' ? conjugate(a.at(j, i)) : a.at(j, i)));
}

export function product(a, b) {
  return matrix(a.rows, b.columns, (i, j) => {
    let [real, imaginary, magnitude] = [0, 0, 0];
    for (let p = 0; p < a.columns; p++) {
      const [left, right] = [a.at(i, p), b.at(p, j)];
      real += left[0] * right[0] - left[1] * right[1];
      imaginary += left[0] * right[1] + left[1] * right[0];
      magnitude += left[2] * right[2];
    }
    return [real, imaginary, magnitude];
  });
}

/** The sum of `[factor, matrix]` terms. */
export function combination(...terms) {
  const [[, { rows, columns }]] = terms;
  return matrix(rows, columns, (i, j) =>
    terms.map(([factor, term]) => times(entry(...[factor].flat()), term.at(i, j))).reduce(plus),
  );
}

/** The matrix that a stored triangle stands for, as `symmetric`, `hermitian`, `unit` or `non-unit`. */
export function complete(a, uplo, kind) {
  return matrix(a.rows, a.rows, (i, j) => {
    if (i === j) return kind === 'unit' ? entry(1) : kind === 'hermitian' ? entry(a.at(i, i)[0]) : a.at(i, i);
    if (uplo === 'upper' ? j > i : j < i) return a.at(i, j);
    return kind === 'symmetric' ? a.at(j, i) : kind === 'hermitian' ? conjugate(a.at(j, i)) : entry(0);
  });
}
