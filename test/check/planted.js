// Kernels with one fault each. `PICK(wrong, right)` gives the fault when FAULTY is 1, and a correct twin when it is 0.
// Lines that end in `//!` are those that the finding must name. All run as 64 work-items in work-groups of 16.

const PRELUDE = `#if FAULTY
#define PICK(wrong, right) wrong
#else
#define PICK(wrong, right) right
#endif
#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
typedef struct { int parts[4]; int total; } Record;
constant int PRIMES[4] = {2, 3, 5, 7};
int pick(const int *values, int index) { return values[index]; }
void meet(void) { SYNC; }`;

const BY_KIND = {
  'out-of-bounds': {
    'write past the end': ['out', 'out[i + PICK(1, 0)] = i; //!'],
    'write before the start': ['out', 'out[i - PICK(1, 0)] = i; //!'],
    'read past the end': ['in', 'out[i] = in[i + PICK(1, 0)]; //!'],
    'loop that runs one too far': ['in', 'for (int k = 0; k PICK(<=, <) n; k++)\nout[i] += in[k]; //!'],
    'index from data': ['out', 'atomic_inc(out + in[i] * PICK(2, 1)); //!'],
    'constant buffer': ['table', 'out[i] = table[i % PICK(9, 8)]; //!'],
    'constant array': ['PRIMES', 'out[i] = PRIMES[in[i] & PICK(7, 3)]; //!'],
    'local argument': ['tile', 'tile[l + PICK(1, 0)] = i; //!\nSYNC; out[i] = tile[1];'],
    'local array': ['own', 'local int own[16];\nown[l * PICK(2, 1)] = i; //!\nSYNC; out[i] = own[0];'],
    'private array': ['own', 'int own[4] = {i, 1, 2, 3};\nout[i] = own[in[i] % PICK(5, 4)]; //!'],
    'private array in a callee': ['own', 'int own[4] = {i, 1, 2, 3};\nout[i] = pick(own, in[i] % PICK(5, 4));', [9]],
    'array inside a struct': [undefined, 'Record r = {{i, 1, 2, 3}, 4};\nout[i] = r.parts[in[i] % PICK(5, 4)]; //!'],
    'row of a matrix': [undefined, 'local int m[5][4]; m[l / 4][l % 4] = i; SYNC;\nout[i] = m[0][l % PICK(5, 4)]; //!'],
    'end of a vector': ['in', 'out[i] = vload4(0, in + min(i, PICK(61, 60))).w; //!'],
    'null pointer': [undefined, 'global int *p = in[i] == PICK(7, -1) ? 0 : out;\np[i] = i; //!'],
    'asynchronous copy': [
      'tile',
      'event_t e = async_work_group_copy(tile, in, PICK(17, 16), 0); //!\nwait_group_events(1, &e); out[i] = tile[l];',
    ],
  },
  misaligned: {
    'int at an odd byte': ['in', 'out[i] = *(global const int *)((global const char *)in + PICK(1, 4)); //!'],
    'vector off its size': [
      'in',
      'int4 v = *(global const int4 *)(in + PICK(1, 4)); //!\nout[i] = v.x + v.y + v.z + v.w;',
    ],
    'local short': ['tile', 'if (l == 0) *(local short *)((local char *)tile + PICK(1, 2)) = i; //!'],
    atomic: ['out', 'atomic_inc((global int *)((global char *)out + PICK(2, 4))); //!'],
  },
  race: {
    'missing barrier': ['tile', 'tile[l] = i; //!\nPICK(, SYNC);\nout[i] = tile[15 - l]; //!'],
    'missing barrier before a branch': [
      'tile',
      'tile[l] = i; //!\nPICK(, SYNC);\nif (tile[15 - l] > 3) out[i] = 1; //!',
    ],
    'missing barrier before reuse': [
      'tile',
      'tile[l] = i; SYNC;\nint v = tile[15 - l]; //!\nPICK(, SYNC);\ntile[l] = v; //!\nSYNC; out[i] = tile[0];',
    ],
    'reduction with no barrier in its loop': [
      'tile',
      'tile[l] = i; SYNC;\nfor (int s = 8; s > 0; s /= 2) {\nif (l < s) tile[l] += tile[l + s]; //!\nPICK(, SYNC); }\nSYNC; out[i] = tile[0];',
    ],
    'scan in place': [
      'tile',
      'tile[l] = i; SYNC;\nint v = l ? tile[l - 1] : 0; //!\nPICK(, SYNC);\ntile[l] += v; //!\nSYNC; out[i] = tile[l];',
    ],
    'two writers of local memory': ['tile', 'tile[PICK(l / 2, l)] = i; //!\nSYNC; out[i] = tile[0];'],
    'global fence for local memory': [
      'tile',
      'tile[l] = i; //!\nbarrier(PICK(CLK_GLOBAL_MEM_FENCE, CLK_LOCAL_MEM_FENCE));\nout[i] = tile[15 - l]; //!',
    ],
    'local fence for global memory': [
      'out',
      'int v = out[i ^ 1]; //!\nbarrier(PICK(CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE));\nout[i] = v + 1; //!',
    ],
    'mem_fence in place of a barrier': [
      'tile',
      'tile[l] = i; //!\nPICK(mem_fence(CLK_LOCAL_MEM_FENCE), SYNC);\nout[i] = tile[l ^ 1]; //!',
    ],
    'sum without an atomic': ['out', 'PICK(out[0] += in[i], atomic_add(out, in[i])); //!'],
    'local histogram without an atomic': [
      'tile',
      'tile[l] = 0; SYNC;\nPICK(tile[in[i] & 3]++, atomic_inc(tile + (in[i] & 3))); //!\nSYNC; out[i] = tile[l];',
    ],
    'stencil in place': ['out', 'out[i] = PICK(out, in)[min(i + 1, 63)] + 1; //!'],
    'work-groups that write one place': ['out', 'if (l == 0) out[PICK(0, i)] = i + 1; //!'],
    'barrier between work-groups': [
      'out',
      'out[i] = i + 1; //!\nSYNC;\nint v = out[PICK((i + 16) % 64, i ^ 1)]; //!\nSYNC; if (v == -5) out[i] = 0;',
    ],
    'plain reset of an atomic counter': [
      'count',
      'local int count;\nif (l == 0) count = 0; //!\nPICK(, SYNC);\natomic_inc(&count); //!\nSYNC; out[i] = count;',
    ],
    'plain read of an atomic counter': [
      'tile',
      'tile[l] = 0; SYNC;\natomic_inc(tile); //!\nPICK(, SYNC);\nout[i] = tile[0]; //!',
    ],
    'one byte of a word': [
      'out',
      'if (i == 3) ((global char *)out)[PICK(5, 3)] = 9; //!\nif (i == 40) out[1] = 1; //!',
    ],
    'overlapping vectors': ['out', 'if (i < 16) vstore4((int4)(i), 0, out + i * PICK(3, 4)); //!'],
    'read before a copy is awaited': [
      'tile',
      'event_t e = async_work_group_copy(tile, in, 16, 0); //!\nPICK(, wait_group_events(1, &e));\nout[i] = tile[l]; //!\nPICK(wait_group_events(1, &e), );',
    ],
  },
  uninitialised: {
    'local argument': ['tile', 'if (l < PICK(8, 16)) tile[l] = i;\nSYNC;\nout[i] = tile[l]; //!'],
    'local histogram that is not cleared': [
      'bins',
      'local int bins[16]; PICK(, bins[l] = 0); SYNC;\natomic_inc(bins + l); //!\nSYNC;\nout[i] = bins[l]; //!',
    ],
    'left by the work-group before': ['tile', 'if (PICK(i, l) < 16) tile[l] = i;\nSYNC;\nout[i] = tile[l]; //!'],
    'private array': [
      'own',
      'int own[4]; for (int k = 0; k < PICK(3, 4); k++) own[k] = i;\nout[i] = own[in[i] & 3]; //!',
    ],
    accumulator: ['sum', 'int sum PICK(, = 0); //!\nfor (int k = 0; k < n; k++) sum += in[k];\nout[i] = sum; //!'],
    'set on one path': ['v', 'int v; //!\nif (in[i] != PICK(5, -1)) v = in[i];\nout[i] = v; //!'],
    'decides a branch': ['tile', 'PICK(, tile[l] = i); SYNC;\nif (tile[l] > 3) out[i] = 1; //!'],
    'keeps a loop going': [
      'tile',
      'PICK(, tile[l] = 1); SYNC;\nfor (int k = 0; k < 2; k += tile[l] & 1) out[i]++; //!',
    ],
    'makes an address': ['tile', 'PICK(, tile[l] = i); SYNC;\nout[i] = in[tile[l] & 63]; //!'],
    'field of a struct': [
      'r',
      'Record r; r.parts[0] = i; PICK(, r.total = 1); Record copy = r; //!\nout[i] = copy.total; //!',
    ],
    'component of a vector': ['v', 'int2 v; //!\nv.x = i; PICK(, v.y = 1);\nout[i] = v.x + v.y; //!'],
    'through a built-in': ['x', 'float x PICK(, = i); //!\nout[i] = sin(x); //!'],
    'left by the round before': [
      'own',
      'for (int k = 0; k < 2; k++) { int own[2];\nif (k < PICK(1, 2)) own[in[i] & 1] = i;\nout[i] += own[i & 1]; } //!',
    ],
  },
  divergence: {
    'barrier in a branch': [undefined, 'if (PICK(l < 8, n > 8))\nSYNC; //!\nout[i] = i;'],
    'early return': [undefined, 'if (i >= PICK(60, 48)) return;\nSYNC; //!\nout[i] = i;'],
    'a barrier in each arm': [
      undefined,
      'if (PICK(l, n) & 1) { out[i] = 1;\nSYNC; //!\nout[i]++; } else {\nSYNC; } //!',
    ],
    'uneven loop': [undefined, 'for (int k = l; k < PICK(24, 32); k += 16)\nSYNC; //!'],
    'one barrier in different rounds': [undefined, 'for (int k = 0; k < n; k++) if (k == PICK(l, 1))\nSYNC; //!'],
    'one function from two calls': [
      undefined,
      'if (PICK(l, n) & 1) { meet(); out[i] = 1; } else { out[i] = 2; meet(); }',
      [10],
    ],
    'copies with different arguments': [
      undefined,
      'event_t e = async_work_group_copy(tile, in + PICK(l, 1), 16, 0); //!\nwait_group_events(1, &e);',
    ],
  },
  'read-only': {
    'write to a const buffer': ['in', '(PICK((global int *)in, out))[i] = 1; //!'],
    'atomic on a const buffer': ['in', 'atomic_inc(PICK((global int *)in, out)); //!'],
    'write to a constant buffer': ['table', 'if (i == 0) *PICK((global int *)(size_t)table, out) = 1; //!'],
  },
  'unawaited-copy': {
    'copy that nothing waits for': [
      undefined,
      'tile[l] = i; SYNC;\nevent_t e = async_work_group_copy(out + i - l, tile, 16, 0); //!\nPICK(, wait_group_events(1, &e));',
    ],
  },
};

const counting = (length) => ({ buffer: 'int', length, fill: Int32Array.from({ length }, (_, index) => index) });

export const PLANTED = Object.entries(BY_KIND).flatMap(([kind, cases]) =>
  Object.entries(cases).map(([name, [variable, body, linesInPrelude]]) => {
    const source = `${PRELUDE}
kernel void planted(global int *out, global const int *in, constant int *table, local int *tile, int n) {
const int i = get_global_id(0), l = get_local_id(0);
${body}
}`;
    const lines =
      linesInPrelude ?? source.split('\n').flatMap((text, index) => (text.endsWith('//!') ? [index + 1] : []));
    const job = (faulty) => ({
      kernel: 'planted',
      source,
      build: { defines: { FAULTY: faulty } },
      global: 64,
      local: 16,
      args: [{ buffer: 'int', length: 64 }, counting(64), counting(8), { local: 'int', length: 16 }, 64],
    });
    return { name: `${kind}: ${name}`, kind, variable, lines, faulty: job(true), correct: job(false) };
  }),
);
