import { expect, test } from 'vitest';
import { createSite } from './support.js';

const open = await createSite('examples/playground');
const { page, logged } = await open();

const text = (selector) => page.locator(selector).textContent();
const settled = () => page.locator('button:enabled').waitFor({ timeout: 50_000 });
const pixel = (backend, x, y) =>
  page
    .locator(`#${backend} canvas`)
    .evaluate((canvas, at) => [...canvas.getContext('2d').getImageData(...at, 1, 1).data], [x, y]);

async function run(body) {
  await page.fill('#source', `kernel void picture(global uchar4 *pixels, int width, int height) {\n${body} }`);
  await page.click('button');
  await settled();
}

test('opens with a picture from each backend, their times and the WGSL', async () => {
  await settled();
  await page.screenshot({ path: 'build/playground.png' });
  expect(await text('#errors')).toBe('');
  expect(await text('#wgsl')).toContain('@compute');
  for (const backend of ['webgpu', 'cpu']) {
    expect(await text(`#${backend} output`)).toMatch(/Kernel \d+\.\d ms/);
    expect(await pixel(backend, 0, 0)).not.toEqual(await pixel(backend, 200, 150));
  }
});

test('draws an edited kernel', async () => {
  await run('int x = get_global_id(0), y = get_global_id(1); pixels[y * width + x] = (uchar4)(x, y, 7, 255);');
  for (const backend of ['webgpu', 'cpu']) expect(await pixel(backend, 300, 20)).toEqual([44, 20, 7, 255]);
  expect(await text('#difference')).toBe('The pictures are identical.');
});

test('shows a build error once, as text', async () => {
  await run('pixels[0] = <img src=x>;');
  expect(await text('#errors')).toMatch(/^webgpu and cpu:\n<source>:2:\d+: error: .*\npixels\[0\] = <img src=x>;/);
  expect(await page.locator('img').count()).toBe(0);
});

test('shows what one backend refuses, beside the picture of the other', async () => {
  await run('double red = 200; pixels[0] = (uchar4)(red, 0, 0, 255);');
  expect(await text('#errors')).toMatch(/^webgpu:\n<source>:2:1: error: .*double/);
  expect(await pixel('cpu', 0, 0)).toEqual([200, 0, 0, 255]);
  expect(logged.filter((line) => line.startsWith('Uncaught'))).toEqual([]);
});
