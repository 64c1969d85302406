// The checked device must say nothing of correct kernels. The conformance suite runs on it too.
import { check, loadJobs } from '@sdk/tools';
import { expect, test } from 'vitest';

const load = (folder) => loadJobs(new URL(`../../kernels/${folder}/jobs.json`, import.meta.url));

/** The first few slices of a job's range, over its whole buffers. */
function shortened(job) {
  const last = job.global.length - 1;
  const extent = Math.min(job.global[last], (job.local?.[last] ?? (last ? 2 : 256)) * 2);
  return { ...job, global: job.global.with(last, extent) };
}

test.each([...(await load('examples')), ...(await load('benchmarks/tuned'))])('$kernel', async (job) => {
  expect((await check(shortened(job))).error).toBeUndefined();
});

const IDIOMS = {
  'all write one value': 'out[0] = 7;',
  'neighbouring bytes': '((global char *)out)[i] = i;',
  'a variable that is read only where it was set':
    'int v; if (i & 1) v = i; out[i] = i & 1 ? v : 0; if (i & 1 && v > 3) out[i]++; if (!(i & 1) || v) out[i]++;',
  'an unset value that is loaded and dropped':
    'if (l < 15) tile[l] = i; SYNC; int v = tile[l]; if (l < 15) out[i] = v;',
  'a vector that is partly set':
    'float4 v; v.xyz = i; float4 w = sin(v) + select(v, (float4)1, (int4)(0, 0, 0, -1)); out[i] = w.x + w.z;',
  'a partly set vector in built-ins that branch and use pointers': `float2 v, c; int2 e; v.x = i;
    float2 w = fmod(v, 2.0f) + frexp(v, &e) + sincos(v + 1e20f, &c); out[i] = w.x + c.x + e.x;`,
  'a vector set by a changing index': 'int4 v; for (int k = 0; k < 4; k++) v[k] = k; out[i] = v.w;',
  'a struct with padding':
    'typedef struct { char tag; int value; } S; S s; s.tag = 1; s.value = i; if (i < 32) ((global S *)out)[i] = s;',
  'a union that is partly set':
    'typedef union { char c; long l; } U; U u; u.c = i; if (i < 32) ((global U *)out)[i] = u;',
  'a result through a pointer': 'float c; float s = sincos((float)i, &c); int e; frexp(s, &e); out[i] = c + e;',
  'a copy of vectors of three': `local int3 v[4]; if (l < 4) v[l] = i; SYNC;
    event_t e = async_work_group_copy((global int3 *)out + get_group_id(0) * 4, v, 4, 0); wait_group_events(1, &e);`,
  'a compare-and-exchange loop':
    'volatile global int *p = out; int old; do old = *p; while (atomic_cmpxchg(p, old, old + 1) != old);',
  'an exchange that sets memory': 'atomic_xchg(tile + l, i); SYNC; out[i] = tile[15 - l];',
  'a barrier that no round reaches': 'for (int k = 0; k < l; k++) if (get_local_size(0) == 3) SYNC; SYNC;',
  'a pointer one past an inner array':
    'int m[2][2] = {{1, 2}, {3, 4}}; for (int *p = m[0]; p != &m[0][2]; p++) out[i] += *p;',
  'a packed struct':
    'typedef struct __attribute__((packed)) { char c; int v; } P; if (i < 8) ((global P *)out)[i].v = i;',
  'private memory across a barrier': 'int own[4]; own[l & 3] = i; SYNC; out[i] = own[l & 3];',
};

test.each(Object.keys(IDIOMS))('%s', async (name) => {
  const source = `#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
    kernel void k(global int *out, local int *tile) { int i = get_global_id(0), l = get_local_id(0); ${IDIOMS[name]} }`;
  const args = [
    { buffer: 'int', length: 64 },
    { local: 'int', length: 16 },
  ];
  // Tracing keeps private memory out of registers, which is another path.
  for (const trace of [undefined, 3])
    expect((await check({ kernel: 'k', source, global: 64, local: 16, args }, { trace })).error).toBeUndefined();
});

test.each(['fmod(v, 2.0f)', '(frexp(v, &e), e)', 'ilogb(v)'])('but %s of an unset value is unset', async (call) => {
  const source = `kernel void k(global int *out) { float v; int e; out[0] = ${call}; }`;
  const { findings } = await check({ kernel: 'k', source, global: 1, args: [{ buffer: 'int', length: 1 }] });
  expect(findings).toMatchObject([{ kind: 'uninitialised', variable: 'v' }]);
});
