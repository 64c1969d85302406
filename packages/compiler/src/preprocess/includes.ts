import type { SourceUnit } from '@sdk/core/backend';
import type { ReadFile } from '../target.js';

/** Finds the files of `#include`, and remembers those that it read. */
export class Includes {
  readonly files = new Map<string, string>();
  readonly #unit: SourceUnit;
  readonly #readFile: ReadFile;

  constructor(unit: SourceUnit, readFile: ReadFile) {
    this.#unit = unit;
    this.#readFile = readFile;
  }

  /** A name in quotes is first sought beside `includer`. */
  find(name: string, includer: string | undefined): { path: string; text: string } | undefined {
    const { headers, includeDirs } = this.#unit;
    const beside = includer?.match(/^.*[\\/]/s)?.map((folder) => normalize(folder + name)) ?? [];
    const header = [...beside, name, normalize(name)].find((path) => Object.hasOwn(headers, path));
    if (header !== undefined) return { path: header, text: headers[header]! };

    const paths = isAbsolute(name) ? [name] : [...beside, ...includeDirs.map((folder) => `${folder}/${name}`)];
    for (const path of paths.filter(isAbsolute).map(normalize)) {
      const text = this.files.get(path) ?? this.#readFile(path);
      if (text === undefined) continue;
      this.files.set(path, text);
      return { path, text };
    }
    return undefined;
  }
}

const isAbsolute = (path: string) => /^(?:[\\/]|[A-Za-z]+:)/.test(path);

/** One spelling for each file, so that `#pragma once` knows it again. */
function normalize(path: string): string {
  const root = /^(?:[A-Za-z]+:)?[\\/]*/.exec(path)![0];
  const parts: string[] = [];
  for (const part of path.slice(root.length).split(/[\\/]/)) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return root + parts.join('/');
}
