// All that the backend needs of Node.
import { readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parentPort, Worker } from 'node:worker_threads';
import { QUICK_START } from '@sdk/compiler/thread';

export interface Thread {
  post(message: unknown): void;
  /** Whether it keeps the process alive. */
  hold(held: boolean): void;
  stop(): Promise<unknown>;
}

export const coreCount = availableParallelism;

export const processorName = () => cpus()[0]?.model.trim() || 'CPU';

export function print(text: string): void {
  process.stdout.write(text);
}

export function readFile(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

export function startThread(url: URL, onError: (error: Error) => void): Thread {
  const worker = new Worker(url, QUICK_START).on('error', onError);
  worker.unref();
  return {
    post: (message) => worker.postMessage(message),
    hold: (held) => (held ? worker.ref() : worker.unref()),
    stop: () => worker.terminate(),
  };
}

/** Within a thread: receives what its owner posts. */
export function onMessage<Message>(receive: (message: Message) => void): void {
  parentPort?.on('message', receive);
}

/** Runs `task` once the event loop has had a turn. */
export const nextTurn: (task: () => void) => void = setImmediate;
