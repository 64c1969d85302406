/** A queue whose `shift` takes constant time however long it grows, which an array's does not. */
export class Fifo<T> {
  #front: T[] = [];
  #back: T[] = [];

  get length(): number {
    return this.#front.length + this.#back.length;
  }

  get first(): T | undefined {
    return this.#front.length > 0 ? this.#front[this.#front.length - 1] : this.#back[0];
  }

  push(item: T): void {
    this.#back.push(item);
  }

  unshift(item: T): void {
    this.#front.push(item);
  }

  /** It must not be empty. */
  shift(): T {
    if (this.#front.length === 0) [this.#front, this.#back] = [this.#back.reverse(), this.#front];
    return this.#front.pop()!;
  }

  toArray(): T[] {
    return this.#front.toReversed().concat(this.#back);
  }

  drain(): T[] {
    const items = this.toArray();
    this.#front = [];
    this.#back = [];
    return items;
  }
}
