// Every maths function, with its bound from section 7.4 of the specification and its true value.
import { mpfr } from './mpfr.js';
import * as truth from './references.js';

export const CORRECTLY_ROUNDED = 0.5;

const fromMpfr =
  (name) =>
  (...operands) =>
    mpfr(name, ...operands);

/**
 * `operands` names the arguments: x, y and z are floating and n is an int. `results` maps each OpenCL C expression
 * to its reference, and may use `whole` and `count` for results that come through a pointer.
 */
function define(name, bound, operands = 'x', reference = fromMpfr(name), options = {}) {
  const call = `${name}(${[...operands].join(', ')})`;
  const results = typeof reference === 'function' ? { [call]: reference } : reference;
  const bounds = typeof bound === 'number' ? { float: bound, double: bound } : bound;
  return { name, bounds, operands, results, ...options };
}

const plain = (bound, names, operands) => names.split(' ').map((name) => define(name, bound, operands));

const half = (name, operands, reference, options) =>
  define(`half_${name}`, { float: 8192 }, operands, reference ?? fromMpfr(name), options);

/** These references take the precision after their operands. */
const typed = { typed: true };
/** C leaves the order of the two zeros open. */
const unlessBothZero = { domain: (x, y) => x !== 0 || y !== 0 };

export const FUNCTIONS = [
  ...plain(2, 'cbrt log1p'),
  ...plain(3, 'exp exp2 exp10 expm1 log log2 log10'),
  ...plain(4, 'acos acosh asin asinh cos cosh sin sinh'),
  ...plain(5, 'atan atanh tan tanh'),
  ...plain(16, 'erf erfc'),
  ...plain(CORRECTLY_ROUNDED, 'ceil floor rint round trunc'),
  ...plain(0, 'fmod remainder', 'xy'),
  ...['acos', 'asin', 'atan'].map((name) => define(`${name}pi`, 5, 'x', truth.inHalfTurns(name))),
  define('atan2', 6, 'xy'),
  define('atan2pi', 6, 'xy', truth.inHalfTurns('atan2')),
  define('copysign', 0, 'xy', fromMpfr('copysign'), { domain: (_, y) => !Number.isNaN(y) }),
  define('cospi', 4, 'x', truth.cospi),
  define('fabs', 0, 'x', Math.abs),
  define('fdim', CORRECTLY_ROUNDED, 'xy', fromMpfr('dim')),
  define('fma', CORRECTLY_ROUNDED, 'xyz'),
  define('fmax', 0, 'xy', truth.fmax, unlessBothZero),
  define('fmin', 0, 'xy', truth.fmin, unlessBothZero),
  define(
    'fract',
    CORRECTLY_ROUNDED,
    'x',
    {
      'fract(x, &whole)': truth.fract,
      '(fract(x, &whole), whole)': Math.floor,
    },
    typed,
  ),
  define('frexp', 0, 'x', { 'frexp(x, &count)': truth.frexp, '(frexp(x, &count), count)': truth.frexpExponent }),
  define('hypot', 4, 'xy'),
  define('ilogb', 0, 'x', truth.ilogb, { domain: (x) => Number.isFinite(x) && x !== 0 }),
  define('ldexp', CORRECTLY_ROUNDED, 'xn', truth.ldexp),
  define('lgamma', Infinity, 'x', fromMpfr('lngamma'), { domain: (x) => !(x < 0) }),
  define('logb', 0, 'x', truth.logb),
  define('maxmag', 0, 'xy', truth.maxmag, unlessBothZero),
  define('minmag', 0, 'xy', truth.minmag, unlessBothZero),
  define('modf', 0, 'x', { 'modf(x, &whole)': truth.modf, '(modf(x, &whole), whole)': Math.trunc }),
  define('nextafter', 0, 'xy', truth.nextafter, typed),
  define('pow', 16, 'xy'),
  define('pown', 16, 'xn', fromMpfr('pow')),
  define('powr', 16, 'xy', truth.powr),
  define('remquo', 0, 'xy', {
    'remquo(x, y, &count)': fromMpfr('remainder'),
    '(remquo(x, y, &count), count % 128)': truth.remquoQuotient,
  }),
  define('rootn', 16, 'xn', truth.rootn),
  define('rsqrt', 2, 'x', truth.rsqrt),
  define('sincos', 4, 'x', { 'sincos(x, &whole)': fromMpfr('sin'), '(sincos(x, &whole), whole)': fromMpfr('cos') }),
  define('sinpi', 4, 'x', truth.sinpi),
  define('sqrt', { float: 3, double: CORRECTLY_ROUNDED }),
  define('tanpi', 6, 'x', truth.tanpi),
  define('tgamma', 16, 'x', fromMpfr('gamma')),

  ...['exp', 'exp2', 'exp10', 'log', 'log2', 'log10', 'sqrt'].map((name) => half(name)),
  ...['cos', 'sin', 'tan'].map((name) => half(name, 'x', undefined, { domain: (x) => Math.abs(x) <= 2 ** 16 })),
  half('divide', 'xy', fromMpfr('div')),
  half('powr', 'xy', truth.powr),
  half('recip', 'x', (x) => mpfr('div', 1, x)),
  half('rsqrt', 'x', truth.rsqrt),
].sort((a, b) => (a.name < b.name ? -1 : 1));
