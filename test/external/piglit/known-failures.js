const isPocl = (device) =>
  device.platform.name === 'Portable Computing Language' && device.driverVersion.startsWith('3.1');

/** `cases` matches ids. An entry without `device` is a fault of the test, and holds for every device. */
const KNOWN_FAILURES = [
  { cases: /builtin-float-copysign/, reason: 'Expects NaN from copysign(-4, NaN), whose magnitude is 4' },
  { cases: /builtin-float-fmod/, reason: 'Expects NaN from fmod(3, infinity), which is 3' },
  { cases: /builtin-float-pow-/, reason: 'Expects infinity from pow(2^31, -infinity), which is 0' },
  { cases: /builtin-float-tgamma/, reason: 'Expects NaN from tgamma(0), which is infinity' },
  { cases: /fdiv-modifiers-f\d+.cl#9 /, reason: 'Expects NaN from 4 / 0, which is infinity' },
  {
    cases: /check-local-size-test-should-skip/,
    reason: "Asks for a group of 2^60, to see piglit's own tester skip it",
  },
  {
    cases: /build\/vector-data-types.cl/,
    device: (device) => !device.features.has('fp64'),
    reason: 'Declares double vectors without asking for the extension, and is refused',
  },
  {
    cases: /vstorea_half-\w+-global.* (float|double)3$/,
    device: isPocl,
    reason: 'vstorea_half3 overwrites the fourth element',
  },
];

/**
 * Cases whose kernels go past the end of their buffers, into the slack of a driver's allocator. They get that slack as
 * padding. A device with bounds checks must also fault without it.
 */
export const OVERRUNS = [
  /vload(_half)?-\w+-(local|private).cl#\d+ .* offset \w+3$/,
  /bswap.cl#7 /,
  /clz-optimizations.cl#1[01] /,
  /constant-load.cl#0 /,
  /pyrit-wpa-psk.cl#1 /,
];

export function knownFailure(device, id) {
  return KNOWN_FAILURES.find((entry) => entry.cases.test(id) && (entry.device?.(device) ?? true))?.reason;
}
