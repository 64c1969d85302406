// What is particular to Node. `browser.ts` has the same exports.
export const COMPILER_THREAD = new URL('../compile/thread.js', import.meta.url);

export const ADVICE =
  'Dawn needs a Vulkan, Metal or Direct3D 12 driver. On Linux without a GPU, install Chromium and set ' +
  'VK_ADD_DRIVER_FILES to its vk_swiftshader_icd.json.';

/** A kernel then runs as it does on an OpenCL driver, and its times are not rounded. */
const OPTIONS = [
  'enable-dawn-features=disable_robustness,disable_workgroup_init',
  'disable-dawn-features=timestamp_quantization',
];

/** Dawn crashes if its `GPU` object is collected before its devices, so it is kept for good. */
let dawn: Promise<GPU> | undefined;

export function openGpu(): Promise<GPU | undefined> {
  // The name is not a literal, which keeps the package's own copy of WebGPU's types out of the build.
  dawn ??= import(String('webgpu')).then(({ create }) => create(OPTIONS));
  return dawn;
}
