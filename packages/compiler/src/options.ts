import { ComputeError } from '@sdk/core/backend';

export interface BuildOptions {
  readonly warnings: 'show' | 'hide' | 'fail';
  /** The value of `__OPENCL_C_VERSION__`. */
  readonly languageVersion: number;
  readonly singlePrecisionConstants: boolean;
  readonly fastRelaxedMath: boolean;
  readonly flushSubnormals: boolean;
  readonly roundsDivision: boolean;
}

/** Most flags only permit a compiler to be less exact, and this one never takes the offer. */
const FLAGS: Readonly<Record<string, Partial<BuildOptions>>> = {
  '-w': { warnings: 'hide' },
  '-Werror': { warnings: 'fail' },
  '-cl-std=CL1.0': { languageVersion: 100 },
  '-cl-std=CL1.1': { languageVersion: 110 },
  '-cl-std=CL1.2': { languageVersion: 120 },
  '-cl-single-precision-constant': { singlePrecisionConstants: true },
  '-cl-fast-relaxed-math': { fastRelaxedMath: true },
  '-cl-denorms-are-zero': { flushSubnormals: true },
  '-cl-fp32-correctly-rounded-divide-sqrt': { roundsDivision: true },
  '-cl-opt-disable': {},
  '-cl-strict-aliasing': {},
  '-cl-mad-enable': {},
  '-cl-no-signed-zeros': {},
  '-cl-no-signed-zeroes': {},
  '-cl-unsafe-math-optimizations': {},
  '-cl-finite-math-only': {},
  '-cl-uniform-work-group-size': {},
  '-cl-no-subgroup-ifp': {},
  '-cl-kernel-arg-info': {},
  '-create-library': {},
  '-enable-link-options': {},
  '-g': {},
};

export const DEFAULT_OPTIONS: BuildOptions = {
  warnings: 'show',
  languageVersion: 120,
  singlePrecisionConstants: false,
  fastRelaxedMath: false,
  flushSubnormals: false,
  roundsDivision: false,
};

export function parseFlags(flags: readonly string[]): BuildOptions {
  let options = DEFAULT_OPTIONS;
  for (const flag of flags) {
    if (Object.hasOwn(FLAGS, flag)) options = { ...options, ...FLAGS[flag] };
    else if (/^-cl-std=CL(2\.0|3\.[01]|C\+\+.*)$/i.test(flag))
      throw new ComputeError('UNSUPPORTED', `${flag} is not supported: this device compiles up to -cl-std=CL1.2.`);
    else
      throw new ComputeError(
        'BUILD_FAILED',
        `Unknown build option '${flag}'. The options are -D, -I, ${Object.keys(FLAGS).join(', ')}.`,
      );
  }
  return flags.includes('-w') ? { ...options, warnings: 'hide' } : options;
}
