import { defineConfig } from 'vitest/config';
import { offerSwiftShader } from './scripts/system.js';

offerSwiftShader();

export default defineConfig({
  test: {
    include: ['packages/*/test/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: ['test/external/**', '**/node_modules/**'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Built packages load as users load them, so their worker threads and the addon resolve.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  },
});
