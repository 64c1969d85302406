export type DeviceType = 'gpu' | 'accelerator' | 'cpu';

export type Feature =
  | 'fp64'
  | 'fp16'
  | 'images'
  | 'int64-atomics'
  | 'float-subnormals'
  /** NaN and the infinities are sure to follow IEEE 754. */
  | 'float-inf-nan'
  | 'printf'
  /** An access outside a buffer fails with `KERNEL_FAULT` and touches nothing else. */
  | 'bounds-checks'
  /** A running kernel can be stopped. */
  | 'abort';

/** Sizes are in bytes, and image extents in pixels. Image limits are 0 without the `images` feature. */
export interface DeviceLimits {
  readonly computeUnits: number;
  readonly globalMemory: number;
  readonly maxBufferSize: number;
  readonly localMemory: number;
  readonly maxConstantBufferSize: number;
  readonly maxWorkGroupSize: number;
  readonly maxWorkItemSizes: readonly [number, number, number];
  /** A sub-buffer starts at a multiple of this. */
  readonly subBufferAlignment: number;
  readonly maxImage2dSize: readonly [number, number];
  readonly maxImage3dSize: readonly [number, number, number];
  readonly maxImageArraySize: number;
  readonly maxImageBufferSize: number;
}

export interface DeviceInfo {
  readonly name: string;
  readonly vendor: string;
  readonly type: DeviceType;
  readonly driverVersion: string;
  /** Stands in for hardware or a driver, and so ranks last. */
  readonly software: boolean;
  /** Imitates a GPU on a CPU, and so ranks after other software too. */
  readonly emulated?: boolean;
  readonly features: ReadonlySet<Feature>;
  readonly limits: DeviceLimits;
}
