// The files that a source may include under any macros, found without compiling it.
import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import type { SourceUnit } from '@sdk/core/backend';

export const INCLUDE = /^([ \t]*#[ \t]*include[ \t]*)(["<])([^">\r\n]+)[">]/gm;

export interface IncludedFile {
  readonly text: string;
  /** The path that each of its `#include` names stands for. */
  readonly targets: ReadonlyMap<string, string>;
}

export function readText(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

/** `files` has the unit itself first, and then goes by path. `sought` has every path tried, found or not. */
export function findIncludes(unit: SourceUnit): { files: Map<string, IncludedFile>; sought: Set<string> } {
  const files = new Map<string, IncludedFile>();
  const sought = new Set<string>();
  const pending = [
    { path: unit.name, text: unit.text },
    ...Object.entries(unit.headers).map(([path, text]) => ({ path, text })),
  ];
  for (const { path, text } of pending) {
    if (files.has(path)) continue;
    const targets = new Map<string, string>();
    files.set(path, { text, targets });
    for (const [, , quote, name] of text.matchAll(INCLUDE)) {
      if (Object.hasOwn(unit.headers, name!)) continue;
      for (const folder of [...(quote === '"' && isAbsolute(path) ? [dirname(path)] : []), ...unit.includeDirs]) {
        const candidate = resolve(folder, name!);
        sought.add(candidate);
        const found = files.get(candidate)?.text ?? readText(candidate)?.replace(/^\uFEFF/, '');
        if (found === undefined) continue;
        targets.set(name!, candidate);
        pending.push({ path: candidate, text: found });
        break;
      }
    }
  }
  return { files, sought };
}
