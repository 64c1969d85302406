export type {
  AddressSpace,
  Backend,
  CommandTimes,
  DeviceLimits,
  DeviceType,
  Feature,
  Field,
  ImageFormat,
  ImageType,
  KernelLimits,
  Layout,
  Parameter,
  ScalarName,
} from './backend/index.js';
export { type Context, createContext } from './context/context.js';
export type { CommandRecord, Observer } from './context/observers.js';
export type { Resource } from './context/resource.js';
export { type BackendReport, type Device, getPlatforms, type Platform, probeBackends } from './devices/discovery.js';
export { type DeviceCriteria, filterDevices, getDevices, selectDevice } from './devices/selection.js';
export * from './errors.js';
export type { Argument } from './launch/launcher.js';
export type { Extents } from './launch/range.js';
export { type ArrayOf, type ArrayType, type HostData, SCALAR_ARRAYS, type TypedArray } from './memory/arrays.js';
export type { Box } from './memory/boxes.js';
export { DeviceBuffer, type Span } from './memory/buffer.js';
export type { ChannelArray, DeviceImage, ImageOptions } from './memory/image.js';
export { type LocalMemory, local } from './memory/local.js';
export type { Color } from './memory/pixels.js';
export type { Sampler, SamplerOptions } from './memory/sampler.js';
export type { CompiledUnit } from './program/build.js';
export type { Kernel, KernelArguments, Program } from './program/program.js';
export { type BuildOptions, readSource } from './program/source.js';
export type {
  CopyOptions,
  CopyRectOptions,
  FillPattern,
  ReadOptions,
  RectOptions,
  WriteOptions,
} from './queue/buffer-commands.js';
export type { CompoundOptions } from './queue/enqueue.js';
export type { CopyImageOptions, ImageBufferOptions, ImageRegionOptions } from './queue/image-commands.js';
export type { MapMode } from './queue/mapping.js';
export { type LaunchOptions, Queue, type QueueOptions } from './queue/queue.js';
export type { CommandOptions } from './queue/work.js';
export type { ComputeEvent } from './scheduling/task.js';
export type { UserEvent } from './scheduling/user-event.js';
export type { Value } from './values/encoding.js';
export { packStructs, unpackStructs } from './values/structs.js';
