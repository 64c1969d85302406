// Complex arithmetic, for the precision that DOUBLE chooses.
#if DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
typedef double2 Complex;
#else
typedef float Real;
typedef float2 Complex;
#endif

Complex times(const Complex a, const Complex b) { return (Complex)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
Complex times_minus_i(const Complex a) { return (Complex)(a.y, -a.x); }
Complex conjugate(const Complex a) { return (Complex)(a.x, -a.y); }
Complex scale_imaginary(const Complex a, const int sign) { return (Complex)(a.x, sign ? sign * a.y : 0); }

// A root of unity from two short tables: 2^bits fine steps, each less one so that it loses no digits, then coarse ones.
Complex root_of_unity(__global const Complex* restrict table, const int bits, const uint power) {
  const Complex coarse = table[(1 << bits) + (power >> bits)];
  return coarse + times(coarse, table[power & ((1 << bits) - 1)]);
}

// 2n real numbers are transformed as n complex ones. These two turn terms k and n - k of one spectrum into term k of
// the other. `root` is exp(-i pi k / n).
Complex unpack_term(const Complex term, const Complex mirror, const Complex root) {
  return (Real)0.5f * (term + conjugate(mirror) + times(times_minus_i(root), term - conjugate(mirror)));
}

Complex pack_term(const Complex term, const Complex mirror, const Complex root) {
  return term + conjugate(mirror) + times(conjugate(times_minus_i(root)), term - conjugate(mirror));
}
