import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { build, createServer, preview } from 'vite';
import { afterAll } from 'vitest';

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const LOCAL = { host: '127.0.0.1', port: 0 };

/**
 * A user's project: the page in `folder`, copies of the packages under `node_modules`, and no Vite configuration.
 * `open` shows it in headless Chromium, built or from the development server. All of it ends with the test file.
 */
export async function createSite(folder, publicFiles = {}) {
  const root = mkdtempSync(join(tmpdir(), 'sdk-site-'));
  cpSync(inRoot(folder), root, { recursive: true });
  for (const name of ['core', 'compiler', 'cpu', 'webgpu', 'conformance', 'tools', 'tuning']) {
    for (const part of ['package.json', 'dist'])
      cpSync(inRoot(`packages/${name}/${part}`), join(root, 'node_modules/@sdk', name, part), { recursive: true });
  }
  cpSync(inRoot('packages/tuning/node_modules/idb-keyval'), join(root, 'node_modules/idb-keyval'), {
    recursive: true,
    dereference: true,
  });
  mkdirSync(join(root, 'public'));
  for (const [name, text] of Object.entries(publicFiles)) writeFileSync(join(root, 'public', name), text);
  const config = { root, configFile: false, logLevel: 'error' };
  await build(config);

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
    args: ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'],
  });
  const servers = [];
  afterAll(async () => {
    await browser.close();
    await Promise.all(servers.map((server) => server.close()));
    rmSync(root, { recursive: true });
  });

  return async function open({ isolated = false, development = false } = {}) {
    const options = { ...LOCAL, headers: isolated ? ISOLATION : {} };
    const server = development
      ? await (await createServer({ ...config, server: options })).listen()
      : await preview({ ...config, preview: options });
    servers.push(server);
    const page = await browser.newPage({ viewport: { width: 1150, height: 800 } });
    const logged = [];
    page.on('console', (message) => logged.push(message.text()));
    page.on('pageerror', (error) => logged.push(`Uncaught ${error.message}`));
    await page.goto(server.resolvedUrls.local[0]);
    return { page, logged };
  };
}
