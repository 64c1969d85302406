import { readFileSync } from 'node:fs';
import { parentPort, Worker } from 'node:worker_threads';
import type { Host } from './host.js';

export type * from './host.js';

/** These threads print nothing. Joining their output to the process's holds the event loop for 2 ms. */
const QUICK_START = { execArgv: [], stdout: true, stderr: true };
/** Deep enough for the nesting that the parser accepts. */
const STACK_MEGABYTES = 64;

export const host: Host = {
  startThread(entry, fail, receive) {
    const worker = new Worker(entry as URL, { ...QUICK_START, resourceLimits: { stackSizeMb: STACK_MEGABYTES } });
    if (receive) worker.on('message', receive);
    worker.on('error', fail).unref();
    return {
      post: (message) => worker.postMessage(message),
      hold: (held) => (held ? worker.ref() : worker.unref()),
      stop: () => worker.terminate(),
    };
  },
  onMessage: (receive) => void parentPort?.on('message', receive),
  reply: (message) => parentPort?.postMessage(message),
  readFile(path) {
    try {
      return readFileSync(path, 'utf8');
    } catch {
      return undefined;
    }
  },
  print: (text) => void process.stdout.write(text),
  nextTurn: (task) => void setImmediate(task),
};
