// What emitted code and the runtime agree on: byte offsets within the blocks that they share.

export const PAGE = 65536;
/** One page short of 4 GiB, so that every address and size fits 32 bits. */
export const MOST_PAGES = 65535;

/** Every object lies this far from both ends of the memory, so idle lanes may load from beside it. */
export const MARGIN = 32768;
/** A thread's local memory lies this far inside its block, so idle lanes may write back what they find beside it. */
export const LOCAL_MARGIN = 256;

/** Two tables within the first margin: the register of lane masks for each 4 bits of a mask, and for each 2. */
export const LANE_MASKS = { narrow: MARGIN - 512, wide: MARGIN - 256 } as const;

export const alignUp = (size: number, alignment: number) => Math.ceil(size / alignment) * alignment;

/** One launch, as the runtime writes it. The bindings follow, and then the by-value arguments. */
export const LAUNCH = {
  /** Three `i64` each. */
  globalSize: 0,
  offset: 24,
  groupCount: 48,
  /** Three `i32`. The fields from here on are 32 bits wide. */
  localSize: 72,
  dimensions: 84,
  /** Where the gangs' frames start in a thread's block. */
  frames: 88,
  constants: 92,
  print: 96,
  /** Where the checked device writes what it found. */
  report: 100,
  bindings: 104,
} as const;

/** One kernel parameter of a launch, in 32-bit fields. */
export const BINDING = {
  /** An address, or for a `__local` argument an offset in the thread's block. */
  base: 0,
  size: 4,
  /** 0 for a null pointer. A buffer passed twice has the root of its first parameter. */
  root: 8,
  extent0: 12,
  extent1: 16,
  extent2: 20,
  bytes: 24,
} as const;

export const valuesOffset = (parameters: number) => LAUNCH.bindings + parameters * BINDING.bytes;

/** Parameter `index` has this root. The kernel's other objects are numbered after its parameters. */
export const rootOfParameter = (index: number) => index + 1;

/** The start of a thread's block, where a kernel describes its fault before it traps. */
export const FAULT = {
  /** An index into the kernel's sites, counted from 1. */
  site: 0,
  root: 4,
  /** An `i64`. */
  offset: 8,
  /** Three `i64`. */
  globalId: 16,
  /** Bytes that nothing reads, with room for the widest store. */
  spare: 64,
  bytes: 64 + LOCAL_MARGIN,
} as const;

/** The one export of a kernel's module. It runs `count` work-groups, from the one with the flat index `first`. */
export type RunGroups = (launch: number, thread: number, first: number, count: number) => void;
