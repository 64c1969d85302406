export const SCALAR_NAMES = 'char uchar short ushort int uint long ulong half float double'.split(' ');
export const VECTOR_LENGTHS = [2, 3, 4, 8, 16];
export const IMAGE_NAMES = 'image1d image1d_buffer image1d_array image2d image2d_array image3d'.split(' ');

/** Type names that behave as typedefs: a program may declare them again. */
export const BUILT_IN_TYPEDEFS: ReadonlyMap<string, 'type' | 'vector'> = new Map([
  ...'uchar ushort uint ulong size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t cl_mem_fence_flags'
    .split(' ')
    .concat(IMAGE_NAMES.map((name) => `${name}_t`))
    .map((name) => [name, 'type'] as const),
  ...SCALAR_NAMES.flatMap((name) => VECTOR_LENGTHS.map((length) => [`${name}${length}`, 'vector'] as const)),
]);

export const TYPE_KEYWORDS = new Set(
  'void bool _Bool char short int long half float double signed unsigned'.split(' '),
);

/** Each spelling of a qualifier, storage class or function specifier, with its plainest. */
export const SPECIFIER_WORDS: ReadonlyMap<string, string> = new Map([
  ...'typedef extern static auto register __componentwise'.split(' ').map((word) => [word, word] as const),
  ...'global local constant private kernel read_only write_only read_write'
    .split(' ')
    .flatMap((word) => [word, `__${word}`].map((spelling) => [spelling, word] as const)),
  ...'const volatile restrict inline'
    .split(' ')
    .flatMap((word) => [word, `__${word}`, `__${word}__`].map((spelling) => [spelling, word] as const)),
]);

export const ATTRIBUTE_KEYWORDS = new Set(['__attribute__', '__attribute']);
export const TYPEOF_KEYWORDS = new Set(['__typeof__', '__typeof', 'typeof']);
export const MEASURE_KEYWORDS = new Set(['sizeof', 'vec_step', '__alignof__', '__alignof', '_Alignof']);
export const COMPUTED_TYPES = new Set(['__vector', '__signed_of', '__unsigned_of']);

export const KEYWORDS = new Set([
  ...TYPE_KEYWORDS,
  ...SPECIFIER_WORDS.keys(),
  ...ATTRIBUTE_KEYWORDS,
  ...MEASURE_KEYWORDS,
  ...'struct union enum if else for while do switch case default break continue return goto true false'.split(' '),
]);
