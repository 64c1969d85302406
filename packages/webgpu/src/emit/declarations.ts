// The WGSL around a kernel's functions: its memory, and what the language lacks.
import type { AtomicOperator } from '@sdk/compiler/ir';
import { TEXTURE_FORMATS } from '../textures.js';
import { LAUNCH, type LaunchShape, type ShaderBinding } from '../variant.js';
import type { Bank } from './banks.js';
import { spellDivision } from './operations.js';

const launchWord = (index: number) => `launch[${index >> 2}].${'xyzw'[index & 3]}`;
const launchVector = (index: number) => `launch[${index >> 2}].xyz`;
const elementOf = ({ atomic, unit }: Bank) => (atomic ? 'atomic<u32>' : unit === 1 ? 'u32' : `vec${unit}<u32>`);

/** Opens every function. */
export const OPAQUE_CONSTANTS = `  let zero = ${launchWord(LAUNCH.zero)};
  let one = bitcast<f32>(${launchWord(LAUNCH.one)});
  let negative_zero = bitcast<f32>(${launchWord(LAUNCH.negativeZero)});`;

export function bindingTypeOf({ home, written }: Bank): ShaderBinding['type'] {
  if (home === 'texture' || home === 'uniform') return home;
  return written ? 'storage' : 'read-only-storage';
}

export function declareBank(bank: Bank, binding: number, shape: LaunchShape): string {
  const { name, home, size, unit, written } = bank;
  const bound = binding < 0 ? '' : `@group(0) @binding(${binding}) `;
  if (home === 'texture') return bound + declareTexture(bank, shape);
  if (home === 'storage')
    return `${bound}var<storage, ${written ? 'read_write' : 'read'}> ${name}: array<${elementOf(bank)}>;`;
  return `${bound}var<${home}> ${name}: array<${elementOf(bank)}, ${size / 4 / unit}>;`;
}

function declareTexture(bank: Bank, { slots }: LaunchShape): string {
  const { name } = bank;
  const { format, access } = slots[bank.source as number] as Extract<(typeof slots)[number], { kind: 'texture' }>;
  const { scalar, encode, decode } = TEXTURE_FORMATS[format];
  const place = `vec2(index % textureDimensions(${name}).x, index / textureDimensions(${name}).x)`;
  const reads = access === 'read';
  return `var ${name}: ${reads ? `texture_2d<${scalar}>` : `texture_storage_2d<${format}, write>`};
fn ${name}_load(index: u32) -> ${elementOf(bank)} {
  let texel = ${reads ? `textureLoad(${name}, ${place}, 0)` : `vec4<${scalar}>()`};
  return ${encode};
}
fn ${name}_store(index: u32, words: ${elementOf(bank)}) {${reads ? '' : `\n  textureStore(${name}, ${place}, ${decode});\n`}}`;
}

/** WGSL's compare-and-exchange may fail for no reason, and the words of a bank have no sign. */
export function declareAtomic(name: string, operator: AtomicOperator, bank: Bank): string {
  const word = `&${bank.name}[index]`;
  if (operator === 'compareExchange') {
    return `fn ${name}(index: u32, expected: u32, value: u32) -> u32 {
  var outcome = atomicCompareExchangeWeak(${word}, expected, value);
  while !outcome.exchanged && outcome.old_value == expected {
    outcome = atomicCompareExchangeWeak(${word}, expected, value);
  }
  return outcome.old_value;
}`;
  }
  return `fn ${name}(index: u32, value: u32) -> u32 {
  var old = atomicLoad(${word});
  while i32(value) ${operator === 'minSigned' ? '<' : '>'} i32(old) {
    let outcome = atomicCompareExchangeWeak(${word}, old, value);
    if outcome.exchanged { break; }
    old = outcome.old_value;
  }
  return old;
}`;
}

/**
 * The device's result for the significands is a few units out, so its remainder fits a word and is exact. That sets it
 * right. Zeros, subnormals, infinities and NaN are left to the device.
 */
export const ROUNDED = {
  divide: `fn rounded_divide(a: f32, b: f32) -> f32 {
${OPAQUE_CONSTANTS}
  let bits = bitcast<vec2<u32>>(vec2(a, b));
  let exponents = (bits >> vec2(23u)) & vec2(255u);
  let parts = (bits & vec2(0x7fffffu)) | vec2(0x800000u);
  let smaller = u32(parts.x < parts.y);
  let guess = u32(f32(parts.x << smaller) / f32(parts.y) * 0x1p23f) - 8u;
  let rest = (parts.x << (23u + smaller)) - guess * parts.y;
  let quotient = guess + (2u * rest + parts.y) / (2u * parts.y);
  let exponent = exponents.x - exponents.y + 126u - smaller;
  if any(exponents - 1u >= vec2(254u)) || exponent >= 254u { return ${spellDivision('a', 'b')}; }
  return bitcast<f32>(((bits.x ^ bits.y) & 0x80000000u) | ((exponent << 23u) + quotient));
}`,
  sqrt: `fn rounded_sqrt(a: f32) -> f32 {
  let exponent = bitcast<u32>(a) >> 23u;
  if exponent - 1u >= 254u { return sqrt(a); }
  let part = ((bitcast<u32>(a) & 0x7fffffu) | 0x800000u) << (~exponent & 1u);
  var root = u32(sqrt(f32(part) * 0x1p23f)) - 8u;
  while i32((part << 23u) - root * root) > i32(root) { root++; }
  return bitcast<f32>((((exponent + 125u) >> 1u) << 23u) + root);
}`,
};

export const VOTE_SIZE = 16;

export const VOTE_FUNCTION = `var<workgroup> ballot: atomic<u32>;
fn vote(yes: bool) -> bool {
  atomicStore(&ballot, 0u);
  workgroupBarrier();
  if yes { atomicStore(&ballot, 1u); }
  return workgroupUniformLoad(&ballot) != 0u;
}`;

/** The entry point, up to where it knows `local_id` and `group_id` and has sent away the work-items that are spare. */
export function openEntryPoint({ local, folded, ragged, dimensions }: LaunchShape): string {
  const counts = launchVector(LAUNCH.groupCount);
  const unfolded = [
    'vec3(number, 0u, 0u)',
    `vec3(number % ${counts}.x, number / ${counts}.x, 0u)`,
    `vec3(number % ${counts}.x, number / ${counts}.x % ${counts}.y, number / ${counts}.x / ${counts}.y)`,
  ][dimensions - 1];
  const grid = folded ? 'place: vec3<u32>, @builtin(num_workgroups) grid' : 'group_id';
  const isSpare = local
    .slice(0, dimensions)
    .map((size, index) => [size, 'xyz'[index]])
    .map(
      ([size, axis]) =>
        `(group_id.${axis} * ${size}u + local_id.${axis} >= ${launchVector(LAUNCH.globalSize)}.${axis})`,
    );
  return [
    `@compute @workgroup_size(${local.join(', ')})`,
    `fn main(@builtin(local_invocation_id) local_id: vec3<u32>, @builtin(workgroup_id) ${grid}: vec3<u32>) {`,
    folded && '  let number = (place.z * grid.y + place.y) * grid.x + place.x;',
    folded && `  if number >= ${launchWord(LAUNCH.groups)} { return; }`,
    folded && `  let group_id = ${unfolded};`,
    ragged && `  if ${isSpare.join(' | ')} { return; }`,
  ]
    .filter(Boolean)
    .join('\n');
}
