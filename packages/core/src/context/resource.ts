import { ComputeError } from '../errors.js';
import { invalid, mismatch } from '../validation.js';
import type { Context } from './context.js';
import { collector, type Handle } from './handle.js';

/** Something that a context owns. */
export abstract class Resource implements Disposable {
  readonly context: Context;
  /** @internal */
  readonly handle: Handle;
  /** @internal What it was made from, which must not be collected first. */
  readonly base: Resource | undefined;

  /** @internal */
  constructor(context: Context, handle: Handle, base?: Resource) {
    this.context = context;
    this.handle = handle;
    this.base = base;
    if (handle !== base?.handle) collector.register(this, handle);
  }

  /** Frees it, and all that was made from it, once the commands that use it have ended. */
  dispose(): void {
    this.handle.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** Which resources a call may use. */
export interface Scope {
  readonly context: Context;
  /** Those that a compound command holds, which stay usable inside it after the user has disposed of them. */
  readonly borrowed?: ReadonlySet<Handle>;
}

export function disposed(what: string): ComputeError {
  return new ComputeError('DISPOSED', `${what} has been disposed. Make a new one, or dispose of it later.`);
}

export function checkUsable(resource: Resource, scope: Scope, what: string): void {
  if (resource.context !== scope.context) {
    throw invalid(`${what} belongs to another context. Make it from the context that uses it.`);
  }
  if (resource.handle.disposed && !scope.borrowed?.has(resource.handle)) throw disposed(what);
}

/** Makes the check that a value is a usable resource of one class. */
export function resourceCheck<T extends Resource>(
  is: (value: unknown) => value is T,
  expected: string,
): (value: unknown, scope: Scope, what: string) => T {
  return (value, scope, what) => {
    if (!is(value)) throw mismatch(what, expected, value);
    checkUsable(value, scope, what);
    return value;
  };
}
