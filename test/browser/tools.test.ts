import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { compare, comparisonPage } from '@sdk/tools';
import { expect, test } from 'vitest';
import { openDevice } from '../devices.js';
import { createSite } from './support.js';

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const open = await createSite('test/browser/tools-page');

test.each([true, false])('the checked device and the recorder run in a page, isolated: %s', async (isolated) => {
  const { page } = await open({ isolated });
  expect(await page.evaluate(() => sdk.check(0))).toContain(
    'race: work-item [1] wrote out[0], which work-item [0] wrote',
  );
  expect(await page.evaluate(() => sdk.check(1))).toEqual([['mark', 1]]);
  expect(await page.evaluate(() => sdk.profile())).toEqual([['mark', 1]]);
  await page.close();
});

test('the tuning store outlives the page', async () => {
  const { page } = await open();
  await page.evaluate(() => Promise.all([sdk.remember([8], 'small'), sdk.remember([800], 'large')]));
  await page.reload();
  const recalled = await page.evaluate(() =>
    Promise.all([sdk.recall('get', [8]), sdk.recall('get', [500]), sdk.recall('nearest', [500])]),
  );
  expect(recalled).toEqual(['small', undefined, 'large']);
});

test('clsdk compare --html charts every backend, maps where one differs and has the matrix', async () => {
  mkdirSync(inRoot('build'), { recursive: true });
  // Only WebGPU lacks double, so only there is the square missing.
  const source = `// </pre><img src=x><script>document.title = 'run'</script> &amp;
kernel void square(global int *out) {
  const int x = get_global_id(0), y = get_global_id(1);
  out[y * 64 + x] = 1;
#ifdef cl_khr_fp64
  if (x >= 48 && y >= 8 && y < 16) out[y * 64 + x] = 2;
#endif
}`;
  writeFileSync(inRoot('build/square.cl'), source);
  const line =
    'compare square.cl zeros:2048 -g 64,32 -d cpu -d opencl -d webgpu --html compare.html --conformance ranges/e';
  const { code, stderr } = await promisify(execFile)(
    process.execPath,
    [inRoot('packages/cli/bin/clsdk.js'), ...line.split(' ')],
    { cwd: inRoot('build') },
  ).catch((error) => error);
  expect([code, stderr]).toEqual([1, '']);

  const { page } = await open();
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.setContent(readFileSync(inRoot('build/compare.html'), 'utf8'));
  await page.screenshot({ path: 'build/compare.png', fullPage: true });
  expect(await page.locator('.verdict').textContent()).toBe('Failed: square.');
  expect(await page.locator('.bar').count()).toBe(3);
  expect(await page.locator('figcaption').textContent()).toMatch(
    /square: out on webgpu:0.*128 elements differ.*32 rows of 64/s,
  );
  const box = await page
    .locator('figure path')
    .evaluate((path) => ['x', 'y', 'width', 'height'].map((side) => path.getBBox()[side]));
  expect(box).toEqual([48, 8, 16, 8]);
  expect(await page.locator('.matrix tbody tr:last-child > *').allTextContents()).toEqual([
    'all',
    ...Array(3).fill(expect.stringMatching(/^\d+ passed$/)),
  ]);
  expect(await page.locator('details pre').last().textContent()).toBe(source);
  expect([await page.locator('img, script').count(), requests]).toEqual([0, []]);
});

test("a kernel's name stays text", async () => {
  const kernel = `"'></title><img src=x>`;
  const job = { kernel, source: 'kernel void k() {}', global: 1, args: [{ buffer: 'int', length: 1, output: true }] };
  const { page } = await open();
  await page.setContent(await comparisonPage({ comparisons: [await compare([await openDevice('cpu')], job)] }));
  expect([await page.title(), await page.locator('summary').textContent()]).toEqual([
    `Kernels compared: ${kernel}`,
    kernel,
  ]);
  expect(await page.locator('img').count()).toBe(0);
});
