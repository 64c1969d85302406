import type { Host } from './host.js';

export type * from './host.js';

export const host: Host = {
  // A terminated worker may run on for seconds, and nothing reports its end but the release of a lock that it held.
  // The first message names that lock. Only a worker that shares memory needs one.
  startThread(entry, fail, receive) {
    const worker = (entry as () => Worker)();
    const lock = crossOriginIsolated && crypto.randomUUID();
    worker.onmessage = ({ data }) => receive?.(data);
    worker.onerror = ({ message }) => fail(new Error(message ?? 'its script could not be loaded'));
    worker.postMessage(lock);
    return {
      post: (message) => worker.postMessage(message),
      hold() {},
      async stop(busy) {
        worker.terminate();
        if (busy && lock) await navigator.locks.request(lock, () => {});
      },
    };
  },
  onMessage(receive) {
    self.onmessage = ({ data: lock }) => {
      const locked = new Promise<void>((resolve) => {
        if (lock) void navigator.locks.request(lock, () => new Promise(() => resolve()));
        else resolve();
      });
      self.onmessage = ({ data }) => locked.then(() => receive(data)).catch(reportError);
    };
  },
  reply: (message) => postMessage(message),
  readFile(url) {
    const request = new XMLHttpRequest();
    try {
      request.open('GET', url, false);
      request.send();
    } catch {
      return undefined;
    }
    // Many servers answer for a missing file with their home page.
    const isPage = request.getResponseHeader('content-type')?.startsWith('text/html');
    return request.status === 200 && !isPage ? request.responseText : undefined;
  },
  print(text) {
    if (text) console.log(text.replace(/\n$/, ''));
  },
  // Nested timers are held back by 4 ms each, and messages are not.
  nextTurn(task) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      task();
    };
    port2.postMessage(undefined);
  },
};
