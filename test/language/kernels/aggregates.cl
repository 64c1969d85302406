#include "expect.h"

typedef struct { char tag; int values[3]; float2 point; } Item;
typedef struct { Item items[2]; union { int whole; uchar bytes[4]; }; } Box;
typedef struct __attribute__((packed)) { char first; long wide; short last; } Packed;
typedef struct { int cells[300]; } Large;
#pragma pack(push, 2)
typedef struct { char first; int second; } Squeezed;
#pragma pack(pop)
typedef enum __attribute__((packed)) { NARROW = 300 } Narrow;
struct node { int value; struct node *next; };

constant int primes[] = {2, 3, 5, [6] = 17, 19};
constant Item fixed = {.values = {[1] = 4 * 2}, {0.5f, 1 / 4.0f}, .tag = 'x'};
constant char greeting[] = "h\xc3" "i";
constant int *constant inside = &primes[2];
constant char *constant words[] = {"zero", "one"};

Item changed(Item item) {
  item.values[1] += 10;
  return item;
}

Large counted(int from) {
  Large large;
  for (int i = 0; i < 300; i++) large.cells[i] = from + i;
  return large;
}

int corner(int grid[][3], int (*row)[3]) { return grid[1][2] * 10 + (*row)[0]; }

kernel void test(global long *out, int one) {
  EXPECT(sizeof primes / sizeof *primes * 100 + primes[6 + one] + primes[3 * one], 819);
  EXPECT(fixed.tag + fixed.values[one] + fixed.point.y * 4, 129);
  EXPECT(sizeof greeting * 1000 + greeting[one], 3939);
  EXPECT(inside[-one], 3);
  EXPECT(words[one][2], 'e');

  Box box = {1, 2, 3, 4, (float2)(5, 6), {7, {8}}, .bytes = {1, one}};
  EXPECT(box.items[0].values[2] * 10 + box.items[0].point.y, 46);
  EXPECT(box.items[one].values[0] * 10 + box.items[one].values[1], 80);
  EXPECT(box.whole, 257);
  Item item = changed(box.items[0]);
  EXPECT(item.values[1] * 100 + box.items[0].values[1], 1303);
  EXPECT(changed(changed(item)).values[one], 33);
  EXPECT((one ? item : box.items[1]).tag, 1);
  Box other = box;
  other.items[0] = other.items[one] = item;
  EXPECT(other.items[0].values[1] + other.whole + box.items[1].tag, 277);
  item = (Item){.tag = item.values[0], .values[0] = item.tag};
  EXPECT(item.tag * 100 + item.values[0] * 10 + item.values[1], 210);
  EXPECT(((int[]){4, 5, 6})[one], 5);

  Large large = counted(one), copy = large, empty = {{0}};
  large.cells[299] = 0;
  EXPECT(copy.cells[298 + one] + empty.cells[200 * one], 300);
  for (int round = 0; round < 2; round++) {
    int fresh[4] = {one};
    EXPECT(fresh[3 * one]++, 0);
  }

  Packed packed[2] = {{1, 2, 3}, {4, 0x1122334455667788, 6}};
  packed[one].wide += one;
  EXPECT(sizeof packed, 22);
  EXPECT(sizeof(Squeezed) * 1000 + sizeof(Narrow) * 100 + sizeof(struct node), 6216);
  EXPECT(((uchar *)packed)[11 + one], 0x89);

  int grid[2][3] = {1, 2, 3, 4, 5, 6};
  EXPECT(corner(grid, grid + one), 64);
  int *low = &grid[0][1], *high = &grid[one][2], *none = 0;
  EXPECT((high - low) * 10 + (low - high), 36);
  EXPECT((low < high) + (low == high) + !none + (low != 0), 3);
  EXPECT(*(int *)((size_t)low + sizeof(int) * one), 3);
  EXPECT(one[low], 3);
  EXPECT((size_t)&((Item *)0)->point, 16);
  int *either[] = {low, &one}, **chosen = either + one;
  EXPECT(**chosen + *chosen[-1]++, 3);
  EXPECT(*either[0], 3);

  struct node last = {3, 0}, middle = {2, &last}, first = {1, &middle};
  int sum = 0;
  for (struct node *node = &first; node; node = node->next) sum = sum * 10 + node->value;
  EXPECT(sum, 123);
  char text[6] = "ab";
  EXPECT(text[one] + text[5 * one], 'b');
}
