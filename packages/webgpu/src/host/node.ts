// What is particular to Node. `browser.ts` has the same exports.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';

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

/** Looks where Vulkan's loader does. Dawn would look too, but then prints warnings that nothing turns off. */
function hasVulkanDriver(): boolean {
  const { env } = process;
  if (env.VK_DRIVER_FILES || env.VK_ICD_FILENAMES || env.VK_ADD_DRIVER_FILES) return true;
  const roots = [
    env.XDG_CONFIG_HOME || `${homedir()}/.config`,
    env.XDG_DATA_HOME || `${homedir()}/.local/share`,
    env.XDG_CONFIG_DIRS || '/etc/xdg',
    env.XDG_DATA_DIRS || '/usr/local/share:/usr/share',
    '/etc:/usr/local/etc:/run/opengl-driver/share',
  ];
  const folders = roots.flatMap((list) => list.split(':')).map((root) => `${root}/vulkan/icd.d`);
  return folders.some((folder) => existsSync(folder) && readdirSync(folder).length > 0);
}

export async function openGpu(): Promise<GPU | undefined> {
  if (process.platform === 'linux' && !hasVulkanDriver()) return undefined;
  // The name is not a literal, which keeps the package's own copy of WebGPU's types out of the build.
  dawn ??= import(String('webgpu')).then(({ create }) => create(OPTIONS));
  return dawn;
}
