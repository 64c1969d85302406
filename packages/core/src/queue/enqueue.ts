import type { Handle } from '../context/handle.js';
import { checkUsable, Resource, type Scope } from '../context/resource.js';
import { Failure } from '../scheduling/failure.js';
import { InnerLane } from '../scheduling/inner-lane.js';
import type { Lane, Role } from '../scheduling/lane.js';
import { abortError, abortOnSignal } from '../scheduling/signals.js';
import { Awaitable, NOTHING, Task } from '../scheduling/task.js';
import { asComputeError, checkArray, mismatch } from '../validation.js';
import type { CommandOptions, Work } from './work.js';

/** Checks `after` and `signal`. It comes before a task is made, since a task holds its resources until it ends. */
export function readWaits({ after, signal }: CommandOptions): readonly Task[] {
  if (signal !== undefined && !(signal instanceof AbortSignal)) throw mismatch('signal', 'an AbortSignal', signal);
  if (after === undefined) return NOTHING;
  return Array.from(checkArray(after, 'after', 'events'), (event) => {
    if (event instanceof Awaitable) return event.task;
    throw mismatch('Each of after', 'the event that a command returned, not awaited', event);
  });
}

export function enqueue<T>(lane: Lane, task: Task<T>, after: readonly Task[], role: Role, signal?: AbortSignal) {
  lane.add(task, signal?.aborted ? [...after, abortedBy(signal)] : after, role);
  if (signal && task.state !== 'ended') abortOnSignal(task, signal);
  lane.stream.poll();
  return task;
}

export function enqueueWork<T>(lane: Lane, { commands, uses, result }: Work<T>, options: CommandOptions, role: Role) {
  const after = readWaits(options);
  const handles = uses.map((resource) => resource.handle);
  const task = new Task(commands.length === 1 ? commands[0] : undefined, handles, result);
  if (commands.length > 1) {
    task.inner = new InnerLane(lane.stream, task);
    for (const command of commands) task.inner.add(new Task(command, NOTHING), NOTHING);
    task.inner.seal();
  }
  return enqueue(lane, task, after, role, options.signal);
}

export interface CompoundOptions extends CommandOptions {
  /** What the inner commands use of the caller's. It stays usable inside even if the caller disposes of it. */
  readonly uses?: readonly Resource[];
}

export function enqueueCompound<T>(
  lane: Lane,
  scope: Scope,
  options: CompoundOptions,
  expand: (lane: Lane, scope: Scope) => T | PromiseLike<T>,
): Task<T> {
  const after = readWaits(options);
  const borrowed = new Set<Handle>(scope.borrowed);
  for (const resource of checkArray(options.uses ?? [], 'uses', 'buffers, images or kernels')) {
    if (!(resource instanceof Resource)) throw mismatch('Each of uses', 'a buffer, an image or a kernel', resource);
    checkUsable(resource, scope, 'A buffer or other resource that the command uses');
    borrowed.add(resource.handle);
  }
  const task = new Task<T>(undefined, [...borrowed]);
  const inner = new InnerLane(lane.stream, task);
  task.inner = inner;
  enqueue(lane, task, after, 'command', options.signal);
  if (inner.closed) return task;

  const { context } = scope;
  context.state.expanding++;
  const seal = () => {
    context.state.expanding--;
    inner.seal();
  };
  const complete = (value: T) => {
    task.value = value;
    seal();
  };
  const fail = (error: unknown) => {
    task.lane?.fail(task, new Failure(asComputeError(error, 'ABORTED')));
    seal();
  };
  let result: T | PromiseLike<T>;
  try {
    result = expand(inner, { context, borrowed });
  } catch (error) {
    result = Promise.reject(error);
  }
  // An inner event is taken for its result without being awaited, so that later commands need not wait for its end.
  if (result instanceof Task && result.lane === inner && !result.inner) complete(result.value as T);
  else if (isPromiseLike(result)) Promise.resolve(result).then(complete, fail);
  // Sealed now, it does not hold back the caller's next commands until the caller yields.
  else complete(result as T);
  return task;
}

function isPromiseLike<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as Partial<PromiseLike<T>> | undefined)?.then === 'function';
}

/** A dependency that has failed, so that a command whose signal was aborted beforehand never runs. */
function abortedBy(signal: AbortSignal): Task {
  const task = new Task(undefined, NOTHING);
  task.end(new Failure(abortError(signal)));
  return task;
}
