// A unit together with every header that it can reach, read once. What is hashed, what the driver compiles and what a
// binary keeps are then the same text, whatever happens to the files.
import { readFile } from 'node:fs/promises';
import { dirname, isAbsolute, posix, resolve } from 'node:path';
import type { SourceUnit } from '@sdk/core/backend';

/** Part of the stored format: see binary.ts. */
export interface Source {
  /** The unit's own text comes first. */
  readonly files: readonly SourceFile[];
  readonly defines: SourceUnit['defines'];
  readonly flags: readonly string[];
  /** Present when a macro names a header, so that only the driver can tell which files are read. */
  readonly search?: Pick<SourceUnit, 'includeDirs' | 'headers'>;
}

export interface SourceFile {
  readonly name: string;
  readonly text: string;
  /** From a header as spelled, with its quotes or brackets, to its index in `files`. One not found is left out. */
  readonly includes: Record<string, number>;
}

const GAP = String.raw`(?:[ \t]|/\*(?:[^*\n]|\*(?!/))*\*/|\\\r?\n)*`;
/** Groups: what precedes the `#`, the directive, the header. It also matches in comments and skipped branches. */
export const INCLUDE = new RegExp(
  String.raw`((?:^|\*/)[ \t]*)(#${GAP}include\b${GAP})("[^"\r\n]*"|<[^>\r\n]*>)?`,
  'gm',
);

export const readText = async (path: string): Promise<string | undefined> =>
  (await readFile(path, 'utf8').catch(() => undefined))?.replace(/^\uFEFF/, '');

export async function gatherSource(unit: SourceUnit): Promise<Source> {
  const { defines, flags, includeDirs, headers } = unit;
  const files: SourceFile[] = [{ name: unit.name, text: unit.text, includes: {} }];
  const indexes = new Map([[unit.name, 0]]);
  let computed = false;

  async function indexOf(name: string, text: string | Promise<string | undefined>): Promise<number | undefined> {
    const found = await text;
    if (found !== undefined && !indexes.has(name)) {
      indexes.set(name, files.push({ name, text: found.replace(/^\uFEFF/, ''), includes: {} }) - 1);
    }
    return indexes.get(name);
  }

  async function find(spelling: string, from: string): Promise<number | undefined> {
    const name = spelling.slice(1, -1);
    const given = [name, posix.join(posix.dirname(from), name)].find((key) => Object.hasOwn(headers, key));
    if (given !== undefined) return indexOf(given, headers[given]!);
    // An unknown <header> is left to the driver, which may look in the working directory.
    const folders = spelling[0] === '<' ? [...includeDirs, '.'] : [dirname(from), ...includeDirs].filter(isAbsolute);
    for (const path of isAbsolute(name) ? [name] : folders.map((folder) => resolve(folder, name))) {
      const index = indexes.get(path) ?? (await indexOf(path, readText(path)));
      if (index !== undefined) return index;
    }
    return undefined;
  }

  for (const { name, text, includes } of files) {
    computed ||= /\b(__has_include|include_next)\b/.test(text);
    for (const [, , , spelling] of text.includes('include') ? text.matchAll(INCLUDE) : []) {
      computed ||= spelling === undefined;
      const index = spelling === undefined ? undefined : await find(spelling, name);
      if (index !== undefined) includes[spelling!] = index;
    }
  }
  return { files, defines, flags, ...(computed && { search: { includeDirs, headers } }) };
}
