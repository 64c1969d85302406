// Seeded arguments: every combination of the special values, then draws aimed at where implementations go wrong.
import { createRandom } from '../random-programs/generator/random.js';
import { landmarks } from './precisions.js';

/** The floats and doubles that lie closest to a multiple of pi/2, among small ones and among all. */
const HARD_ANGLES = [252.89820861816406, 16367173 * 2 ** 72, 45.553093477052, 6381956970095103 * 2 ** 797];
const SPECIAL_INTEGERS = [0, 1, -1, 2, -2, 3, -3, 2 ** 24 + 1, 2 ** 31 - 1, -(2 ** 31)];

function specialOperands(operands, precision) {
  const { epsilon, smallest, smallestNormal, largest } = landmarks(precision);
  const magnitudes = [0, 1, smallest, largest, Infinity];
  if (operands.length < 3) magnitudes.push(0.5, 2, 3, 2.5, smallestNormal, 1 / epsilon + 1);
  if (operands.length < 2) magnitudes.push(1.5, 0.5 - epsilon / 4, 1 - epsilon / 2, 1 + epsilon, ...HARD_ANGLES);
  const reals = [NaN, ...magnitudes.flatMap((magnitude) => [magnitude, -magnitude])];
  return [...operands].reduce(
    (rows, name) => rows.flatMap((row) => (name === 'n' ? SPECIAL_INTEGERS : reals).map((value) => [...row, value])),
    [[]],
  );
}

function createDrawer(operands, precision, random) {
  const { array, digits, leastExponent, greatestExponent } = precision;
  const { epsilon, smallest, smallestNormal } = landmarks(precision);
  const { between, pick, chance } = random;
  const unit = () => random.bits() * 2 ** -32 + random.bits() * 2 ** -64;
  const signed = (magnitude) => (chance(0.5) ? magnitude : -magnitude);
  const inBinades = (low, high) => (1 + unit()) * 2 ** between(low, high);
  const magnitudes = [
    () => inBinades(leastExponent, greatestExponent),
    () => inBinades(leastExponent - digits, leastExponent),
    () => inBinades(-digits - 4, digits + 4),
    () => unit(),
    () => unit() * 4,
    // Across where gamma and erfc, then where the exponentials, overflow and underflow.
    () => unit() * pick([12, 45, greatestExponent / 5, greatestExponent * 1.2]),
    () => 1 + signed(inBinades(-digits, -2)),
    () => between(0, 80) / 2 + pick([0, signed(inBinades(-digits, -2))]),
    () => (Math.round(inBinades(0, 26)) * Math.PI) / 2,
    // Short significands make exact results and ties.
    () => 1 + between(0, 4095) * 2 ** -between(12, digits),
  ];
  const real = () => array.of(signed(pick(magnitudes)()))[0];
  const powerInRange = (x) => signed(unit() * (greatestExponent + digits)) / Math.log2(Math.abs(x));
  const next = {
    x: real,
    y: ([x]) => pick([real, real, () => powerInRange(x), () => x * real(), () => (smallestNormal / x) * real()])(),
    z: ([x, y]) =>
      pick([
        real,
        () => -x * y * (1 + between(-2, 2) * epsilon),
        () => signed(x * y * 2 ** between(-3 * digits, digits + 4)),
        () => signed(between(0, 999) * smallest),
      ])(),
    n: ([x]) => pick([real, () => between(-9, 9), () => powerInRange(x)])() | 0,
  };
  return () => {
    const row = [];
    for (const name of operands) row.push(name === 'n' ? next.n(row) : array.of(next[name](row))[0]);
    return row;
  };
}

/** Rows of operands that the precision holds exactly. */
export function createInputs({ operands, domain = () => true }, precision, samples, seed) {
  const draw = createDrawer(operands, precision, createRandom(seed));
  const rows = specialOperands(operands, precision)
    .map((row) => row.map((value, index) => (operands[index] === 'n' ? value : precision.array.of(value)[0])))
    .filter((row) => domain(...row));
  for (const total = rows.length + samples; rows.length < total; ) {
    const row = draw();
    if (domain(...row)) rows.push(row);
  }
  return rows;
}
