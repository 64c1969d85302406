import type { Device } from '@sdk/core';

/** Cases that a driver is known to fail. They still run, and one that passes fails the run, so the list stays true. */
export interface KnownFault {
  readonly affects: (device: Device) => boolean;
  readonly cases: readonly string[];
  readonly reason: string;
}

const pocl31 = ({ platform, driverVersion }: Device) =>
  platform.name === 'Portable Computing Language' && driverVersion.startsWith('3.1');

export const KNOWN_FAULTS: readonly KnownFault[] = [
  { affects: pocl31, cases: ['maths/double/atanpi'], reason: 'PoCL 3.1 loses the sign of atanpi(-0)' },
  {
    affects: pocl31,
    cases: ['image-formats/r-uint8/read'],
    reason: 'PoCL 3.1 reads the alpha of an integer image without one as 0',
  },
  {
    affects: pocl31,
    cases: ['images/over-a-buffer'],
    reason: 'PoCL 3.1 crashes on a launch with an image over a buffer, so none is offered',
  },
];
