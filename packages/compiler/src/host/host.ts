/** Node starts a module by its URL. A bundler finds a browser's worker only where `new Worker(new URL(…))` is spelt out. */
export type ThreadEntry = URL | (() => Worker);

export interface Thread {
  post(message: unknown): void;
  /** Whether it keeps the process alive. */
  hold(held: boolean): void;
  /** If it may be `busy`, this resolves only once it can no longer touch memory. */
  stop(busy: boolean): Promise<unknown>;
}

/** What the backends that use this compiler need of their surroundings. An export condition picks Node or a browser. */
export interface Host {
  startThread<Message>(entry: ThreadEntry, fail: (error: Error) => void, receive?: (message: Message) => void): Thread;
  /** Within a thread: receives what its owner posts, and posts back. */
  onMessage<Message>(receive: (message: Message) => void): void;
  reply(message: unknown): void;
  /** Within a thread: the text of an included file, if there is one. */
  readFile(path: string): string | undefined;
  /** Where a kernel's `printf` goes. */
  print(text: string): void;
  /** Runs `task` once the event loop has had a turn. */
  nextTurn(task: () => void): void;
}
