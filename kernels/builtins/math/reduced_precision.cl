// The half_ and native_ functions. They are the full functions, except where giving up accuracy saves real time.

#define HALF_AND_NATIVE(name)                    \
  float half_##name(float x) { return name(x); } \
  float native_##name(float x) { return name(x); }

HALF_AND_NATIVE(log)
HALF_AND_NATIVE(log2)
HALF_AND_NATIVE(rsqrt)
HALF_AND_NATIVE(sqrt)

float half_divide(float x, float y) { return x / y; }
float half_recip(float x) { return 1 / x; }
float half_sin(float x) { return sin(x); }
float half_cos(float x) { return cos(x); }
float half_tan(float x) { return tan(x); }
float half_exp(float x) { return exp2(x * M_LOG2E_F); }
float half_exp2(float x) { return exp2(x); }
float half_exp10(float x) { return native_exp10(x); }
float half_log10(float x) { return native_log10(x); }
float half_powr(float x, float y) { return native_powr(x, y); }

float native_divide(float x, float y) { return x / y; }
float native_recip(float x) { return 1 / x; }
float native_exp(float x) { return exp2(x * M_LOG2E_F); }
float native_exp2(float x) { return exp2(x); }
float native_exp10(float x) { return exp2(x * 3.321928f); }
float native_log10(float x) { return log(x) * M_LOG10E_F; }
float native_powr(float x, float y) { return exp2(y * log2(x)); }

// sin(pi t) on [-1/2, 1/2], fitted for relative error.
float __native_sinpi(float t) {
  return t * __polynomial(t * t, 3.1415927f, -5.167715f, 2.5501451f, -0.5986354f, 0.07824693f);
}

// The angle in turns, from -1/2 to 1/2. Its error grows with x.
float __native_turns(float x) {
  const float turns = x * (0.5f * M_1_PI_F);
  return turns - __rint(turns);
}

float native_sin(float x) {
  const float t = 2 * __native_turns(x);
  return __native_sinpi(__max(__min(t, 1 - t), -1 - t));
}

float native_cos(float x) { return __native_sinpi(0.5f - 2 * __fabs(__native_turns(x))); }

float native_tan(float x) { return native_sin(x) / native_cos(x); }
