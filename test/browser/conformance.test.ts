// `npm run test:browser` runs every case. Otherwise this runs those that meet the browser's threads, clocks and memory.
import { CASES } from '@sdk/conformance';
import { describe, expect, test } from 'vitest';
import { mayLack } from '../conformance/lacked.js';
import { createSite } from './support.js';

const FILTER =
  process.env.npm_lifecycle_event === 'test:browser'
    ? /./
    : /^(events|disposal|profiling|event-loop|ranges)\/|null-pointer|endless-loop/;

const open = await createSite('test/browser/page', {
  'greet.cl': '#include "name.h"\nkernel void greet(void) { printf("Hello, %s\\n", NAME); }',
  'name.h': '#define NAME "page"',
  'broken.cl': '#include "missing.h"',
});

describe.each([
  { backend: 'webgpu', isolated: false },
  { backend: 'cpu', isolated: true },
  { backend: 'cpu', isolated: false },
])('$backend in Chromium, cross-origin isolated: $isolated', ({ backend, isolated }) => {
  test('passes the conformance suite', { timeout: 900_000 }, async () => {
    const { page, logged } = await open({ isolated });
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(isolated);
    const results = await page.evaluate((args) => sdk.conform(...args), [backend, FILTER]);
    await page.close();
    // Without isolation the CPU backend runs on the page's thread, where nothing can interrupt one long work-item.
    const isInline = backend === 'cpu' && !isolated;
    const isExcused = (id) => mayLack(backend, id) || (isInline && id.startsWith('abort/'));
    const wrong = results.filter(
      ({ id, status }) => status !== 'passed' && !(status === 'unsupported' && isExcused(id)),
    );
    expect(wrong).toMatchObject(isInline ? [{ id: 'event-loop/runs-during-a-launch' }] : []);
    expect(results.length).toBe(CASES.filter(({ id }) => FILTER.test(id)).length);
    expect(logged).toEqual([]);
  });

  test("builds a file with its includes and prints, under Vite's development server", async () => {
    const { page, logged } = await open({ isolated, development: true });
    const greet = (path) => page.evaluate((args) => sdk.greet(...args), [backend, path]);
    await page.waitForFunction(() => globalThis.sdk);
    await greet('greet.cl');
    await expect(greet('broken.cl')).rejects.toThrow(/broken.cl:1:.*missing.h/);
    await page.close();
    expect(logged).toContain('Hello, page');
  });
});
