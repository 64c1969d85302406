// What WebGPU's adapter is as an OpenCL device.
import { ComputeError, type DeviceInfo } from '@sdk/core/backend';
import { ADVICE } from '#host';

export const FEATURES: DeviceInfo['features'] = new Set(['images', 'printf']);

/** Those that a device is asked to have as high as its adapter does. */
const RAISED = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
  'maxComputeWorkgroupSizeZ',
  'maxComputeWorkgroupsPerDimension',
] as const;

export async function findAdapter(gpu: GPU | undefined): Promise<GPUAdapter> {
  const adapter = await gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (adapter) return adapter;
  throw new ComputeError('NO_DEVICE', `WebGPU has no adapter here. ${ADVICE}`);
}

/** An adapter gives one device, so each context asks for its own. Losing one then loses no other. */
export async function openDevice(gpu: GPU | undefined): Promise<GPUDevice> {
  const adapter = await findAdapter(gpu);
  const requiredLimits = Object.fromEntries(RAISED.map((name) => [name, adapter.limits[name]]));
  const requiredFeatures = (['timestamp-query'] as const).filter((name) => adapter.features.has(name));
  return adapter.requestDevice({ requiredLimits, requiredFeatures }).catch((cause) => {
    throw new ComputeError('DEVICE_LOST', `The WebGPU adapter gave no device: ${cause.message}`, { cause });
  });
}

/** Offsets within a binding are 32 bits wide. */
export const largestBuffer = (limits: GPUSupportedLimits) =>
  Math.floor(Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize, 2 ** 32 - 1) / 16) * 16;

export function describeDevice(info: GPUAdapterInfo, limits: GPUSupportedLimits): DeviceInfo {
  const maxBufferSize = largestBuffer(limits);
  const software = info.isFallbackAdapter;
  const name = (info.device || `${info.vendor} ${info.architecture}`).replace(/-/g, ' ').trim();
  return {
    name: `WebGPU on ${name || 'an unnamed adapter'}`,
    vendor: info.vendor,
    type: software ? 'cpu' : 'gpu',
    driverVersion: info.description || 'unknown',
    software,
    emulated: software,
    features: FEATURES,
    limits: {
      // WebGPU tells neither how many units a device has nor how much memory.
      computeUnits: 1,
      globalMemory: maxBufferSize,
      maxBufferSize,
      localMemory: limits.maxComputeWorkgroupStorageSize,
      maxConstantBufferSize: maxBufferSize,
      maxWorkGroupSize: limits.maxComputeInvocationsPerWorkgroup,
      maxWorkItemSizes: [
        limits.maxComputeWorkgroupSizeX,
        limits.maxComputeWorkgroupSizeY,
        limits.maxComputeWorkgroupSizeZ,
      ],
      subBufferAlignment: 256,
      maxImage2dSize: [16384, 16384],
      maxImage3dSize: [2048, 2048, 2048],
      maxImageArraySize: 2048,
      maxImageBufferSize: 2 ** 27,
    },
  };
}
