// Lists for __generic.
#ifdef cl_khr_fp64
#define REALS float double
#else
#define REALS float
#endif
#define SIGNED_INTEGERS char short int long
#define UNSIGNED_INTEGERS uchar ushort uint ulong
#define INTEGERS SIGNED_INTEGERS UNSIGNED_INTEGERS
#define NUMBERS INTEGERS REALS
#define WIDTHS 1 2 3 4 8 16
#define WRITABLE_SPACES __global __local __private
#define SPACES WRITABLE_SPACES __constant

// Facts about a scalar integer type.
#define BITS(T) ((int)sizeof(T) * 8)
#define IS_SIGNED(T) ((T)-1 < 0)
#define GREATEST(T) ((T)(ULONG_MAX >> (64 - BITS(T) + IS_SIGNED(T))))
#define LEAST(T) ((T)~GREATEST(T))
