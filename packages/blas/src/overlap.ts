import type { DeviceBuffer } from '@sdk/core';

/** The elements that an argument covers: `lines` runs of `width`, each `pitch` after the last. */
export interface Region {
  readonly buffer: DeviceBuffer;
  /** From the start of the whole allocation, so that sub-buffers compare. */
  readonly start: number;
  readonly lines: number;
  readonly width: number;
  readonly pitch: number;
}

/**
 * Whether two regions are sure to share an element. Blocks, rows and columns of one matrix are told apart exactly. Of
 * regions with unlike pitches, only the starts are compared.
 */
export function collide(a: Region, b: Region): boolean {
  if (!a.buffer.overlaps(b.buffer) || a.lines * a.width * b.lines * b.width === 0) return false;
  const distance = b.start - a.start;
  const pitch = Math.max(a.lines > 1 ? a.pitch : b.pitch, 1);
  if (b.lines > 1 && b.pitch !== pitch) return distance === 0;
  // They meet if distance = down * pitch + across, with -b.lines < down < a.lines and -b.width < across < a.width.
  const least = Math.max(1 - b.lines, Math.ceil((distance - a.width + 1) / pitch));
  return least <= Math.min(a.lines - 1, Math.floor((distance + b.width - 1) / pitch));
}
