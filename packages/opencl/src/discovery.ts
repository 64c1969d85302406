import { ComputeError, type DeviceInfo, type Feature } from '@sdk/core/backend';
import type { Handle } from './driver/addon.js';
import type { Driver } from './driver/driver.js';

export interface OpenCLDevice extends DeviceInfo {
  readonly handle: Handle;
  /** As `__OPENCL_VERSION__` counts: 120, 300. */
  readonly version: number;
  readonly extensions: readonly string[];
  readonly sharesHostMemory: boolean;
  /** PoCL's major version, on its devices: it needs some care of its own. */
  readonly pocl: number | undefined;
  readonly nvidia: { readonly registersPerGroup: number } | undefined;
  /** Changes when the driver's binaries may no longer load or be right. */
  readonly identity: string;
}

export interface OpenCLPlatform {
  readonly handle: Handle;
  readonly name: string;
  readonly vendor: string;
  readonly version: string;
  readonly devices: readonly OpenCLDevice[];
}

/** Every platform that has a usable device. With none, rejects with `NO_DEVICE`. */
export async function discoverPlatforms(driver: Driver): Promise<OpenCLPlatform[]> {
  const platforms: OpenCLPlatform[] = [];
  const refusals: string[] = [];
  // One broken driver must not hide the others.
  const refuse = (error: Error) => void refusals.push(error.message.replace(/\.$/, ''));
  for (const handle of await listHandles(driver, 'clGetPlatformIDs')) {
    const platform = await describePlatform(driver, handle, refuse).catch(refuse);
    if (platform?.devices.length) platforms.push(platform);
  }
  if (platforms.length > 0) return platforms;
  const cause = refusals.join('; ') || 'No OpenCL driver is installed';
  const remedy = "install your GPU's current driver, or pocl-opencl-icd (Debian, Ubuntu) for the CPU";
  throw new ComputeError('NO_DEVICE', `${cause}: ${remedy}.`);
}

const OLDEST_VERSION = 120;
const ALL_DEVICE_TYPES = 0xffffffff;
const INF_NAN = 2;
const DENORMALS = 1;
const PLATFORM = { VERSION: 0x901, NAME: 0x902, VENDOR: 0x903 };
const DEVICE = {
  TYPE: 0x1000,
  MAX_COMPUTE_UNITS: 0x1002,
  MAX_WORK_GROUP_SIZE: 0x1004,
  MAX_WORK_ITEM_SIZES: 0x1005,
  MAX_MEM_ALLOC_SIZE: 0x1010,
  IMAGE2D_MAX_WIDTH: 0x1011,
  IMAGE2D_MAX_HEIGHT: 0x1012,
  IMAGE3D_MAX_WIDTH: 0x1013,
  IMAGE3D_MAX_HEIGHT: 0x1014,
  IMAGE3D_MAX_DEPTH: 0x1015,
  IMAGE_SUPPORT: 0x1016,
  MEM_BASE_ADDR_ALIGN: 0x1019,
  SINGLE_FP_CONFIG: 0x101b,
  GLOBAL_MEM_SIZE: 0x101f,
  MAX_CONSTANT_BUFFER_SIZE: 0x1020,
  LOCAL_MEM_SIZE: 0x1023,
  AVAILABLE: 0x1027,
  NAME: 0x102b,
  VENDOR: 0x102c,
  DRIVER_VERSION: 0x102d,
  VERSION: 0x102f,
  EXTENSIONS: 0x1030,
  HOST_UNIFIED_MEMORY: 0x1035,
  IMAGE_MAX_BUFFER_SIZE: 0x1040,
  IMAGE_MAX_ARRAY_SIZE: 0x1041,
  REGISTERS_PER_BLOCK_NV: 0x4002,
};

/** Loaders and drivers report an empty list as a failure. */
async function listHandles(driver: Driver, name: string, ...args: number[]): Promise<Handle[]> {
  const count = new Uint32Array(1);
  if ((await driver.status(name, ...args, 0, 0, count)) !== 0 || count[0] === 0) return [];
  const handles = new BigUint64Array(count[0]!);
  await driver.call(name, ...args, handles.length, handles);
  return Array.from(handles, Number);
}

/** The loader forwards any call to any driver, and a call that is newer than the driver crashes. */
function requireVersion(name: string, text: string): number {
  const [, major = 0, minor = 0] = /^OpenCL (\d+)\.(\d)/.exec(text) ?? [];
  const version = Number(major) * 100 + Number(minor) * 10;
  if (version < OLDEST_VERSION) throw new Error(`${name} offers ${text}, and OpenCL 1.2 is needed`);
  return version;
}

async function describePlatform(driver: Driver, handle: Handle, refuse: (error: Error) => undefined) {
  const text = (key: keyof typeof PLATFORM) => driver.text(['clGetPlatformInfo', handle, PLATFORM[key]]);
  const [name, vendor, version] = await Promise.all([text('NAME'), text('VENDOR'), text('VERSION')]);
  requireVersion(name, version);
  const handles = await listHandles(driver, 'clGetDeviceIDs', handle, ALL_DEVICE_TYPES);
  if (handles.length === 0) throw new Error(`The OpenCL driver of ${name} has no device`);
  const devices = await Promise.all(handles.map((device) => describeDevice(driver, device, version).catch(refuse)));
  return { handle, name, vendor, version, devices: devices.filter((device) => device !== undefined) };
}

async function describeDevice(driver: Driver, handle: Handle, platformVersion: string): Promise<OpenCLDevice> {
  const query = (key: keyof typeof DEVICE) => ['clGetDeviceInfo', handle, DEVICE[key]] as const;
  const text = (key: keyof typeof DEVICE) => driver.text(query(key));
  const number = (key: keyof typeof DEVICE) => driver.number(query(key));

  const [name, versionText] = await Promise.all([text('NAME'), text('VERSION')]);
  const version = requireVersion(name, versionText);
  if (!(await number('AVAILABLE'))) throw new Error(`${name} is not available`);
  const [vendor, driverVersion, type] = await Promise.all([text('VENDOR'), text('DRIVER_VERSION'), number('TYPE')]);
  const extensions = (await text('EXTENSIONS')).split(/\s+/);
  const has: Partial<Record<Feature, boolean>> = {
    fp64: extensions.includes('cl_khr_fp64'),
    fp16: extensions.includes('cl_khr_fp16'),
    images: (await number('IMAGE_SUPPORT')) !== 0,
    'int64-atomics': ['base', 'extended'].every((set) => extensions.includes(`cl_khr_int64_${set}_atomics`)),
    'float-subnormals': ((await number('SINGLE_FP_CONFIG')) & DENORMALS) !== 0,
    'float-inf-nan': ((await number('SINGLE_FP_CONFIG')) & INF_NAN) !== 0,
    printf: true,
  };
  const imageLimit = async (key: keyof typeof DEVICE) => (has.images ? number(key) : 0);
  const [x = 1, y = 1, z = 1] = await driver.numbers(query('MAX_WORK_ITEM_SIZES'), 16);

  return {
    handle,
    name,
    vendor,
    // Simulators claim every type.
    type: type & 2 ? 'cpu' : type & 4 ? 'gpu' : 'accelerator',
    driverVersion,
    software: /oclgrind|llvmpipe|basic render/i.test(name),
    features: new Set((Object.keys(has) as Feature[]).filter((feature) => has[feature])),
    limits: {
      computeUnits: await number('MAX_COMPUTE_UNITS'),
      globalMemory: await number('GLOBAL_MEM_SIZE'),
      maxBufferSize: await number('MAX_MEM_ALLOC_SIZE'),
      localMemory: await number('LOCAL_MEM_SIZE'),
      maxConstantBufferSize: await number('MAX_CONSTANT_BUFFER_SIZE'),
      maxWorkGroupSize: await number('MAX_WORK_GROUP_SIZE'),
      maxWorkItemSizes: [x, y, z],
      subBufferAlignment: (await number('MEM_BASE_ADDR_ALIGN')) / 8,
      maxImage2dSize: [await imageLimit('IMAGE2D_MAX_WIDTH'), await imageLimit('IMAGE2D_MAX_HEIGHT')],
      maxImage3dSize: [
        await imageLimit('IMAGE3D_MAX_WIDTH'),
        await imageLimit('IMAGE3D_MAX_HEIGHT'),
        await imageLimit('IMAGE3D_MAX_DEPTH'),
      ],
      maxImageArraySize: await imageLimit('IMAGE_MAX_ARRAY_SIZE'),
      maxImageBufferSize: await imageLimit('IMAGE_MAX_BUFFER_SIZE'),
    },
    version,
    extensions,
    // OpenCL 2.0 deprecated this query, so a driver may refuse it.
    sharesHostMemory: (await number('HOST_UNIFIED_MEMORY').catch(() => type & 2)) !== 0,
    pocl: Number(/\bpocl (\d+)/i.exec(platformVersion)?.[1]) || undefined,
    nvidia: /^OpenCL \S+ CUDA\b/.test(platformVersion)
      ? { registersPerGroup: await number('REGISTERS_PER_BLOCK_NV') }
      : undefined,
    identity: [platformVersion, vendor, name, versionText, driverVersion].join('\n'),
  };
}
