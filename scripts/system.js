import { existsSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { attempt } from './shell.js';

const works = (command, ...args) => attempt(command, args, { quiet: true }).ok;
const succeedsOffLinux = (check) => () => process.platform !== 'linux' || check();
const hasLibrary = (name) => attempt('/sbin/ldconfig', ['-p'], { quiet: true }).output.includes(name);
const VENDORS = '/etc/OpenCL/vendors';

/** Each need is tested for itself, so that one met without Debian's package is not reported missing. */
export const TOOLCHAIN = [
  { name: 'CMake', debian: 'cmake', present: () => works('cmake', '--version') },
  {
    name: 'a C++ compiler',
    debian: 'g++',
    present: succeedsOffLinux(() => works(process.env.CXX ?? 'c++', '--version')),
  },
  { name: 'make', debian: 'make', present: succeedsOffLinux(() => works('make', '-v') || works('ninja', '--version')) },
];

export const DRIVER = [
  {
    name: 'the OpenCL loader',
    debian: 'ocl-icd-libopencl1',
    present: succeedsOffLinux(() => hasLibrary('libOpenCL.so')),
  },
  {
    name: 'an OpenCL driver',
    debian: 'pocl-opencl-icd',
    present: succeedsOffLinux(
      () => process.env.OCL_ICD_VENDORS || (existsSync(VENDORS) && readdirSync(VENDORS).length > 0),
    ),
  },
];

const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';

/** Chromium is the browser for the tests, and brings SwiftShader: an adapter for a machine without a GPU. */
export const WEBGPU = [
  {
    name: 'the Vulkan loader',
    debian: 'libvulkan1',
    present: succeedsOffLinux(() => hasLibrary('libvulkan.so')),
  },
  { name: 'Chromium', debian: 'chromium', present: succeedsOffLinux(() => existsSync(SWIFTSHADER)) },
];

/** Adds SwiftShader to the drivers that Dawn finds, in this process and those that it starts. */
export function offerSwiftShader() {
  if (!existsSync(SWIFTSHADER)) return;
  process.env.VK_ADD_DRIVER_FILES ??= SWIFTSHADER;
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
}

/** For the tests' mock loader and the benchmarks' C programs. The addon needs none. */
export const HEADERS = [
  {
    name: "OpenCL's C headers",
    debian: 'ocl-icd-opencl-dev',
    present: succeedsOffLinux(() => existsSync('/usr/include/CL/cl.h')),
  },
];

export const BENCHMARK_PEERS = [
  {
    name: 'CLBlast',
    debian: 'libclblast-dev',
    present: succeedsOffLinux(() => existsSync('/usr/include/clblast_c.h')),
  },
  { name: 'clFFT', debian: 'libclfft-dev', present: succeedsOffLinux(() => existsSync('/usr/include/clFFT.h')) },
  { name: 'VkFFT', debian: 'libvkfft-dev', present: succeedsOffLinux(() => existsSync('/usr/include/vkFFT.h')) },
  { name: 'Oclgrind', debian: 'oclgrind', present: succeedsOffLinux(() => works('oclgrind', '--version')) },
  {
    name: 'PyOpenCL',
    debian: 'python3-pyopencl',
    present: succeedsOffLinux(() => works('/usr/bin/python3', '-c', 'import pyopencl')),
  },
];

export function findMissing(needs) {
  return needs.filter((need) => !need.present());
}

export function describeMissing(missing) {
  const names = new Intl.ListFormat('en').format(missing.map((need) => need.name));
  return `${names} (Debian and Ubuntu: sudo apt-get install ${missing.map((need) => need.debian).join(' ')})`;
}

/** Names what is missing, and installs it on Debian and Ubuntu. Ends the script if it cannot. */
export function ensureInstalled(needs) {
  const missing = findMissing(needs);
  if (missing.length === 0) return;
  console.log(`Missing: ${describeMissing(missing)}.`);
  if (
    works('apt-get', '--version') &&
    apt('update') &&
    apt('install', '-y', '--no-install-recommends', ...missing.map((need) => need.debian))
  ) {
    return;
  }
  console.error('These could not be installed automatically. Install them, and run this command again.');
  process.exit(1);
}

function apt(...args) {
  const sudo = process.getuid() === 0 ? [] : process.stdin.isTTY ? ['sudo'] : ['sudo', '--non-interactive'];
  const [command, ...rest] = [...sudo, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
  return attempt(command, rest).ok;
}
