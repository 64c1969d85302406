import { sequence, sum } from '../../reference/sequences.js';
import { snippets } from './snippets.js';

const collatzSteps = (n: number): number => (n === 1 ? 0 : 1 + collatzSteps(n % 2 ? 3 * n + 1 : n / 2));
const leastFactor = (n: number) => sequence(n, (k) => k + 2).find((k) => n % k === 0)!;

export const controlFlow = snippets(
  'divergence',
  `int counted(int *calls, int value) { ++*calls; return value; }
int least_factor(int n) { for (int k = 2; k * k <= n; k++) if (n % k == 0) return k; return n; }`,
  {
    branches: [
      'if (i % 3 == 0) { if (i & 1) i = -i; } else if (i < 40) i *= 2; else i = 7; return i;',
      (i) => (i % 3 ? (i < 40 ? 2 * i : 7) : i & 1 ? -i : i),
    ],
    'short-circuits': [
      'int calls = 0, r = (counted(&calls, i & 1) && counted(&calls, i & 2)) || counted(&calls, i & 4); return calls * 10 + r;',
      (i) => [20, 30, 20, 21, 21, 31, 21, 21][i & 7]!,
    ],
    'one-arm-of-a-choice': ['int a = 0, b = 0; i & 1 ? a++ : b--; return a * 10 + b;', (i) => (i & 1 ? 10 : -1)],
    'trip-counts': [
      'int steps = 0; for (int n = i + 1; n != 1; n = n & 1 ? 3 * n + 1 : n / 2) steps++; return steps;',
      (i) => collatzSteps(i + 1),
    ],
    'counter-after-the-loop': ['int k = 0; while (k * k < i) k++; return k;', (i) => Math.ceil(Math.sqrt(i))],
    'same-value-under-a-condition': [
      'int x = 1; for (int k = 0; k < 4; k++) if (i >> k & 1) x = k + 2; return x;',
      (i) => 33 - Math.clz32(i & 15),
    ],
    'break-and-continue': [
      'int total = 0; for (int k = 0; ; k++) { if (k > i) break; if (k % 3 == i % 3) continue; total += k; } return total;',
      (i) => sum(sequence(i + 1, (k) => (k % 3 === i % 3 ? 0 : k))),
    ],
    'continue-in-do-while': [
      'int k = 0, odd = 0; do { if (k % 2 == 0) continue; odd++; } while (++k < i); return odd;',
      (i) => i >> 1,
    ],
    'nested-loops': [
      'int n = 0; for (int a = 0; a < i % 7; a++) for (int b = 0; b < 9; b++) { if (b > a) break; n++; } return n;',
      (i) => ((i % 7) * ((i % 7) + 1)) / 2,
    ],
    'return-from-a-loop': [
      'return least_factor(i + 2) * 100 + least_factor(i + 3);',
      (i) => leastFactor(i + 2) * 100 + leastFactor(i + 3),
    ],
    'switch-falls-through': [
      'int x = 0; switch (i % 6) { case 0: x += 1; case 1: x += 10; break; default: x += 100; case 4: x += 1000; break; case 5: return -1; } return x;',
      (i) => [11, 10, 1100, 1100, 1000, -1][i % 6]!,
    ],
    'switch-in-a-loop': [
      'int x = 0; for (int k = 0; k < i % 9; k++) { switch (k & 3) { case 1: continue; case 2: break; default: x += 10; } x++; } return x;',
      (i) => sum(sequence(i % 9, (k) => [11, 0, 1, 11][k & 3]!)),
    ],
    'switch-into-a-loop': [
      'int n = 0, rounds = i / 3 + 1; switch (i % 3) { do { n++; case 2: n++; case 1: n++; case 0:; } while (--rounds); } return n;',
      (i) => i,
    ],
    'goto-out-of-loops': [
      'int a, b; for (a = 0; a < 10; a++) for (b = 0; b < 10; b++) if (a * 10 + b == i) goto found; a = -1; found: return a * 100 + b;',
      (i) => Math.floor(i / 10) * 100 + (i % 10),
    ],
    'goto-backwards': [
      'int bits = 0; again: if (i) { bits++; i >>= 1; goto again; } return bits;',
      (i) => 32 - Math.clz32(i),
    ],
    'goto-into-a-loop': [
      'int x = 0, n = i / 2; if (i & 1) goto middle; while (n-- > 0) { x += 100; middle: x++; } return x;',
      (i) => (i >> 1) * 101 + (i & 1),
    ],
  },
);
