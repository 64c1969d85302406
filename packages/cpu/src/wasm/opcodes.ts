// The instructions that the emitter uses, under their names in the WebAssembly specification.
import { unsignedLeb } from './encoding.js';

export type WasmType = 'i32' | 'i64' | 'f32' | 'f64' | 'v128';

export interface Opcode {
  readonly code: readonly number[];
  readonly result: WasmType | undefined;
}

const SATURATING = 0xfc;
const SIMD = 0xfd;
const ATOMIC = 0xfe;

const INTEGER_COMPARISONS = 'eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u';
const FLOAT_COMPARISONS = 'eq ne lt gt le ge';
const INTEGER_ARITHMETIC = 'clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u';
const FLOAT_ARITHMETIC = 'abs neg ceil floor trunc nearest sqrt add sub mul div';
const FLOAT_LANES = 'abs neg - sqrt add sub mul div - - pmin pmax';

/** Runs of consecutive opcodes: prefix byte, first number, result, the names' family, names. A dash is a gap. */
const RUNS: readonly (readonly [number | undefined, number, WasmType | undefined, string, string])[] = [
  [undefined, 0x28, 'i32', 'i32', 'load - - - load8_s load8_u load16_s load16_u'],
  [undefined, 0x29, 'i64', 'i64', 'load - - - - - - - - - - - load32_u'],
  [undefined, 0x2a, 'f32', 'f32', 'load'],
  [undefined, 0x2b, 'f64', 'f64', 'load'],
  [undefined, 0x36, undefined, '', 'i32.store i64.store f32.store f64.store i32.store8 i32.store16'],
  [undefined, 0x45, 'i32', 'i32', `eqz ${INTEGER_COMPARISONS}`],
  [undefined, 0x50, 'i32', 'i64', `eqz ${INTEGER_COMPARISONS}`],
  [undefined, 0x5b, 'i32', 'f32', FLOAT_COMPARISONS],
  [undefined, 0x61, 'i32', 'f64', FLOAT_COMPARISONS],
  [undefined, 0x67, 'i32', 'i32', INTEGER_ARITHMETIC],
  [undefined, 0x79, 'i64', 'i64', INTEGER_ARITHMETIC],
  [undefined, 0x8b, 'f32', 'f32', FLOAT_ARITHMETIC],
  [undefined, 0x99, 'f64', 'f64', FLOAT_ARITHMETIC],
  [undefined, 0xa7, 'i32', 'i32', 'wrap_i64'],
  [undefined, 0xac, 'i64', 'i64', 'extend_i32_s extend_i32_u'],
  [undefined, 0xb2, 'f32', 'f32', 'convert_i32_s convert_i32_u convert_i64_s convert_i64_u demote_f64'],
  [undefined, 0xb7, 'f64', 'f64', 'convert_i32_s convert_i32_u convert_i64_s convert_i64_u promote_f32'],
  [undefined, 0xbc, 'i32', 'i32', 'reinterpret_f32'],
  [undefined, 0xbd, 'i64', 'i64', 'reinterpret_f64'],
  [undefined, 0xbe, 'f32', 'f32', 'reinterpret_i32'],
  [undefined, 0xbf, 'f64', 'f64', 'reinterpret_i64'],
  [SATURATING, 0, 'i32', 'i32', 'trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u'],
  [SATURATING, 4, 'i64', 'i64', 'trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u'],
  [SATURATING, 10, undefined, 'memory', 'copy fill'],

  [ATOMIC, 0x03, undefined, 'atomic', 'fence'],
  ...['add', 'sub', 'and', 'or', 'xor', 'xchg', 'cmpxchg'].flatMap((name, index) => [
    [ATOMIC, 0x1e + 7 * index, 'i32', 'i32.atomic.rmw', name] as const,
    [ATOMIC, 0x1f + 7 * index, 'i64', 'i64.atomic.rmw', name] as const,
  ]),

  [
    SIMD,
    0,
    'v128',
    'v128',
    'load load8x8_s load8x8_u load16x4_s load16x4_u - - load8_splat load16_splat load32_splat load64_splat',
  ],
  [SIMD, 11, undefined, 'v128', 'store'],
  [
    SIMD,
    12,
    'v128',
    '',
    'v128.const i8x16.shuffle i8x16.swizzle - i16x8.splat i32x4.splat i64x2.splat f32x4.splat f64x2.splat',
  ],
  ...(['i32', 'i64', 'f32', 'f64'] as const).flatMap((type, index) => {
    const shape = `${type}x${index % 2 ? 2 : 4}`;
    return [
      [SIMD, 27 + 2 * index, type, shape, 'extract_lane'] as const,
      [SIMD, 28 + 2 * index, 'v128', shape, 'replace_lane'] as const,
    ];
  }),
  [SIMD, 45, 'v128', 'i16x8', INTEGER_COMPARISONS],
  [SIMD, 55, 'v128', 'i32x4', INTEGER_COMPARISONS],
  [SIMD, 65, 'v128', 'f32x4', FLOAT_COMPARISONS],
  [SIMD, 71, 'v128', 'f64x2', FLOAT_COMPARISONS],
  [SIMD, 77, 'v128', 'v128', 'not and andnot or xor bitselect - load8_lane load16_lane load32_lane load64_lane'],
  [SIMD, 83, 'i32', 'v128', 'any_true'],
  [SIMD, 88, undefined, 'v128', 'store8_lane store16_lane store32_lane store64_lane'],
  [SIMD, 92, 'v128', '', 'v128.load32_zero v128.load64_zero f32x4.demote_f64x2_zero f64x2.promote_low_f32x4'],
  [SIMD, 98, 'v128', 'i8x16', 'popcnt - - narrow_i16x8_s narrow_i16x8_u'],
  [SIMD, 100, 'i32', 'i8x16', 'bitmask'],
  [SIMD, 103, 'v128', 'f32x4', 'ceil floor trunc nearest'],
  [SIMD, 116, 'v128', 'f64x2', 'ceil floor - - - - trunc'],
  [SIMD, 125, 'v128', '', 'i16x8.extadd_pairwise_i8x16_u - i32x4.extadd_pairwise_i16x8_u'],
  [SIMD, 128, 'v128', 'i16x8', 'abs'],
  [SIMD, 132, 'i32', 'i16x8', 'bitmask'],
  [SIMD, 133, 'v128', 'i16x8', 'narrow_i32x4_s narrow_i32x4_u extend_low_i8x16_s - extend_low_i8x16_u'],
  [SIMD, 139, 'v128', 'i16x8', 'shl shr_s shr_u add - - sub - - - mul min_s min_u max_s max_u'],
  [SIMD, 148, 'v128', 'f64x2', 'nearest'],
  [SIMD, 160, 'v128', 'i32x4', 'abs'],
  [SIMD, 164, 'i32', 'i32x4', 'bitmask'],
  [SIMD, 167, 'v128', 'i32x4', 'extend_low_i16x8_s extend_high_i16x8_s extend_low_i16x8_u extend_high_i16x8_u'],
  [SIMD, 171, 'v128', 'i32x4', 'shl shr_s shr_u add - - sub'],
  [SIMD, 181, 'v128', 'i32x4', 'mul min_s min_u max_s max_u'],
  [SIMD, 199, 'v128', 'i64x2', 'extend_low_i32x4_s extend_high_i32x4_s extend_low_i32x4_u extend_high_i32x4_u'],
  [SIMD, 203, 'v128', 'i64x2', 'shl shr_s shr_u add - - sub - - - mul eq ne lt_s gt_s le_s ge_s'],
  [SIMD, 220, 'v128', 'i64x2', 'extmul_low_i32x4_s extmul_high_i32x4_s extmul_low_i32x4_u extmul_high_i32x4_u'],
  [SIMD, 224, 'v128', 'f32x4', FLOAT_LANES],
  [SIMD, 236, 'v128', 'f64x2', FLOAT_LANES],
  [SIMD, 248, 'v128', 'i32x4', 'trunc_sat_f32x4_s trunc_sat_f32x4_u - - trunc_sat_f64x2_s_zero trunc_sat_f64x2_u_zero'],
  [SIMD, 250, 'v128', 'f32x4', 'convert_i32x4_s convert_i32x4_u'],
  [SIMD, 0x105, 'v128', '', 'f32x4.relaxed_madd - f64x2.relaxed_madd'],
  [SIMD, 254, 'v128', 'f64x2', 'convert_low_i32x4_s convert_low_i32x4_u'],
];

const OPCODES = new Map<string, Opcode>();
for (const [prefix, first, result, family, names] of RUNS)
  for (const [index, name] of names.split(' ').entries()) {
    const code = prefix === undefined ? [first + index] : [prefix, ...unsignedLeb(first + index)];
    if (name !== '-') OPCODES.set(family ? `${family}.${name}` : name, { code, result });
  }

export function opcode(name: string): Opcode {
  const found = OPCODES.get(name);
  if (!found) throw new Error(`No WebAssembly instruction is called ${name}`);
  return found;
}

export const TYPE_CODES: Readonly<Record<WasmType, number>> = {
  i32: 0x7f,
  i64: 0x7e,
  f32: 0x7d,
  f64: 0x7c,
  v128: 0x7b,
};
