// Drivers disagree on quoting in options, and cache builds without looking at headers. So defines go into the text,
// and headers into a folder with a fresh name, where `#line` keeps every position the user's own.
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { ComputeError } from '@sdk/core/backend';
import { INCLUDE, type Source, type SourceFile } from './source.js';

export interface StagedSource {
  readonly text: string;
  readonly flags: readonly string[];
  /** Puts the user's paths and line numbers into a driver's log. */
  restorePositions(log: string): string;
}

/** What goes after the defines, and the paths that stand for the user's. */
interface Staging {
  readonly text: string;
  readonly flags: readonly string[];
  readonly copies: readonly { path: string; name: string }[];
  readonly links: readonly { path: string; target: string }[];
}

/** What diagnostics call the lines made from `defines`. */
export const DEFINES_FILE = '<defines>';

export const defineLines = ({ defines }: Source): string =>
  defines.map(([name, value]) => `#define ${name} ${value.replace(/\\?\r?\n/g, ' ')}\n`).join('');

/** The staged files last until `use` has settled. */
export async function withStaged<T>(
  source: Source,
  firstLine: string,
  use: (staged: StagedSource) => Promise<T>,
): Promise<T> {
  const main = source.files[0]!;
  if (!source.search && Object.keys(main.includes).length === 0) {
    return use(assemble(source, firstLine, { text: redirect(main, ''), flags: [], copies: [], links: [] }));
  }
  const folder = await mkdtemp(join(resolve(tmpdir()), 'clsdk-')).catch(cannotStage);
  try {
    return await use(
      assemble(source, firstLine, await (source.search ? linkFolders : copyHeaders)(source, folder).catch(cannotStage)),
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function assemble(source: Source, firstLine: string, { text, flags, copies, links }: Staging): StagedSource {
  const { name } = source.files[0]!;
  // NVIDIA's messages ignore `#line`, and call the text `<kernel>`.
  const lastDefine = source.defines.length + 2;
  const inText = (line: number) =>
    line <= lastDefine ? `${DEFINES_FILE}:${line - 2}` : `${name}:${line - lastDefine - 2}`;
  function restorePosition(whole: string, file: string, line: string): string {
    const copy = copies.find(({ path }) => path === file);
    if (copy) return `${copy.name}:${Number(line) - 1}`;
    return file === '<kernel>' ? inText(Number(line)) : whole;
  }
  return {
    // The line between ends a define that has a backslash last, and keeps drivers' caches off linked folders.
    text: `${firstLine}\n${lineOne(DEFINES_FILE)}${defineLines(source)}// ${flags.join(' ')}\n${text}`,
    flags: [...flags, ...source.flags],
    restorePositions: (log) =>
      links
        .reduce((restored, { path, target }) => restored.replaceAll(path, () => target), log)
        .replace(/^(.+?):(\d+)(?=:)/gm, restorePosition),
  };
}

function cannotStage(cause: Error): never {
  const message = `Headers reach the driver through a temporary folder (${cause.message}): set TMPDIR to a writable one.`;
  throw new ComputeError('BUILD_FAILED', message, { cause });
}

const lineOne = (name: string) => `#line 1 "${name.replace(/[\\"]/g, '\\$&').replace(/[\r\n]/g, ' ')}"\n`;

/**
 * Our compiler takes both for a space. Drivers stop quietly at a null character, and refuse the no-break spaces of code
 * pasted from a web page. Columns count bytes, so those are kept.
 */
const plainSpaces = (text: string) =>
  text.replaceAll('\0', ' ').replace(/"(?:[^"\\\n]|\\.)*"|\u00a0/g, (match) => (match === '\u00a0' ? '  ' : match));

function redirect({ name, text, includes }: SourceFile, folder: string): string {
  const redirected = text.replace(INCLUDE, (whole, before: string, directive: string, spelling: string) => {
    if (Object.hasOwn(includes, spelling)) return `${before}${directive}"${folder}/${includes[spelling]}.h"`;
    if (spelling[0] === '<') return whole;
    return `${before}${directive.replace('include', 'error')} ${spelling} was not found in headers or includeDirs`;
  });
  return lineOne(name) + plainSpaces(redirected);
}

async function copyHeaders({ files }: Source, folder: string): Promise<Staging> {
  const copies = files.map((file, index) => ({
    path: `${folder}/${index}.h`,
    name: file.name,
    text: redirect(file, folder),
  }));
  for (const { path, text } of copies) await writeFile(path, text);
  return { text: copies[0]!.text, flags: [], copies, links: [] };
}

/** When a macro names a header, the driver does the search. */
async function linkFolders({ files, search }: Source, folder: string): Promise<Staging> {
  const given = join(folder, 'headers');
  const copies = Object.entries(search!.headers)
    .map(([name, text]) => ({ path: join(given, name), name, text }))
    .filter(({ path }) => path.startsWith(given + sep));
  for (const { path, name, text } of copies) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, lineOne(name) + text.replace(/^\uFEFF/, ''));
  }
  const links = search!.includeDirs.map((target, index) => ({ target, path: join(folder, `${index}.d`) }));
  for (const { target, path } of links) await symlink(target, path, 'junction');
  const flags = [given, ...links.map(({ path }) => path)].map((path) =>
    /\s/.test(path) ? `-I "${path}"` : `-I ${path}`,
  );
  return { text: lineOne(files[0]!.name) + plainSpaces(files[0]!.text), flags, copies, links };
}
