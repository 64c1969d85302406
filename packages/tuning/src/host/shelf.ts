/** Texts by group and name. A write is whole or absent, whoever else writes and whenever the writer dies. */
export interface Shelf {
  /** For messages. */
  readonly location: string;
  list(group: string): Promise<string[]>;
  read(group: string, name: string): Promise<string | undefined>;
  write(group: string, name: string, text: string): Promise<void>;
  remove(group: string, name: string): Promise<void>;
}
