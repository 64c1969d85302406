import type { Context } from '@sdk/core';

/** State that is made at its first use in a context, and is collected with that context. */
export function perContext<T>(make: (context: Context) => T): (context: Context) => T {
  const states = new WeakMap<Context, T>();
  return (context) => {
    if (!states.has(context)) states.set(context, make(context));
    return states.get(context)!;
  };
}

/**
 * Makes a key's value once. A failure is not kept, so the next call tries again. Past `most` entries the oldest is left
 * to the garbage collector, since a pending call may still hold it.
 */
export function remember<T>(cache: Map<string, Promise<T>>, key: string, make: () => Promise<T>, most = 1024) {
  const known = cache.get(key);
  if (known) return known;
  if (cache.size >= most) cache.delete(cache.keys().next().value!);
  const made = make();
  cache.set(key, made);
  made.catch(() => cache.delete(key));
  return made;
}
