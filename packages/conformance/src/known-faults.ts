import type { Device } from '@sdk/core';

/** Cases that a driver is known to fail. They still run, and one that passes fails the run, so the list stays true. */
export interface KnownFault {
  readonly affects: (device: Device) => boolean;
  readonly cases: readonly string[];
  readonly reason: string;
}

const pocl31 = ({ platform, driverVersion }: Device) =>
  platform.name === 'Portable Computing Language' && driverVersion.startsWith('3.1');

const nvidia580 = ({ platform, driverVersion }: Device) =>
  platform.name === 'NVIDIA CUDA' && driverVersion.startsWith('580.');

const SATURATED_NAN = [
  ...['long', 'ulong'].map((type) => `float/${type}_sat`),
  ...['char', 'short', 'ushort', 'uint', 'long', 'ulong'].map((type) => `double/${type}_sat`),
  ...['uchar', 'int'].flatMap((type) => ['rte', 'rtz', 'rtp', 'rtn'].map((mode) => `double/${type}_sat_${mode}`)),
];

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
  {
    affects: nvidia580,
    cases: SATURATED_NAN.map((conversion) => `conversions/from-${conversion}/nan`),
    reason: 'NVIDIA 580 saturates NaN to an integer with only its top bit set, not to 0, if either type has 64 bits',
  },
  {
    affects: nvidia580,
    cases: ['common/float/sign', 'common/double/sign'],
    reason: 'NVIDIA 580 loses the sign of sign(-0)',
  },
  {
    affects: nvidia580,
    cases: ['integer/long/mad_sat'],
    reason: 'NVIDIA 580 wraps mad_sat of long where the sum is below LONG_MIN',
  },
  {
    affects: nvidia580,
    cases: ['language/features/printf'],
    reason: "NVIDIA 580's printf returns the number of its arguments, as CUDA's does, and not 0",
  },
  {
    affects: nvidia580,
    cases: ['language/features/fp16'],
    reason: 'NVIDIA 580 builds half arithmetic on a device that does not list cl_khr_fp16',
  },
];
