import { ComputeError } from '../errors.js';
import type { BackendImage, SamplerDescription } from './images.js';
import type { BackendKernel } from './program.js';

export type Triple = readonly [number, number, number];

export interface BackendBuffer {
  /** Called once, after its last command has ended and its sub-buffers have been released. */
  release(): void;
}

/**
 * By parameter kind: a buffer or `null`, a `__local` size in bytes, an image, a sampler. A value has `null`, or its
 * bytes if the signature does not know its size.
 */
export type Binding = BackendBuffer | BackendImage | SamplerDescription | Uint8Array | number | null;

export interface LaunchCommand {
  readonly kind: 'launch';
  readonly kernel: BackendKernel;
  readonly dimensions: number;
  /** Unused dimensions are 1, and none is 0. */
  readonly global: Triple;
  /** Divides `global`. Absent: the backend chooses. */
  readonly local: Triple | undefined;
  readonly offset: Triple;
  /** One for each parameter. */
  readonly bindings: readonly Binding[];
  /** Holds the block of `layOutValues` from `valuesAt`, a multiple of 8. Many launches share one array. */
  readonly values: Uint8Array;
  readonly valuesAt: number;
}

/** Where a box of bytes starts in linear memory, and how far apart its rows and slices are. */
export interface Placement {
  readonly offset: number;
  readonly rowPitch: number;
  readonly slicePitch: number;
}

/** `extent` is bytes in a row, rows and slices, so a linear transfer is `[bytes, 1, 1]`. None is 0. */
export interface TransferCommand {
  readonly kind: 'read' | 'write';
  readonly buffer: BackendBuffer;
  readonly inBuffer: Placement;
  readonly host: Uint8Array;
  readonly inHost: Placement;
  readonly extent: Triple;
}

/** What a transfer fails with if its `host` is too short by the time that it runs. */
export const shrunkArray = () =>
  new ComputeError(
    'INVALID_ARGUMENT',
    "An array was transferred or shrunk while a command used it. Await the command's event first.",
  );

/** The two boxes never overlap. */
export interface CopyCommand {
  readonly kind: 'copy';
  readonly source: BackendBuffer;
  readonly inSource: Placement;
  readonly target: BackendBuffer;
  readonly inTarget: Placement;
  readonly extent: Triple;
}

/** The pattern's length is a power of two up to 128 that divides `offset` and `size`. */
export interface FillCommand {
  readonly kind: 'fill';
  readonly buffer: BackendBuffer;
  readonly pattern: Uint8Array;
  readonly offset: number;
  readonly size: number;
}

/** Image origins and extents count pixels. Pixels are tightly packed on the host and in buffers. */
export type ImageCommand = { readonly image: BackendImage; readonly origin: Triple; readonly extent: Triple } & (
  | { readonly kind: 'readImage' | 'writeImage'; readonly host: Uint8Array }
  | { readonly kind: 'imageToBuffer' | 'bufferToImage'; readonly buffer: BackendBuffer; readonly offset: number }
  | { readonly kind: 'copyImage'; readonly target: BackendImage; readonly targetOrigin: Triple }
  /** `pixel` is one pixel in the image's own format. */
  | { readonly kind: 'fillImage'; readonly pixel: Uint8Array }
);

/** Core keeps a command, and all that it names, alive and unchanged until it ends. */
export type Command = LaunchCommand | TransferCommand | CopyCommand | FillCommand | ImageCommand;
