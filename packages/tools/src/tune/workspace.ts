// Copies of the caller's memory, which candidates run on.
import {
  type Argument,
  type ComputeEvent,
  type DeviceBuffer,
  type DeviceImage,
  type Kernel,
  type Layout,
  type Parameter,
  type Queue,
  SCALAR_ARRAYS,
  type ScalarName,
  type TypedArray,
  unpackStructs,
} from '@sdk/core';
import { pixelSize } from '@sdk/core/backend';
import { valuesOf } from '../compare.js';

type Memory = DeviceBuffer | DeviceImage;

export interface Numbers {
  readonly values: ArrayLike<number | bigint>;
  /** Which numbers are floats: a pattern that repeats, as a struct's fields do. */
  readonly floating: readonly boolean[];
}

const isMemory = (argument: unknown): argument is Memory =>
  typeof argument === 'object' && argument !== null && 'arrayType' in argument;
const isImage = (memory: Memory): memory is DeviceImage => 'format' in memory;

const isWritten = (parameter: Parameter | undefined) =>
  parameter?.kind === 'image'
    ? parameter.access === 'write'
    : parameter?.kind === 'pointer' && parameter.space === 'global' && !parameter.readOnly;

export class Workspace {
  /** The copies have been taken. */
  readonly ready: ComputeEvent;
  /** By the caller's memory: its contents at the start, and what candidates get in its place. */
  readonly #copies = new Map<Memory, { readonly original: Memory; readonly scratch: Memory }>();

  /** The copies are taken at this place in the caller's queue. */
  constructor(queue: Queue, args: readonly unknown[]) {
    const memories = [...new Set(args.filter(isMemory))];
    try {
      for (const memory of memories)
        this.#copies.set(memory, { original: blankLike(memory), scratch: blankLike(memory) });
      const after = queue.outOfOrder ? [queue.marker()] : [];
      const copies = memories.map((memory) => copy(queue, memory, this.#copies.get(memory)!.original, after));
      this.ready = queue.barrier({ after: copies });
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Puts back what the last run may have changed, and gives the arguments for the next. */
  reset(queue: Queue, args: readonly Argument[]): Argument[] {
    for (const { original, scratch } of this.#copies.values()) copy(queue, original, scratch, []);
    return args.map((argument) => (isMemory(argument) ? this.#copies.get(argument)!.scratch : argument));
  }

  /** What the kernel may have written, by parameter name. `args` are from `reset`. */
  async outputs(queue: Queue, { params }: Kernel, args: readonly Argument[]): Promise<Map<string, Numbers>> {
    const outputs = new Map<string, Numbers>();
    for (const [index, memory] of args.entries()) {
      const parameter = params[index]!;
      if (!isMemory(memory) || !isWritten(parameter)) continue;
      const data = await (isImage(memory) ? queue.readImage(memory) : queue.read(memory));
      outputs.set(parameter.name, numbersIn(data, parameter.kind === 'pointer' ? parameter.pointee : undefined));
    }
    return outputs;
  }

  dispose(): void {
    for (const copies of this.#copies.values()) for (const memory of Object.values(copies)) memory.dispose();
  }
}

function blankLike(memory: Memory): Memory {
  const { context } = memory;
  if (!isImage(memory))
    return memory.raw ? context.createBuffer(memory.byteLength) : context.createBuffer(memory.arrayType, memory.length);
  const { type, format, width, height, depth, layers } = memory;
  const buffer = type === 'image1d_buffer' ? context.createBuffer(width * pixelSize(format)) : undefined;
  return context.createImage({
    ...{ format, width, buffer },
    ...(/2d|3d/.test(type) && { height }),
    ...(type === 'image3d' && { depth }),
    ...(type.endsWith('array') && { layers }),
  });
}

function copy(queue: Queue, source: Memory, target: Memory, after: readonly ComputeEvent[]): ComputeEvent {
  return isImage(source)
    ? queue.copyImage(source, target as DeviceImage, { after })
    : queue.copy(source, target as DeviceBuffer, { after });
}

const isFloating = (scalar: ScalarName) => /half|float|double/.test(scalar);

/** Reads memory as the kernel's type has it, so that floats in raw bytes get their tolerance and padding is left out. */
function numbersIn(data: TypedArray, layout: Layout | undefined): Numbers {
  if (!layout?.size || layout.kind === 'opaque')
    return { values: data, floating: [data.constructor.name.startsWith('Float')] };
  const whole = data.byteLength - (data.byteLength % layout.size);
  if ('scalar' in layout && !(layout.kind === 'vector' && layout.length === 3)) {
    const { scalar } = layout;
    const type = SCALAR_ARRAYS[scalar];
    const view = new type(data.buffer as ArrayBuffer, 0, Math.floor(data.byteLength / type.BYTES_PER_ELEMENT));
    return { values: valuesOf({ scalar, data: view }), floating: [isFloating(scalar)] };
  }
  const elements = unpackStructs(layout, new DataView(data.buffer, 0, whole));
  return { values: leaves(elements), floating: elements.length > 0 ? floatsIn(layout, elements[0]) : [] };
}

const leaves = (value: unknown): (number | bigint)[] =>
  typeof value === 'object' ? Object.values(value!).flatMap(leaves) : [value as number];

/** For each of the value's leaves. Any member of a union may be another's float. */
function floatsIn(layout: Layout, value: unknown): boolean[] {
  if (layout.kind === 'array') return (value as unknown[]).flatMap((item) => floatsIn(layout.element, item));
  if (layout.kind !== 'struct') return leaves(value).map(() => hasFloats(layout));
  return Object.entries(value!).flatMap(([name, member]) =>
    floatsIn(layout.fields.find((field) => field.name === name)?.layout ?? { ...layout, kind: 'union' }, member),
  );
}

function hasFloats(layout: Layout): boolean {
  if ('fields' in layout) return layout.fields.some((field) => hasFloats(field.layout));
  return layout.kind === 'array' ? hasFloats(layout.element) : 'scalar' in layout && isFloating(layout.scalar);
}
