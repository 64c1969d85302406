// WebGPU copies only runs of whole words. Any other copy or fill is a kernel, compiled like the user's own.
import type { BackendProgram, LaunchCommand, Placement, SourceUnit, Triple } from '@sdk/core/backend';
import type { Launch } from './launch.js';
import type { GpuBuffer } from './memory.js';

/** A box's place in a buffer. */
export interface Side extends Placement {
  readonly memory: GpuBuffer;
}

/** A place is an offset and two pitches, in elements. A pattern's length is a power of two. */
const SOURCE = `
#define AT(place) (place.x + (uint)get_global_id(0) + (uint)get_global_id(1) * place.y + (uint)get_global_id(2) * place.z)
#define KERNELS(T) \\
  typedef struct { T items[128 / sizeof(T)]; } T##_pattern; \\
  kernel void copy_##T(global T *target, global const T *source, uint4 to, uint4 from) { \\
    target[AT(to)] = source[AT(from)]; \\
  } \\
  kernel void fill_##T(global T *target, uint4 to, T##_pattern pattern) { \\
    target[AT(to)] = pattern.items[get_global_id(0) % (128 / sizeof(T))]; \\
  }
KERNELS(uchar)
KERNELS(uint)`;

const PATTERN_SIZE = 128;

export const packed = (memory: GpuBuffer, [rowPitch, rows]: Triple, offset = 0): Side => ({
  memory,
  offset,
  rowPitch,
  slicePitch: rowPitch * rows,
});

/** Whether the box is one run of bytes. */
export const isRun = ({ rowPitch, slicePitch }: Placement, [width, rows, slices]: Triple) =>
  (rows === 1 || rowPitch === width) && (slices === 1 || slicePitch === width * rows);

export const volumeOf = ([width, rows, slices]: Triple) => width * rows * slices;

/** Copies a box, or fills it with a pattern. */
export type MoveBox = (target: Side, source: Side | Uint8Array, extent: Triple) => Promise<void>;

export function createBoxKernels(
  build: (unit: SourceUnit) => Promise<BackendProgram>,
  prepare: (command: LaunchCommand) => Launch | Promise<Launch>,
): { move: MoveBox; release(): void } {
  let program: BackendProgram | undefined;
  const move: MoveBox = async (target, source, [width, rows, slices]) => {
    program ??= await build({
      text: SOURCE,
      name: '<transfers>',
      includeDirs: [],
      headers: {},
      defines: [],
      flags: [],
    });
    const fills = source instanceof Uint8Array;
    const sides = fills ? [target] : [target, source];
    const places = sides.flatMap(({ offset, rowPitch, slicePitch }) => [
      offset,
      rows > 1 ? rowPitch : 0,
      slices > 1 ? slicePitch : 0,
      0,
    ]);
    const unit = [width, ...places].every((bytes) => bytes % 4 === 0) ? 4 : 1;
    const values = new Uint8Array(4 * places.length + (fills ? PATTERN_SIZE : 0));
    new Uint32Array(values.buffer).set(places.map((bytes) => bytes / unit));
    for (let at = 0; fills && at < PATTERN_SIZE; at += source.length) values.set(source, 4 * places.length + at);
    const name = `${fills ? 'fill' : 'copy'}_${unit === 4 ? 'uint' : 'uchar'}`;
    const command: LaunchCommand = {
      kind: 'launch',
      kernel: program.kernels.find(({ signature }) => signature.name === name)!,
      dimensions: 3,
      global: [width / unit, rows, slices],
      local: undefined,
      offset: [0, 0, 0],
      bindings: [...sides.map(({ memory }) => memory), null, null],
      values,
      valuesAt: 0,
    };
    await (await prepare(command))(command);
  };
  return { move, release: () => program?.release() };
}
