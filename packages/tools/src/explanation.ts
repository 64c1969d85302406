import type { Device } from '@sdk/core';
import type { Difference } from './difference.js';

const isSubnormal = (value: number) => value !== 0 && Math.abs(value) < 2 ** -126;

/** What two devices' features say about why their `float` results differ, if they say anything. */
export function explainDifference(devices: readonly Device[], { worst }: Difference): string | undefined {
  const values = worst ? [Number(worst.expected), Number(worst.actual)] : [];
  const flushes = devices.find(({ features }) => !features.has('float-subnormals'));
  const assumes = devices.find(({ features }) => !features.has('float-inf-nan'));
  const flushing = flushes && `${flushes.id} lacks float-subnormals, so it may take a float below 1.2e-38 as zero.`;
  if (flushing && values.some(isSubnormal)) return flushing;
  if (!worst || !(flushes ?? assumes)) return undefined;
  const special = assumes && `${assumes.id} lacks float-inf-nan, so its driver may mishandle NaN and infinity.`;
  const rounding = 'A GPU may fuse a * b + c, and divide up to 2.5 ulp out.';
  return [values.every(Number.isFinite) ? rounding : special, flushing].filter(Boolean).join(' ');
}
