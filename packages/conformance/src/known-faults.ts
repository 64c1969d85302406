import type { Device } from '@sdk/core';

/** Cases that a driver is known to fail. They still run, and one that passes fails the run, so the list stays true. */
export interface KnownFault {
  readonly affects: (device: Device) => boolean;
  readonly cases: readonly string[];
  readonly reason: string;
}

/** `faults` has the cases for each reason. */
function faultsOf(platform: string, version: RegExp, faults: Record<string, readonly string[]>): KnownFault[] {
  const affects = (device: Device) => device.platform.name === platform && version.test(device.driverVersion);
  return Object.entries(faults).map(([reason, cases]) => ({ affects, cases, reason }));
}

const POCL = 'Portable Computing Language';

const SATURATED_NAN = [
  ...['long', 'ulong'].map((type) => `float/${type}_sat`),
  ...['char', 'short', 'ushort', 'uint', 'long', 'ulong'].map((type) => `double/${type}_sat`),
  ...['uchar', 'int'].flatMap((type) => ['rte', 'rtz', 'rtp', 'rtn'].map((mode) => `double/${type}_sat_${mode}`)),
].map((conversion) => `conversions/from-${conversion}/nan`);

export const KNOWN_FAULTS: readonly KnownFault[] = [
  ...faultsOf(POCL, /^(3\.1|7\.1)/, {
    'PoCL loses the sign of atanpi(-0)': ['maths/double/atanpi'],
    'PoCL reads the alpha of an integer image without one as 0': ['image-formats/r-uint8/read'],
  }),
  ...faultsOf(POCL, /^3\.1/, {
    'PoCL 3.1 crashes on a launch with an image over a buffer, so none is offered': ['images/over-a-buffer'],
  }),
  ...faultsOf(POCL, /^7\.1/, {
    'PoCL 7.1 cannot run get_global_id and its kin in a loop over dimensions': ['ranges/dimension-chosen-at-run-time'],
    'PoCL 7.1 miscompiles a value that lives across the barriers of nested calls': ['barriers/in-functions'],
  }),
  ...faultsOf('Intel(R) OpenCL', /^2026\.22\./, {
    "Intel's CPU runtime saturates mad_sat wrongly": ['int', 'uint', 'long'].map((type) => `integer/${type}/mad_sat`),
    "Intel's CPU runtime saturates a vector's NaN to 2^31, not to 0": ['conversions/from-float/uint_sat/nan'],
    "Intel's CPU runtime normalizes a zero vector to NaN": ['geometric/normalize'],
  }),
  ...faultsOf('NVIDIA CUDA', /^580\./, {
    'NVIDIA 580 saturates NaN to an integer with its top bit set, not to 0, if either type has 64 bits': SATURATED_NAN,
    'NVIDIA 580 loses the sign of sign(-0)': ['common/float/sign', 'common/double/sign'],
    'NVIDIA 580 wraps a mad_sat that falls below LONG_MIN': ['integer/long/mad_sat'],
    "NVIDIA 580's printf returns the number of its arguments, not 0": ['language/features/printf'],
    'NVIDIA 580 builds half arithmetic on a device that does not list cl_khr_fp16': ['language/features/fp16'],
  }),
];
