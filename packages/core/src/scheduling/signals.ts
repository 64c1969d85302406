import { ComputeError } from '../errors.js';
import type { Task } from './task.js';

/** One listener serves all the tasks of a signal: Node warns past ten, and takes time in proportion to add each. */
const listening = new WeakMap<AbortSignal, { tasks: Set<Task>; listener: () => void }>();

export function abortError({ reason }: AbortSignal): ComputeError {
  const why = reason instanceof Error ? reason.message : String(reason);
  return new ComputeError('ABORTED', `The command was aborted by its signal: ${why}`, { cause: reason });
}

export function abortOnSignal(task: Task, signal: AbortSignal): void {
  const { tasks, listener } = listening.get(signal) ?? listen(signal);
  tasks.add(task);
  task.watch(() => {
    tasks.delete(task);
    if (tasks.size > 0) return;
    signal.removeEventListener('abort', listener);
    listening.delete(signal);
  });
}

function listen(signal: AbortSignal) {
  const tasks = new Set<Task>();
  const listener = () => {
    const error = abortError(signal);
    for (const task of tasks) task.lane?.abort(task, error);
  };
  signal.addEventListener('abort', listener);
  listening.set(signal, { tasks, listener });
  return { tasks, listener };
}
