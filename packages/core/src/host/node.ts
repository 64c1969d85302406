import { writeSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { invalid } from '../validation.js';
import type { Host } from './host.js';

function pathOf(url: URL): string {
  if (url.protocol === 'file:') return fileURLToPath(url);
  throw invalid(`${url} is not a file: URL. Fetch the source yourself and pass its text.`);
}

export const host: Host = {
  environment: (name) => process.env[name],
  async readFile(url) {
    const name = pathOf(url);
    return { bytes: await readFile(name), name, folder: dirname(name) };
  },
  resolveFolder: (folder) => resolve(typeof folder === 'string' ? folder : pathOf(folder)),
  nextTurn: (callback) => void setImmediate(callback),
  atExit(lastWords) {
    process.once('exit', () => {
      const text = lastWords();
      if (text === undefined) return;
      process.exitCode ||= 1;
      // The stream of a worker thread is asynchronous, and would not be flushed in time.
      writeSync(2, `${text}\n`);
    });
  },
};
