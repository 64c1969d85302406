import { readdirSync, readFileSync } from 'node:fs';
import { compile, link } from '@sdk/compiler';
import { expect, test } from 'vitest';
import { open } from './support.js';

const EXAMPLES = new URL('../../../kernels/examples/', import.meta.url);
const scalar = (name, size) => ({ kind: 'scalar', scalar: name, size });

/** Every kind of parameter. */
const EVERYTHING = `
  typedef float real;
  typedef global const short4* Shorts;
  typedef sampler_t Sampler;
  enum Colour { RED };
  struct Hidden;
  struct Inner { char tag; float3 at[2]; };
  typedef struct { uchar flag; struct Inner inner; union { int i; double d; } either; real grid[2][3]; } Outer;
  typedef struct __attribute__((packed)) { char a; long b; } Packed;
  typedef struct { int a; struct { short b; float c; }; } Anonymous;
  kernel __attribute__((reqd_work_group_size(4, 2, 1)))
  void everything(global real* a, Shorts b, Outer c, global const struct Inner* d, global struct Hidden* e, enum Colour f,
                  unsigned int g, local uint3* h, constant void* i, read_only image2d_t j, write_only image2d_array_t k,
                  sampler_t l, Sampler m, global half* n, Packed o, signed char p, Anonymous q) {}`;

test("the driver's signatures agree with our compiler's", async () => {
  const { context } = await open();
  const names = readdirSync(EXAMPLES).filter((name) => name.endsWith('.cl'));
  const examples = names.map((name) => readFileSync(new URL(name, EXAMPLES), 'utf8'));
  for (const text of [EVERYTHING, ...examples]) {
    const unit = { text, name: '<source>', includeDirs: [], headers: {}, defines: [], flags: [] };
    const { signatures } = link([compile(unit, { features: context.device.features }, () => undefined)]);
    const program = await context.buildProgram(text);
    expect(program.kernelNames).toEqual(signatures.map(({ name }) => name));
    for (const { name, params, requiredLocalSize } of signatures) {
      expect(program.kernel(name).params).toEqual(params);
      expect(program.kernel(name).requiredLocalSize).toEqual(requiredLocalSize);
    }
  }
});

test('source that only the driver can read builds and runs', async () => {
  const { context, queue } = await open();
  const program = await context.buildProgram(`
    typedef _ExtInt(32) vendor;
    typedef long wide;
    typedef struct { int a, b; } Pair;
    kernel void add(global wide* out, Pair pair) { *out = (vendor)pair.a + (vendor)pair.b; }`);
  const kernel = program.kernel('add');
  expect(kernel.params).toMatchObject([
    { name: 'out', type: 'long*', pointee: scalar('long', 8) },
    { name: 'pair', type: 'Pair', layout: { kind: 'opaque', size: 8 } },
  ]);
  const out = context.createBuffer(BigInt64Array, 1);
  queue.task(kernel, [out, Int32Array.of(40, 2).buffer]);
  expect(await queue.read(out)).toEqual(BigInt64Array.of(42n));
});

test("the driver's view wins where its own macros change a type", async () => {
  const { context, queue } = await open();
  const program = await context.buildProgram(`
    #ifdef __clang__
      typedef double real;
      typedef struct { char vendor; } Renamed;
    #else
      typedef float real;
      typedef struct { int ours; } Renamed;
    #endif
    typedef struct { char tag; real value; } Tagged;
    kernel void get(global real* out, Tagged tagged, global Renamed* renamed) { *out = tagged.value + tagged.tag; }`);
  const kernel = program.kernel('get');
  expect(kernel.params).toMatchObject([
    { type: 'double*' },
    { layout: { size: 16, fields: [{ offset: 0 }, { offset: 8, layout: scalar('double', 8) }] } },
    { pointee: { kind: 'opaque', size: 1 } },
  ]);
  const out = context.createBuffer(Float64Array, 1);
  queue.task(kernel, [out, { tag: 1, value: 0.1 }, null]);
  expect(await queue.read(out)).toEqual(Float64Array.of(1.1));
});

test('linked units may give one name to different types', async () => {
  const { context } = await open();
  const units = [
    await context.compileProgram('typedef short T; kernel void first(global T* out) {}'),
    await context.compileProgram('typedef float T; kernel void second(global T* out) {}'),
  ];
  const program = await context.linkProgram(units);
  expect(['first', 'second'].map((name) => program.kernel(name).params[0].type)).toEqual(['short*', 'float*']);
});
