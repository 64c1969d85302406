// For each routine, its definition in the model's terms, as a function that makes one trial of it.
import { combination, complete, entry, matrix, op, product } from './model.js';
import { createTrial } from './trial.js';

const TRANSPOSES = ['none', 'transpose', 'conjugate'];
const WRITTEN = { written: true };
const conjugateScalar = (value) => (Array.isArray(value) ? [value[0], -value[1]] : value);
const mirrorOf = (kind) => (kind === 'hermitian' ? 'conjugate' : 'transpose');
const single = (value) => matrix(1, 1, () => entry(...[value].flat()));

function triangle(t, key, n, storage, kind, traits = {}) {
  const uplo = t.choose('uplo', 'lower', 'upper');
  const reach = storage === 'banded' ? t.choose('k', 0, 1, 5, 40) : n;
  const band = { below: uplo === 'lower' ? reach : 0, above: uplo === 'upper' ? reach : 0 };
  const shape = { storage, ...band, unit: kind === 'unit', realDiagonal: kind === 'hermitian' };
  return complete(t.matrix(key, n, n, { ...shape, ...traits }), uplo, kind);
}

function operand(t, key, trans, rows, columns) {
  return op(trans === 'none' ? t.matrix(key, rows, columns) : t.matrix(key, columns, rows), trans);
}

/** The traits of an output that beta scales. */
const scaled = (t, real) => ({ written: true, unread: t.scalar('beta', real) === 0 });

const pair = (expect) => async (t) => {
  const n = t.size('n');
  const [x, y] = [t.vector('x', n, WRITTEN), t.vector('y', n, WRITTEN)];
  const expected = expect(t, x, y);
  const found = await t.call();
  t.compare(found.x, expected[0], 1);
  t.compare(found.y, expected[1], 1);
};

const rotated = (x, y, xx, xy, yx, yy) => [combination([xx, x], [xy, y]), combination([yx, x], [yy, y])];

const dot = (trans) => async (t) => {
  const n = t.size('n');
  const expected = product(op(t.vector('x', n), trans), t.vector('y', n));
  t.compare(single((await t.call()).result), expected, n);
};

const measure = (expect, exact) => async (t) => {
  const x = t.vector('x', t.size('n'));
  const expected = expect(Array.from({ length: x.rows }, (_, i) => x.at(i, 0)));
  const { result } = await t.call();
  if (exact && result !== expected) t.fail(`gave ${result}, not ${expected}`);
  t.compare(single(result), single(expected), x.rows);
};

async function timesVector(t, a) {
  const [x, y, alpha] = [
    t.vector('x', a.columns),
    t.vector('y', a.rows, a.columns ? scaled(t) : WRITTEN),
    t.scalar('alpha'),
  ];
  const expected = a.columns ? combination([alpha, product(a, x)], [t.options.beta, y]) : y;
  t.compare((await t.call()).y, expected, a.columns);
}

const general = (storage) => (t) => {
  const band = storage === 'banded' && { below: t.choose('kl', 0, 2, 40), above: t.choose('ku', 0, 3, 35) };
  return timesVector(
    t,
    op(t.matrix('a', t.size('m'), t.size('n'), { storage, ...band }), t.choose('transA', ...TRANSPOSES)),
  );
};

const symmetricVector = (storage, kind) => (t) => timesVector(t, triangle(t, 'a', t.size('n'), storage, kind));

function triangular(t, n, storage) {
  const a = triangle(t, 'a', n, storage, t.choose('diag', 'unit', 'non-unit'), { dominant: true });
  return op(a, t.choose('transA', ...TRANSPOSES));
}

// A solve is judged by its residual, which is small whatever the condition of the matrix.
const triangularVector = (storage, solve) => async (t) => {
  const n = t.size('n');
  const [a, x] = [triangular(t, n, storage), t.vector('x', n, WRITTEN)];
  const found = (await t.call()).x;
  t.compare(solve ? x : found, product(a, solve ? found : x), n);
};

const triangularMatrix = (solve) => async (t) => {
  const [m, n, left] = [t.size('m'), t.size('n'), t.choose('side', 'left', 'right') === 'left'];
  const [a, alpha] = [triangular(t, left ? m : n, 'dense'), t.scalar('alpha')];
  const b = combination([alpha, t.matrix('b', m, n, { written: true, unread: alpha === 0 })]);
  const found = (await t.call()).b;
  const apply = (to) => (left ? product(a, to) : product(to, a));
  t.compare(solve ? b : found, apply(solve ? found : b), a.rows);
};

const outer = (trans) => async (t) => {
  const [m, n] = [t.size('m'), t.size('n')];
  const term = product(t.vector('x', m), op(t.vector('y', n), trans));
  const expected = combination([t.scalar('alpha'), term], [1, t.matrix('a', m, n, WRITTEN)]);
  t.compare((await t.call()).a, expected, 1);
};

/** The terms of a symmetric or Hermitian update of rank 1 or 2. */
function updates(t, kind, a, b) {
  const alpha = t.scalar('alpha', kind === 'hermitian' && !b);
  if (!b) return [[alpha, product(a, op(a, mirrorOf(kind)))]];
  return [
    [alpha, product(a, op(b, mirrorOf(kind)))],
    [kind === 'hermitian' ? conjugateScalar(alpha) : alpha, product(b, op(a, mirrorOf(kind)))],
  ];
}

/** A Hermitian update clears the imaginary part of the diagonal, unless it has nothing at all to do. */
const kindAfter = (kind, idle) => (idle ? 'symmetric' : kind);

const vectorUpdate = (storage, kind, rank) => async (t) => {
  const n = t.size('n');
  const terms = updates(t, kind, t.vector('x', n), rank === 2 && t.vector('y', n));
  const a = triangle(t, 'a', n, storage, kindAfter(kind, t.options.alpha === 0), WRITTEN);
  t.compare((await t.call()).a, combination(...terms, [1, a]), 2);
};

const matrixUpdate = (kind, rank) => async (t) => {
  const [n, k, trans] = [t.size('n'), t.size('k'), t.choose('trans', 'none', mirrorOf(kind))];
  const terms = updates(t, kind, operand(t, 'a', trans, n, k), rank === 2 && operand(t, 'b', trans, n, k));
  const traits = scaled(t, kind === 'hermitian');
  const { alpha, beta } = t.options;
  const c = triangle(t, 'c', n, 'dense', kindAfter(kind, (alpha === 0 || k === 0) && beta === 1), traits);
  t.compare((await t.call()).c, combination(...terms, [beta, c]), k + 1);
};

async function timesMatrix(t, a, b, c) {
  const expected = combination([t.scalar('alpha'), product(a, b)], [t.options.beta, c]);
  t.compare((await t.call()).c, expected, a.columns);
}

const generalMatrix = (square) => (t) => {
  const [m, n, k] = [t.size(square ? 'n' : 'm'), t.size('n'), t.size('k')];
  const a = operand(t, 'a', t.choose('transA', ...TRANSPOSES), m, k);
  const b = operand(t, 'b', t.choose('transB', ...TRANSPOSES), k, n);
  return timesMatrix(
    t,
    a,
    b,
    square ? triangle(t, 'c', n, 'dense', 'symmetric', scaled(t)) : t.matrix('c', m, n, scaled(t)),
  );
};

const symmetricMatrix = (kind) => (t) => {
  const [m, n, left] = [t.size('m'), t.size('n'), t.choose('side', 'left', 'right') === 'left'];
  const [a, b] = [triangle(t, 'a', left ? m : n, 'dense', kind), t.matrix('b', m, n)];
  return timesMatrix(t, ...(left ? [a, b] : [b, a]), t.matrix('c', m, n, scaled(t)));
};

export const ROUTINES = {
  copy: pair((_, x) => [x, x]),
  swap: pair((_, x, y) => [y, x]),
  axpy: pair((t, x, y) => [x, combination([t.scalar('alpha'), x], [1, y])]),
  rot: pair((t, x, y) => {
    const [c, s] = [t.scalar('c', true), t.scalar('s')];
    return rotated(x, y, c, s, Array.isArray(s) ? [-s[0], s[1]] : -s, c);
  }),
  rotm: pair((t, x, y) => {
    const [flag] = t.choose('param', ...[-2, -1, 0, 1].map((one) => [one, 2, 3, 4, 5]));
    return rotated(x, y, ...{ '-2': [1, 0, 0, 1], '-1': [2, 4, 3, 5], 0: [1, 4, 3, 1], 1: [2, 1, -1, 5] }[flag]);
  }),
  async scal(t) {
    const expected = combination([t.scalar('alpha'), t.vector('x', t.size('n'), WRITTEN)]);
    t.compare((await t.call()).x, expected, 1);
  },
  dot: dot('transpose'),
  dotu: dot('transpose'),
  dotc: dot('conjugate'),
  nrm2: measure((x) => Math.sqrt(x.reduce((sum, [real, imaginary]) => sum + real ** 2 + imaginary ** 2, 0))),
  asum: measure((x) => x.reduce((sum, one) => sum + one[2], 0)),
  iamax: measure((x) => x.reduce((best, one, i) => (best < 0 || one[2] > x[best][2] ? i : best), -1), true),

  gemv: general('dense'),
  gbmv: general('banded'),
  symv: symmetricVector('dense', 'symmetric'),
  sbmv: symmetricVector('banded', 'symmetric'),
  spmv: symmetricVector('packed', 'symmetric'),
  hemv: symmetricVector('dense', 'hermitian'),
  hbmv: symmetricVector('banded', 'hermitian'),
  hpmv: symmetricVector('packed', 'hermitian'),
  trmv: triangularVector('dense', false),
  tbmv: triangularVector('banded', false),
  tpmv: triangularVector('packed', false),
  trsv: triangularVector('dense', true),
  tbsv: triangularVector('banded', true),
  tpsv: triangularVector('packed', true),
  ger: outer('transpose'),
  geru: outer('transpose'),
  gerc: outer('conjugate'),
  syr: vectorUpdate('dense', 'symmetric', 1),
  spr: vectorUpdate('packed', 'symmetric', 1),
  her: vectorUpdate('dense', 'hermitian', 1),
  hpr: vectorUpdate('packed', 'hermitian', 1),
  syr2: vectorUpdate('dense', 'symmetric', 2),
  spr2: vectorUpdate('packed', 'symmetric', 2),
  her2: vectorUpdate('dense', 'hermitian', 2),
  hpr2: vectorUpdate('packed', 'hermitian', 2),

  gemm: generalMatrix(false),
  gemmtr: generalMatrix(true),
  symm: symmetricMatrix('symmetric'),
  hemm: symmetricMatrix('hermitian'),
  syrk: matrixUpdate('symmetric', 1),
  herk: matrixUpdate('hermitian', 1),
  syr2k: matrixUpdate('symmetric', 2),
  her2k: matrixUpdate('hermitian', 2),
  trmm: triangularMatrix(false),
  trsm: triangularMatrix(true),
};

/** Nothing, one, primes, and one past a block. */
export const AWKWARD_SIZES = [0, 1, 2, 7, 17, 17, 33, 33, 65, 67];

/** Throws if the routine is wrong. `fixed` sets options that would be random. */
export function runTrial(queue, name, type, seed, sizes = AWKWARD_SIZES, fixed = {}) {
  const salt = [...name, ...type].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1e6, 0);
  const trial = createTrial(queue, name, type, seed * 1e6 + salt, sizes);
  Object.assign(trial.options, fixed);
  return ROUTINES[name](trial);
}
