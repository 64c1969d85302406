// `await` gives up the turn even for a value that is at hand, so a loop of calls would reach the device only after its
// last. A generator goes straight on.

/** A function that waits with `yield* wait(promise)`. */
export type Steps<T = void> = Generator<PromiseLike<unknown>, T, unknown>;

const results = new WeakMap<PromiseLike<unknown>, unknown>();

/** A promise's result: at once if it has been waited for before, as a cached program's has. */
export function* wait<T>(promise: PromiseLike<T>): Steps<T> {
  if (!results.has(promise)) results.set(promise, yield promise);
  return results.get(promise) as T;
}

export function runSteps<T>(steps: Steps<T>, sent?: unknown): T | PromiseLike<T> {
  const next = steps.next(sent);
  if (next.done) return next.value;
  return Promise.resolve(next.value).then((value) => runSteps(steps, value));
}

export function isSteps<T>(value: T | PromiseLike<T> | Steps<T>): value is Steps<T> {
  return (value as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag] === 'Generator';
}
