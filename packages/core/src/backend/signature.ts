export type AddressSpace = 'global' | 'constant' | 'local' | 'private';

export type ScalarName =
  'char' | 'uchar' | 'short' | 'ushort' | 'int' | 'uint' | 'long' | 'ulong' | 'half' | 'float' | 'double';

export interface Field {
  readonly name: string;
  readonly offset: number;
  readonly layout: Layout;
}

/** How a type lies in device memory, with typedefs resolved. `size` is its `sizeof`, padding included. */
export type Layout =
  | { readonly kind: 'scalar'; readonly size: number; readonly scalar: ScalarName }
  | { readonly kind: 'vector'; readonly size: number; readonly scalar: ScalarName; readonly length: number }
  | { readonly kind: 'array'; readonly size: number; readonly element: Layout; readonly length: number }
  | { readonly kind: 'struct' | 'union'; readonly size: number; readonly fields: readonly Field[] }
  /** `void`, or a type whose insides the host cannot fill in. A size of 0 is unknown. */
  | { readonly kind: 'opaque'; readonly size: number };

export type ImageType = 'image1d' | 'image1d_buffer' | 'image1d_array' | 'image2d' | 'image2d_array' | 'image3d';

interface NamedParameter {
  readonly name: string;
  /** As OpenCL C spells it, without qualifiers and with typedefs of built-in types resolved: `float*`, `uint4`. */
  readonly type: string;
  readonly space: AddressSpace;
}

export type Parameter = NamedParameter &
  (
    | { readonly kind: 'value'; readonly layout: Layout }
    | { readonly kind: 'pointer'; readonly pointee: Layout; readonly readOnly: boolean }
    | { readonly kind: 'image'; readonly image: ImageType; readonly access: 'read' | 'write' }
    | { readonly kind: 'sampler' }
  );

/** Plain data, so that it can cross threads and be stored beside a binary. */
export interface KernelSignature {
  readonly name: string;
  readonly params: readonly Parameter[];
  /** From `reqd_work_group_size`. */
  readonly requiredLocalSize?: readonly [number, number, number];
}

/** Where a launch's by-value arguments lie in its block of bytes. */
export interface ValueBlock {
  /** One for each parameter. Only those of `value` parameters mean anything. */
  readonly offsets: readonly number[];
  /** A multiple of 8. */
  readonly size: number;
}

/** Packs by-value parameters in order, each at a multiple of 8 bytes. */
export function layOutValues(params: readonly Parameter[]): ValueBlock {
  let size = 0;
  const offsets = params.map((parameter) => {
    const offset = size;
    if (parameter.kind === 'value') size += Math.ceil(parameter.layout.size / 8) * 8;
    return offset;
  });
  return { offsets, size };
}
