import { CHANNEL_ORDERS, CHANNEL_TYPES } from '@sdk/core/backend';
import type { BuildOptions } from '../options.js';
import { extensionsOf, type Target } from '../target.js';

/** Each macro's name, with what follows it in a `#define`. */
type Definitions = Record<string, string | number>;

const MATH_CONSTANTS = {
  E: Math.E,
  LOG2E: Math.LOG2E,
  LOG10E: Math.LOG10E,
  LN2: Math.LN2,
  LN10: Math.LN10,
  PI: Math.PI,
  PI_2: Math.PI / 2,
  PI_4: Math.PI / 4,
  '1_PI': 1 / Math.PI,
  '2_PI': 2 / Math.PI,
  '2_SQRTPI': '1.12837916709551257390',
  SQRT2: Math.SQRT2,
  SQRT1_2: Math.SQRT1_2,
};

const each = <Value>(table: Record<string, Value>, entry: (name: string, value: Value) => [string, string | number]) =>
  Object.fromEntries(Object.entries(table).map(([name, value]) => entry(name, value)));

const channelTypeName = (name: string) =>
  name
    .replace('norm', 'norm_int')
    .replace(/^int/, 'signed_int')
    .replace(/^uint/, 'unsigned_int')
    .replace('half', 'half_float');

const COMMON: Definitions = {
  __STDC__: 1,
  __STDC_VERSION__: '199901L',
  __ENDIAN_LITTLE__: 1,
  CL_VERSION_1_0: 100,
  CL_VERSION_1_1: 110,
  CL_VERSION_1_2: 120,
  NULL: '((void*)0)',

  CHAR_BIT: 8,
  CHAR_MAX: 127,
  CHAR_MIN: '(-127-1)',
  SCHAR_MAX: 127,
  SCHAR_MIN: '(-127-1)',
  UCHAR_MAX: 255,
  SHRT_MAX: 32767,
  SHRT_MIN: '(-32767-1)',
  USHRT_MAX: 65535,
  INT_MAX: 2147483647,
  INT_MIN: '(-2147483647-1)',
  UINT_MAX: '0xffffffffU',
  LONG_MAX: '0x7fffffffffffffffL',
  LONG_MIN: '(-0x7fffffffffffffffL-1)',
  ULONG_MAX: '0xffffffffffffffffUL',

  FLT_DIG: 6,
  FLT_MANT_DIG: 24,
  FLT_MAX_10_EXP: 38,
  FLT_MAX_EXP: 128,
  FLT_MIN_10_EXP: '(-37)',
  FLT_MIN_EXP: '(-125)',
  FLT_RADIX: 2,
  FLT_MAX: '0x1.fffffep127f',
  FLT_MIN: '0x1p-126f',
  FLT_EPSILON: '0x1p-23f',
  MAXFLOAT: '0x1.fffffep127f',
  HUGE_VALF: '(1.0f/0.0f)',
  INFINITY: '(1.0f/0.0f)',
  NAN: '__builtin_astype(0x7fc00000,float)',
  FP_ILOGB0: '(-2147483647-1)',
  FP_ILOGBNAN: 2147483647,
  ...each(MATH_CONSTANTS, (name, value) => [`M_${name}_F`, `${value}f`]),

  CLK_LOCAL_MEM_FENCE: 1,
  CLK_GLOBAL_MEM_FENCE: 2,
  CLK_NORMALIZED_COORDS_FALSE: 0,
  CLK_NORMALIZED_COORDS_TRUE: 1,
  CLK_ADDRESS_NONE: 0,
  CLK_ADDRESS_CLAMP_TO_EDGE: 2,
  CLK_ADDRESS_CLAMP: 4,
  CLK_ADDRESS_REPEAT: 6,
  CLK_ADDRESS_MIRRORED_REPEAT: 8,
  CLK_FILTER_NEAREST: 0x10,
  CLK_FILTER_LINEAR: 0x20,
  ...each<{ code: number }>(CHANNEL_ORDERS, (name, { code }) => [`CLK_${name.toUpperCase()}`, code]),
  ...each<{ code: number }>(CHANNEL_TYPES, (name, { code }) => [`CLK_${channelTypeName(name).toUpperCase()}`, code]),
  CLK_RGB: 0x10b4,
  CLK_Rx: 0x10ba,
  CLK_RGx: 0x10bb,
  CLK_RGBx: 0x10bc,
  CLK_UNORM_SHORT_565: 0x10d4,
  CLK_UNORM_SHORT_555: 0x10d5,
  CLK_UNORM_INT_101010: 0x10d6,
};

const DOUBLE: Definitions = {
  DBL_DIG: 15,
  DBL_MANT_DIG: 53,
  DBL_MAX_10_EXP: 308,
  DBL_MAX_EXP: 1024,
  DBL_MIN_10_EXP: '(-307)',
  DBL_MIN_EXP: '(-1021)',
  DBL_RADIX: 2,
  DBL_MAX: '0x1.fffffffffffffp1023',
  DBL_MIN: '0x1p-1022',
  DBL_EPSILON: '0x1p-52',
  HUGE_VAL: '((double)(1.0f/0.0f))',
  ...each(MATH_CONSTANTS, (name, value) => [`M_${name}`, value]),
};

const KERNEL_EXEC = '(size,type) __kernel __attribute__((work_group_size_hint(size,1,1),vec_type_hint(type)))';

/** The predefined macros by name, each as the text that follows the name in its `#define`. */
export function predefinedMacros(target: Target, options: BuildOptions): Map<string, string> {
  const macros = new Map([
    ['__kernel_exec', KERNEL_EXEC],
    ['kernel_exec', KERNEL_EXEC],
  ]);
  const define = (definitions: Definitions) => {
    for (const name in definitions) macros.set(name, ` ${definitions[name]}`);
  };
  define(COMMON);
  define({ __OPENCL_VERSION__: target.version ?? 120, __OPENCL_C_VERSION__: options.languageVersion });
  if (target.features.has('fp64')) define(DOUBLE);
  if (target.features.has('images')) define({ __IMAGE_SUPPORT__: 1 });
  if (options.fastRelaxedMath) define({ __FAST_RELAXED_MATH__: 1 });
  for (const extension of extensionsOf(target)) define({ [extension]: 1 });
  return macros;
}
