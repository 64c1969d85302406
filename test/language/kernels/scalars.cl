#include "expect.h"

enum colour { RED, GREEN = 5, BLUE, MASK = BLUE << 2 };
typedef int Shadowed;

int bump(int *x) { return ++*x; }

// `one` is 1, which the compiler cannot know.
kernel void test(global long *out, int one) {
  EXPECT(-one < 1u, 0);
  EXPECT(-one < 1L, 1);
  EXPECT((uchar)(200 * one) + (uchar)100, 300);
  EXPECT((char)(200 * one), -56);
  EXPECT((ushort)(char)-one, 65535);
  EXPECT((ulong)(uint)-one, 4294967295);
  EXPECT(~(uchar)one, -2);
  EXPECT(-7 * one / 2, -3);
  EXPECT(-7 * one % 2, -1);
  EXPECT(one << 33, 2);
  EXPECT((long)one << 33, 8589934592);
  EXPECT((char)one << 9, 512);
  EXPECT(-8 * one >> 1u, -4);
  EXPECT(sizeof(2147483648) + sizeof(0x80000000) + sizeof('a') + sizeof(one << 1L), 20);
  EXPECT(0x80000000 > -one, 0);
  EXPECT((int)(-2.7f * one), -2);
  EXPECT((float)(16777217 * one), 16777216);
  EXPECT((ulong)(float)(ULONG_MAX / 2 + one) >> 62, 2);
  EXPECT((bool)(0.25f * one) + (bool)(256 * one) + (bool)(NAN * one), 3);
  EXPECT(one ? -1 : 0u, 4294967295);
  EXPECT('\n' + '\x41' + '\101' + '\377', 139);
  EXPECT(MASK + RED, 24);

  uchar small = 250;
  small += 10 * one;
  EXPECT(small, 4);
  int whole = 7;
  whole *= 0.5f * one;
  EXPECT(whole, 3);
  EXPECT(whole++, 3);
  EXPECT(--whole, 3);
  bool flag = one;
  flag += 4;
  EXPECT(flag, 1);

  int calls = 0;
  EXPECT(!one && bump(&calls), 0);
  EXPECT(one || bump(&calls), 1);
  EXPECT(one ? bump(&calls) : bump(&calls) + 5, 1);
  EXPECT(sizeof(bump(&calls)), 4);
  EXPECT((bump(&calls), calls), 2);
  int cells[3] = {0};
  cells[bump(&calls) - 2] += 4;
  EXPECT(cells[1] * 10 + calls, 43);

  {
    Shadowed Shadowed = 3;
    EXPECT((Shadowed) - one, 2);
  }
  EXPECT((Shadowed) - one, -1);
  const int length = 2 + 1;
  __typeof__(small) sized[length];
  EXPECT(sizeof sized, 3);
  EXPECT(({ int doubled = one * 2; doubled + 1; }), 3);
}
