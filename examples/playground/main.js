import { createContext, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { webgpu } from '@sdk/webgpu';
import example from './picture.cl?raw';

const [form, source, errors, wgsl, difference] = ['form', '#source', '#errors', '#wgsl', '#difference'].map(
  (selector) => document.querySelector(selector),
);
const button = form.querySelector('button');

function showShader({ kernel, code }) {
  if (kernel === 'picture') wgsl.textContent = code;
}

/** Runs the kernel on one backend, shows its picture and times, and gives its pixels. */
async function draw(backend) {
  const canvas = document.querySelector(`#${backend.name} canvas`);
  const caption = document.querySelector(`#${backend.name} output`);
  const { width, height } = canvas;
  canvas.getContext('2d').reset();
  caption.textContent = '';

  const device = await selectDevice([backend]);
  const context = await createContext(device);
  try {
    const queue = context.createQueue();
    const pixels = context.createBuffer(Uint8Array, 4 * width * height);
    const range = { global: [width, height], signal: AbortSignal.timeout(10_000) };
    const started = performance.now();
    const kernel = (await context.buildProgram(source.value)).kernel('picture');
    // The first launch also compiles.
    await queue.launch(kernel, [pixels, width, height], range);
    const built = performance.now();
    await queue.launch(kernel, [pixels, width, height], range);
    const [build, run] = [built - started, performance.now() - built].map((time) => time.toFixed(1));
    caption.textContent = `${device.name}\nBuild and first run ${build} ms\nKernel ${run} ms`;

    const bytes = await queue.read(pixels);
    canvas.getContext('2d').putImageData(new ImageData(new Uint8ClampedArray(bytes.buffer), width), 0, 0);
    return new Uint32Array(bytes.buffer);
  } finally {
    await context.dispose();
  }
}

async function run() {
  button.disabled = true;
  for (const element of [errors, wgsl, difference]) element.textContent = '';
  const pictures = [];
  // Both backends have one compiler, so a fault in the source is shown once.
  const failures = new Map();
  for (const backend of [webgpu({ onShader: showShader }), cpu()]) {
    try {
      pictures.push(await draw(backend));
    } catch ({ message }) {
      failures.set(message, [...(failures.get(message) ?? []), backend.name]);
    }
  }
  errors.textContent = [...failures].map(([message, names]) => `${names.join(' and ')}:\n${message}`).join('\n\n');
  if (pictures.length === 2) {
    const count = pictures[0].filter((pixel, index) => pixel !== pictures[1][index]).length;
    difference.textContent =
      count === 0 ? 'The pictures are identical.' : `${count} of ${pictures[0].length} pixels differ.`;
  }
  button.disabled = false;
}

form.addEventListener('submit', (event) => {
  event.preventDefault();
  run();
});
source.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
  if (key === 'Enter' && (ctrlKey || metaKey)) button.click();
});
source.value = example;
run();
