// What an analysis says.
import type { AddressSpace, ComputeError, Device } from '@sdk/core';

export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly sourceLine: string;
}

/** From best to worst. */
export const PATTERNS = ['uniform', 'coalesced', 'strided', 'scattered'] as const;

/** How the addresses of neighbouring work-items lie. */
export interface AccessPattern {
  readonly pattern: (typeof PATTERNS)[number];
  /** Of a strided access, in bytes. Absent if `dependsOn` names parameters whose values were not given. */
  readonly stride?: number | undefined;
  readonly dependsOn?: readonly string[];
  /** For local memory: how many turns its banks take, where 1 is no conflict. Absent if that depends on data. */
  readonly bankConflict?: number | undefined;
}

export interface AccessAnalysis extends Place, AccessPattern {
  readonly variable: string;
  readonly space: AddressSpace;
  readonly image: boolean;
  readonly action: 'read' | 'write' | 'atomic';
  readonly bytes: number;
}

/** From least to most harmful. At an `edge`, only the work-items beside a bound part ways. */
export const CAUSES = ['edge', 'id', 'data'] as const;

/** A branch that work-items which run together may take differently. */
export interface BranchAnalysis extends Place {
  readonly cause: (typeof CAUSES)[number];
  /** It leaves a loop. */
  readonly loop: boolean;
}

export interface MemoryUse {
  /** Without `__local` arguments, whose sizes come with the launch. */
  readonly bytes: number;
  readonly variables: readonly (Place & { readonly name: string; readonly bytes: number | undefined })[];
}

export interface Advice extends Place {
  readonly kind:
    | 'strided'
    | 'scattered'
    | 'bank-conflict'
    | 'constant-memory'
    | 'divergence'
    | 'private-memory'
    | 'local-memory'
    | 'unsupported';
  readonly message: string;
  readonly remedy: string;
}

/** What follows from the source alone. Its place is the kernel's. */
export interface SourceAnalysis extends Place {
  readonly kernel: string;
  /** The work-group size that was assumed. */
  readonly local: readonly number[];
  readonly accesses: readonly AccessAnalysis[];
  readonly branches: readonly BranchAnalysis[];
  readonly localMemory: MemoryUse;
  /** For each work-item: the arrays and structs that cannot become registers. */
  readonly privateMemory: MemoryUse;
}

export interface Support {
  readonly device: Device;
  /** Why it cannot run the kernel. */
  readonly error: ComputeError | undefined;
}

export interface KernelAnalysis extends SourceAnalysis {
  readonly support: readonly Support[];
  readonly findings: readonly Advice[];
}
