// A buffer is a small object to the garbage collector, which would let a device fill up with forgotten ones.

/** Bytes of growth between collections. */
const STEP = 2 ** 29;
/** Engines start a collection when this much has gone to array buffers. Pages that are never touched cost nothing. */
const BALLAST = 2 ** 27;

let growth = 0;

/** Counts bytes that a collection might free and that the collector cannot see. Freed bytes count as negative. */
export function countHiddenMemory(bytes: number): void {
  growth = Math.max(growth + bytes, 0);
  if (growth < STEP) return;
  growth = 0;
  new ArrayBuffer(BALLAST);
}
