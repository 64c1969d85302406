// What lets one definition serve float and double.

#ifdef cl_khr_fp64
// Defines the function that follows once for each floating type, which it calls T.
#define REAL __generic(T, float double)
#define BY_PRECISION(for_float, for_double) (sizeof(T) == 4 ? (for_float) : (for_double))
#else
#define REAL __generic(T, float)
#define BY_PRECISION(for_float, for_double) (for_float)
#endif

#define PAIR __vector(T, 2)
#define BITS __unsigned_of(T)
#define SIGNED_BITS __signed_of(T)
#define COLD __attribute__((noinline))

#define CONSTANT(for_float, for_double) ((T)BY_PRECISION(for_float, for_double))
#define PI CONSTANT(M_PI_F, M_PI)
#define LN2 CONSTANT(M_LN2_F, M_LN2)
#define LOG2E CONSTANT(M_LOG2E_F, M_LOG2E)
#define SMALLEST_NORMAL CONSTANT(FLT_MIN, DBL_MIN)
#define LARGEST CONSTANT(FLT_MAX, DBL_MAX)
#define INFINITE ((T)INFINITY)
#define UNDEFINED ((T)NAN)

// A head's low bits are zero, so its product with any exponent is exact. The tail is the rest of the constant.
#define LN2_HEAD CONSTANT(0x1.62e4p-1f, 0x1.62e42fefa4p-1)
#define LN2_TAIL CONSTANT(1.4286068e-06f, -1.7239444525614835e-13)
#define LOG10_2_HEAD CONSTANT(0x1.344p-2f, 0x1.34413509f8p-2)
#define LOG10_2_TAIL CONSTANT(4.605039e-06f, -8.532344317057107e-14)

#define WIDTH BY_PRECISION(32, 64)
#define FRACTION_BITS BY_PRECISION(23, 52)
#define BIAS BY_PRECISION(127, 1023)
#define SIGN_MASK ((BITS)1 << (WIDTH - 1))
#define FRACTION_MASK (((BITS)1 << FRACTION_BITS) - 1)

// Adding this to a small whole number leaves it in the low bits of the sum, far more cheaply than a cast.
#define INTEGER_SHIFTER CONSTANT(0x1.8p23f, 0x1.8p52)
