import { type Backend, type BackendPlatform, ComputeError } from '@sdk/core/backend';
import { openGpu } from '#host';
import { compiler } from './compile/client.js';
import { describeDevice, findAdapter, openDevice } from './device.js';
import { probeTraits } from './probe.js';
import { createContext } from './runtime/context.js';
import type { Traits } from './variant.js';

export interface WebGpuOptions {
  /** A device of your own, so that kernels can share its buffers and textures. It is never destroyed for you. */
  readonly device?: GPUDevice;
  /** Sees the WGSL of each kernel as it is compiled, which is once for each shape of launch. */
  readonly onShader?: (shader: { readonly kernel: string; readonly code: string }) => void;
}

/** The backend that compiles OpenCL C to WGSL. It runs on Dawn in Node, and on `navigator.gpu` in a browser. */
export function webgpu(options: WebGpuOptions = {}): Backend {
  const { device: given, onShader, ...unknown } = options;
  const refuse = (text: string) => new ComputeError('INVALID_ARGUMENT', `webgpu() ${text}.`);
  for (const name of Object.keys(unknown)) throw refuse(`has no option "${name}". It takes device and onShader`);
  if (given !== undefined && typeof given?.createComputePipeline !== 'function')
    throw refuse('takes a GPUDevice as its device, from adapter.requestDevice()');
  if (onShader !== undefined && typeof onShader !== 'function') throw refuse('takes a function as onShader');

  async function describe(): Promise<BackendPlatform> {
    const gpu = given ? undefined : await openGpu().catch(notLoaded);
    const { info, limits } = given ? { info: given.adapterInfo, limits: given.limits } : await findAdapter(gpu);
    let traits: Traits | undefined;
    return {
      name: 'WebGPU',
      vendor: '@sdk/webgpu',
      version: 'OpenCL 1.2',
      devices: [describeDevice(info, limits)],
      async createContext() {
        // The compiler's thread loads while the device opens.
        compiler();
        const device = given ?? (await openDevice(gpu));
        traits ??= await probeTraits(device).catch((cause) => {
          throw new ComputeError('DEVICE_LOST', `The WebGPU device does not answer: ${cause.message}`, { cause });
        });
        return createContext({ device, owned: !given, traits, onShader });
      },
    };
  }
  return { name: 'webgpu', platforms: async () => [await describe()] };
}

function notLoaded(cause: Error): never {
  const message = `Dawn, from the package "webgpu", did not load: ${cause.message}. Reinstall it, or use another backend.`;
  throw new ComputeError('NO_DEVICE', message, { cause });
}
