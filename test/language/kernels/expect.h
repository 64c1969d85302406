// Each EXPECT records its line and both values, which the host compares.
#define EXPECT(actual, expected) record(out, __LINE__, (long)(actual), (long)(expected))

void record(global long *out, long line, long actual, long expected) {
  global long *slot = out + 1 + 3 * out[0]++;
  slot[0] = line;
  slot[1] = actual;
  slot[2] = expected;
}
