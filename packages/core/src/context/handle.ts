import { countHiddenMemory } from '../backend/index.js';

interface Releasable {
  release(): void;
}

/**
 * The lifetime of one backend object, which is released when its owner, its commands and its children are all done
 * with it. A handle never refers to the object that the user holds, so that object can be collected.
 */
export class Handle {
  /** The user may no longer use it, though commands may. */
  disposed = false;
  #users = 1;
  #owned = true;
  #object: Releasable | undefined;
  readonly #parent: Handle | undefined;
  readonly #children = new Set<Handle>();
  readonly #size: number;

  /** `size` is the device memory that the object takes for itself. */
  constructor(parent: Handle | undefined, object?: Releasable, size = 0) {
    this.#size = size;
    countHiddenMemory(size);
    this.#parent = parent;
    this.#object = object;
    if (!parent) return;
    parent.retain();
    parent.#children.add(this);
  }

  retain(): void {
    this.#users++;
  }

  release(): void {
    if (--this.#users > 0) return;
    this.#object?.release();
    this.#object = undefined;
    countHiddenMemory(-this.#size);
    if (!this.#parent) return;
    this.#parent.#children.delete(this);
    this.#parent.release();
  }

  /** Keeps it alive while the backend works on it. */
  async during<T>(work: () => T | Promise<T>): Promise<T> {
    this.retain();
    try {
      return await work();
    } finally {
      this.release();
    }
  }

  /** Gives up the owner's share. */
  forget(): void {
    if (!this.#owned) return;
    this.#owned = false;
    this.release();
  }

  /** Disposes of all that was made from it, too. */
  dispose(): void {
    this.disposed = true;
    for (const child of this.#children) child.dispose();
    this.forget();
  }
}

/** Calls `forget` on what stands behind an object once the user can no longer reach that object. */
export const collector = new FinalizationRegistry<{ forget(): void }>((state) => state.forget());
