#include "expect.h"

int fall(long x) {
  int r = 0;
  switch (x) {
    int kept;
    case 1: r += 1;
    case 2: kept = 10; r += kept; break;
    default: r += 100;
    case 1L << 40: kept = 1000; r += kept;
    case -3: return r + 5;
  }
  return r;
}

int unrolled(int count) {
  int rounds = (count + 2) / 3, done = 0;
  switch (count % 3) {
    case 0: do { done++;
    case 2:      done++;
    case 1:      done++;
            } while (--rounds > 0);
  }
  return done;
}

int entered(int way) {
  int r = 0, i = 2;
  if (way == 1) goto in_loop;
  if (way == 2) goto in_else;
  if (way == 3) goto in_switch;
  for (i = 0; i < 3; i++) {
    r += 1;
  in_loop:
    r += 10;
  }
  if (r > 20) {
    r += 100;
    if (r < 200) goto in_else;
  } else {
    r += 1000;
  in_else:
    r += 10000;
  }
  switch (way) {
    case 9: r = 0;
    in_switch: r -= 1; break;
    case 0: r = -r;
  }
  return r;
}

int searched(int wanted) {
  int tries = 0;
again:
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) {
      switch (j) { case 0: continue; }
      if (i * j == wanted) goto found;
    }
  wanted--;
  if (++tries < 9) goto again;
  return -1;
found:
  return wanted * 10 + tries;
}

kernel void test(global long *out, int one) {
  EXPECT(fall(one), 11);
  EXPECT(fall(2 * one), 10);
  EXPECT(fall(7 * one), 1105);
  EXPECT(fall((long)one << 40), 1005);
  EXPECT(fall(-3 * one), 5);
  EXPECT(unrolled(7 * one) * 100 + unrolled(5 * one) * 10 + unrolled(3 * one), 753);
  EXPECT(entered(one - 1), -10133);
  EXPECT(entered(one), 11010);
  EXPECT(entered(2 * one), 10000);
  EXPECT(entered(3 * one), -1);
  EXPECT(searched(8 * one), 62);
  int rounds = 0;
  do {
    if (++rounds < 3 * one) continue;
    rounds += 10;
  } while (rounds < 2);
  EXPECT(rounds, 2);
}
