/** What core needs of its surroundings. The `#host` import picks the one for Node or for a browser. */
export interface Host {
  environment(name: string): string | undefined;
  /** `name` is what diagnostics call the file, and `folder` is where its includes are looked for. */
  readFile(url: URL): Promise<{ bytes: Uint8Array; name: string; folder: string }>;
  resolveFolder(folder: string | URL): string;
  /** Calls back once the event loop has had a turn. */
  nextTurn(callback: () => void): void;
  /** As the program ends, reports the text that `lastWords` gives, if any, as a failure. */
  atExit(lastWords: () => string | undefined): void;
}
