import type { KernelSignature } from './signature.js';

/** One translation unit, as plain data. */
export interface SourceUnit {
  /** Without a byte-order mark. */
  readonly text: string;
  /** What diagnostics call it: the file's absolute path, or `<source>`. */
  readonly name: string;
  /** Absolute, in search order: the file's own folder, `includeDirs`, then each `-I` flag. */
  readonly includeDirs: readonly string[];
  /** Headers given as text, by the name that `#include` uses. They are found before files. */
  readonly headers: Readonly<Record<string, string>>;
  /** From `defines` and `-D` flags, in order. A name may carry parameters, as in `MAX(a,b)`. */
  readonly defines: readonly (readonly [name: string, value: string])[];
  /** The remaining OpenCL flags. */
  readonly flags: readonly string[];
}

export interface KernelLimits {
  readonly maxWorkGroupSize: number;
  readonly preferredWorkGroupMultiple: number;
  /** Bytes of `__local` variables, before any `__local` argument. */
  readonly localMemory: number;
}

export interface BackendKernel {
  readonly signature: KernelSignature;
  /** One for each device of the context. */
  readonly limits: readonly KernelLimits[];
}

export interface BackendProgram {
  readonly kernels: readonly BackendKernel[];
  /** The compiler's warnings. */
  readonly log: string;
  /** Bytes that `BackendContext.load` accepts, in this release and every later one. */
  binary(): Promise<Uint8Array>;
  release(): void;
}

/** A compiled unit or a library, not yet linked into a program. */
export interface BackendObject {
  readonly log: string;
  release(): void;
}

/** The optional capability to compile and link in separate steps. */
export interface Linker {
  compile(unit: SourceUnit): Promise<BackendObject>;
  link(objects: readonly BackendObject[], flags: readonly string[]): Promise<BackendProgram>;
}
