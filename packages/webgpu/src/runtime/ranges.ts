// Cuts a launch's range into work-groups, and lays those out as a dispatch.
import { ComputeError, type LaunchCommand, type Triple } from '@sdk/core/backend';
import type { LaunchShape } from '../variant.js';

export interface Range extends Pick<LaunchShape, 'dimensions' | 'local' | 'ragged' | 'offset' | 'wide' | 'folded'> {
  readonly counts: Triple;
  readonly grid: Triple;
}

/** Work-items in a group that the backend chooses. A small range gets small groups, to reach more of the device. */
const GROUP = { large: 256, small: 64, smallUpTo: 2 ** 16 };
/** A row of a range of several dimensions: what a GPU loads together. */
const ROW = 32;

const product = (extents: readonly number[]) => extents.reduce((a, b) => a * b);
const triple = (extents: readonly number[]) => extents as unknown as Triple;

export function planRange(command: LaunchCommand, usesGroups: boolean, limits: GPUSupportedLimits): Range {
  const { global, offset, dimensions } = command;
  const wide = global.some((size, axis) => size + offset[axis]! > 2 ** 31 - 2 ** 12);
  const local = command.local ?? chooseLocal(global, usesGroups || wide, limits);
  const counts = triple(global.map((size, axis) => Math.ceil(size / local[axis]!)));
  const most = Math.min(limits.maxComputeWorkgroupsPerDimension, 65535);
  const folded = counts.some((count) => count > most);
  const groups = product(counts);
  if (folded && groups > 2 ** 31) {
    const message = `A launch of ${groups} work-groups is over this device's limit of 2^31. Use larger groups, or split it.`;
    throw new ComputeError('UNSUPPORTED', message);
  }
  const rows = Math.ceil(groups / most);
  const grid = folded ? triple([Math.ceil(groups / rows), rows, 1]) : counts;
  const ragged = global.some((size, axis) => size % local[axis]! !== 0);
  return { dimensions, local, ragged, offset: offset.some(Boolean), wide, folded, counts, grid };
}

/** Unless groups must `divide` the range, their sides are powers of two, so that few shapes are ever compiled. */
function chooseLocal(global: Triple, divide: boolean, limits: GPUSupportedLimits): Triple {
  const sides = [limits.maxComputeWorkgroupSizeX, limits.maxComputeWorkgroupSizeY, limits.maxComputeWorkgroupSizeZ];
  const size = Math.min(
    product(global) > GROUP.smallUpTo ? GROUP.large : GROUP.small,
    limits.maxComputeInvocationsPerWorkgroup,
  );
  const local = [1, 1, 1];
  const grow = (axis: number, most: number) => {
    let side = Math.min(most, sides[axis]!, Math.floor((size * local[axis]!) / product(local)));
    if (divide) while (global[axis]! % side !== 0) side--;
    else
      side = Math.min(
        side,
        axis === 0 && product(global) === global[0] ? side : 2 ** Math.ceil(Math.log2(global[axis]!)),
      );
    local[axis] = side;
  };
  grow(0, ROW);
  for (const axis of [1, 2, 0]) grow(axis, size);
  return triple(local);
}
