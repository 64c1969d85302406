// Expected patterns and conflicts are those of NVIDIA's model: warps of 32, and 32 banks of 4 bytes.
import { analyze } from '@sdk/tools';
import { expect, test } from 'vitest';
import { openDevice, TOOL_DEVICES } from '../devices.js';

const wrap = (body) => `typedef struct { float x, y, z; } Point;
float fetch(global const float *from, int at) { return from[at]; }
kernel void k(global float *out, global const float *in, global const int *at, constant float *table, int n) {
  const int i = get_global_id(0), l = get_local_id(0);
  ${body}
}`;
const analyzeBody = async (body, options) => (await analyze(wrap(body), { local: 64, ...options }))[0];

test.each([
  ['in[n]', 'uniform'],
  ['in[get_group_id(0)]', 'uniform'],
  ['in[i]', 'coalesced'],
  ['in[n - 1 - i]', 'coalesced'],
  ['in[i / 2]', 'coalesced'],
  ['in[i ^ 5]', 'coalesced'],
  ['in[at[0] + i]', 'coalesced'],
  ['in[clamp(i - 2, 0, n - 1)]', 'coalesced'],
  ['vload4(i, in).w', 'coalesced'],
  ['fetch(in, 3 * i)', 'strided', { stride: 12, line: 2 }],
  ['in[2 * i]', 'strided', { stride: 8 }],
  ['in[4 * i] + 0 * n', 'strided', { stride: 16 }],
  ['((global const Point *)in)[i].y', 'strided', { stride: 12 }],
  ['in[i * n]', 'strided', { stride: undefined, dependsOn: ['n'] }],
  ['in[at[i]]', 'scattered'],
  ['in[i * i]', 'scattered'],
  ['in[(i * 2654435761u) >> 12]', 'scattered'],
  ['n < 0 ? in[8 * i] : 0', 'strided', { stride: 32 }],
])('%s is %s', async (expression, pattern, details = {}) => {
  const { accesses, findings } = await analyzeBody(`out[i] = ${expression};`);
  expect(accesses.filter(({ variable }) => variable === 'in')).toMatchObject([
    { pattern, action: 'read', line: 5, ...details },
  ]);
  expect(findings.map(({ kind }) => kind)).toEqual(/strided|scattered/.test(pattern) ? [pattern] : []);
});

test('a given value makes a stride exact, or shows that there is none', async () => {
  const read = async (n) => (await analyzeBody('out[i] = in[i * n];', { values: { n } })).accesses[1];
  expect(await read(100)).toMatchObject({ pattern: 'strided', stride: 400 });
  expect(await read(1)).toMatchObject({ pattern: 'coalesced' });
});

test('every access in the source is listed once, though the passes would merge or copy it', async () => {
  const { accesses } = await analyzeBody('out[i] = in[i];\nfor (int k = 0; k < 4; k++) out[i] += in[i];');
  expect(accesses.map(({ line, action, variable }) => `${line} ${action} ${variable}`)).toEqual([
    '5 write out',
    '5 read in',
    '6 read out',
    '6 write out',
    '6 read in',
  ]);
});

test.each([
  ['float', 'l', 1],
  ['float', '7', 1],
  ['float', '2 * l', 2],
  ['float', '3 * l', 1],
  ['float', '8 * l', 8],
  ['float', '32 * l', 32],
  ['float', '33 * l', 1],
  ['float', '(l / 16) * 32', 2],
  ['uchar', 'l', 1],
  ['float4', 'l', 1],
  ['float2', '2 * l', 2],
  ['float', 'at[i]', undefined],
])('local %s at %s has a conflict of %s', async (type, index, ways) => {
  const { accesses, findings } = await analyzeBody(`local ${type} tile[1000]; tile[${index}] = i;`);
  expect(accesses.find(({ variable }) => variable === 'tile').bankConflict).toBe(ways);
  expect(findings.map(({ kind }) => kind)).toEqual(ways > 1 ? ['bank-conflict'] : []);
});

// The first three steps of Harris's "Optimizing Parallel Reduction in CUDA".
test.each([
  ['int s = 1; s < 64; s *= 2', 'l % (2 * s) == 0', 'l', ['divergence']],
  ['int s = 1; s < 64; s *= 2', '2 * s * l < 64', '2 * s * l', ['bank-conflict']],
  ['int s = 32; s > 0; s /= 2', 'l < s', 'l', []],
])('a reduction by %s where %s', async (loop, condition, index, kinds) => {
  const { findings } = await analyzeBody(`local float t[64];
    for (${loop}) { if (${condition}) t[${index}] += t[${index} + s]; barrier(CLK_LOCAL_MEM_FENCE); }`);
  expect([...new Set(findings.map(({ kind }) => kind))]).toEqual(kinds);
});

test.each([
  ['if (n > 3) out[i] = 1;', []],
  ['if (i < n) out[i] = 1;', [{ cause: 'edge', loop: false }]],
  ['if (i & 1) out[i] = 1;', [{ cause: 'id', loop: false }]],
  ['if (in[i] > 0) out[i] = 1;', [{ cause: 'data', loop: false }]],
  ['for (int k = 0; k < at[i]; k++) out[i]++;', [{ cause: 'data', loop: true }]],
  ['for (int k = 0; k < l; k++) out[i]++;', [{ cause: 'id', loop: true }]],
  ['for (int k = l; k < n; k += 64) out[k]++;', [{ cause: 'edge', loop: true }]],
  ['out[i] = sin(in[i]);', []],
])('the branches of %s', async (body, branches) => {
  expect((await analyzeBody(body)).branches).toMatchObject(branches.map((branch) => ({ ...branch, line: 5 })));
});

test('memory use, with a line and a remedy for each finding', async () => {
  const { localMemory, privateMemory, findings } = await analyzeBody(`local float big[5000];
    float fixed[2] = {1, in[i]}, moving[10];
    for (int k = 0; k < n; k++) moving[k] = fixed[1];
    big[l] = moving[n / 2];
    out[i] = table[i];`);
  expect(localMemory).toMatchObject({ bytes: 20_000, variables: [{ name: 'big' }] });
  expect(privateMemory).toMatchObject({ bytes: 40, variables: [{ name: 'moving' }] });
  expect(findings.map(({ kind, line }) => [kind, line])).toEqual([
    ['private-memory', 7],
    ['local-memory', 8],
    ['constant-memory', 9],
  ]);
  for (const { remedy } of findings) expect(remedy).toMatch(/\w.*\.$/);
});

test('which devices can run each kernel', async () => {
  const devices = await Promise.all(TOOL_DEVICES.map((name) => openDevice(name)));
  const source = `kernel void small(global int *out) { out[0] = 1; }
    kernel void huge(global int *out) { local int all[400000]; all[out[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[0] = all[out[1]]; }`;
  const [small, huge] = await analyze(source, { devices });
  expect(small.support.map(({ error }) => error)).toEqual(devices.map(() => undefined));
  expect(huge.support.map(({ error }) => error !== undefined)).toEqual(
    devices.map(({ limits }) => limits.localMemory < 1_600_000),
  );
  expect(huge.findings).toContainEqual(expect.objectContaining({ kind: 'unsupported', line: 2 }));

  const [double] = await analyze('kernel void k(global double *out) { out[0] /= 3; }', { devices });
  expect(double.support.map(({ error }) => error?.code)).toEqual(
    devices.map(({ features }) => (features.has('fp64') ? undefined : 'UNSUPPORTED')),
  );
});

test.each([
  [{ kernel: 'other' }, "no kernel 'other'"],
  [{ values: { m: 1 } }, "scalar parameter 'm'"],
  [{ values: { n: 0.5 } }, "no value for 'n'"],
  [{ local: [0] }, 'above 0'],
])('%j is refused', async (options, message) => {
  await expect(analyzeBody('', options)).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
    message: expect.stringContaining(message),
  });
});
