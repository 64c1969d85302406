import { packStructs, unpackStructs } from '@sdk/core';
import { each, group, launchForInts } from '../../case.js';
import { check, equal } from '../../checks.js';

/** A type with fields `a`, `b` and `c`; then its size and their offsets, by the specification's rules of alignment. */
const LAYOUTS: Record<string, [definition: string, size: number, ...offsets: number[]]> = {
  padding: ['struct { char a; int b; short c; }', 12, 0, 4, 8],
  long: ['struct { int a; long b; char c; }', 24, 0, 8, 16],
  float3: ['struct { float a; float3 b; float c; }', 48, 0, 16, 32],
  vectors: ['struct { uchar3 a; short2 b; int16 c; }', 128, 0, 4, 64],
  arrays: ['struct { char a[3]; short b[2][3]; float2 c[2]; }', 32, 0, 4, 16],
  nested: ['struct { char a; struct { char x; long y; } b; char c; }', 32, 0, 8, 24],
  union: ['union { char a[5]; int b; short c; }', 8, 0, 0, 0],
  packed: ['struct __attribute__((packed)) { char a; int b; short c; }', 7, 0, 1, 5],
  aligned: ['struct { char a; int b __attribute__((aligned(16))); char c; }', 32, 0, 16, 20],
};

const MEASURES = Object.entries(LAYOUTS).map(
  ([name, [definition]]) => `typedef ${definition} T_${name};
kernel void measure_${name}(global int *out, global T_${name} *p) {
  global char *base = (global char *)p;
  vstore4((int4)(sizeof(*p), (global char *)&p->a - base, (global char *)&p->b - base, (global char *)&p->c - base), 0, out);
}`,
);

const SOURCE = `${MEASURES.join('\n')}
typedef struct { short tags[3]; ulong serial; } Label;
typedef struct { char kind; float3 position; Label label; float mass; } Particle;
kernel void advance(global Particle *particles, char before, Particle change, char after) {
  Particle p = particles[get_global_id(0)];
  change.kind += get_global_id(0);
  p.kind += change.kind + before * after;
  p.position += change.position;
  p.label.tags[2] += change.label.tags[get_global_id(0)];
  p.label.serial += change.label.serial;
  p.mass *= change.mass;
  particles[get_global_id(0)] = p;
}`;

const particle = (kind: number, position: number[], tags: number[], serial: bigint, mass: number) => ({
  kind,
  position,
  label: { tags, serial },
  mass,
});

export const structs = [
  ...group(
    'structs/layout',
    each(LAYOUTS, async (fixture, [, ...expected], name) => {
      const kernel = await fixture.kernel(SOURCE, `measure_${name}`);
      const measured = await launchForInts(fixture, kernel, 4, [fixture.context.createBuffer(128)], { global: [1] });
      equal(measured, expected, 'on the device, size and offsets');
      const parameter = kernel.params[1]!;
      check(parameter.kind === 'pointer' && 'fields' in parameter.pointee, 'The signature should describe the fields');
      const { size, fields } = parameter.pointee;
      equal([size, ...fields.map((field) => field.offset)], expected, 'in the signature, size and offsets');
    }),
  ),
  ...group('structs', {
    async 'by-value-and-in-arrays'({ context, queue, kernel }) {
      const advance = await kernel(SOURCE, 'advance');
      const before = [particle(1, [1, 2, 3], [1, 2, 3], 1n, 2), particle(-9, [4, 5, 6], [4, 5, 6], 2n ** 63n, 3)];
      const buffer = context.createBuffer(packStructs(advance.params[0]!, before));
      queue.launch(advance, [buffer, 2, particle(1, [10, 20, 30], [100, 200, 0], 2n ** 40n, 0.5), 3], { global: [2] });
      equal(unpackStructs(advance.params[0]!, await queue.read(buffer)), [
        particle(8, [11, 22, 33], [1, 2, 103], 2n ** 40n + 1n, 1),
        particle(-1, [14, 25, 36], [4, 5, 206], 2n ** 63n + 2n ** 40n, 1.5),
      ]);
    },
  }),
];
