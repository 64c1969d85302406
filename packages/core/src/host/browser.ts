import type { Host } from './host.js';

export const host: Host = {
  environment: () => undefined,
  async readFile(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return { bytes: new Uint8Array(await response.arrayBuffer()), name: url.href, folder: new URL('.', url).href };
  },
  resolveFolder: String,
  nextTurn: (callback) => void setTimeout(callback),
  atExit(lastWords) {
    addEventListener('pagehide', () => {
      const text = lastWords();
      if (text !== undefined) console.error(text);
    });
  },
};
