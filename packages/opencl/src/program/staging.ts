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
  /** Puts the user's paths into a driver's log. */
  restorePaths(log: string): string;
}

/** What diagnostics call the lines made from `defines`. */
export const DEFINES_FILE = '<defines>';

export const defineLines = ({ defines }: Source): string =>
  defines.map(([name, value]) => `#define ${name} ${value.replace(/\\?\r?\n/g, ' ')}\n`).join('');

/** The staged files last until `use` has settled. */
export async function withStaged<T>(source: Source, use: (staged: StagedSource) => Promise<T>): Promise<T> {
  const prologue = `${lineOne(DEFINES_FILE)}${defineLines(source)}\n`;
  const main = source.files[0]!;
  if (!source.search && Object.keys(main.includes).length === 0) {
    return use({ text: prologue + redirect(main, ''), flags: source.flags, restorePaths: (log) => log });
  }
  const folder = await mkdtemp(join(resolve(tmpdir()), 'clsdk-')).catch(cannotStage);
  try {
    const staged = await (source.search ? linkFolders : copyHeaders)(source, folder).catch(cannotStage);
    return await use({ ...staged, text: prologue + staged.text });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function cannotStage(cause: Error): never {
  const message = `Headers reach the driver through a temporary folder (${cause.message}): set TMPDIR to a writable one.`;
  throw new ComputeError('BUILD_FAILED', message, { cause });
}

const lineOne = (name: string) => `#line 1 "${name.replace(/[\\"]/g, '\\$&').replace(/[\r\n]/g, ' ')}"\n`;

function redirect({ name, text, includes }: SourceFile, folder: string): string {
  const redirected = text.replace(INCLUDE, (whole, before: string, directive: string, spelling: string) => {
    if (Object.hasOwn(includes, spelling)) return `${before}${directive}"${folder}/${includes[spelling]}.h"`;
    if (spelling[0] === '<') return whole;
    return `${before}${directive.replace('include', 'error')} ${spelling} was not found in headers or includeDirs`;
  });
  return lineOne(name) + redirected;
}

async function copyHeaders({ files, flags }: Source, folder: string): Promise<StagedSource> {
  const texts = files.map((file) => redirect(file, folder));
  for (const [index, text] of texts.entries()) await writeFile(join(folder, `${index}.h`), text);
  const restorePaths = (log: string) =>
    files.reduce((text, { name }, index) => text.replaceAll(`${folder}/${index}.h`, () => name), log);
  return { text: texts[0]!, flags, restorePaths };
}

async function linkFolders({ files, flags, search }: Source, folder: string): Promise<StagedSource> {
  const given = join(folder, 'headers');
  for (const [name, text] of Object.entries(search!.headers)) {
    const path = join(given, name);
    if (!path.startsWith(given + sep)) continue;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, lineOne(name) + text.replace(/^\uFEFF/, ''));
  }
  const links = search!.includeDirs.map((target, index) => ({ target, path: join(folder, `${index}.d`) }));
  for (const { target, path } of links) await symlink(target, path, 'junction');
  const folders = [given, ...links.map(({ path }) => path)];
  return {
    text: `// ${folder}\n${lineOne(files[0]!.name)}${files[0]!.text}`,
    flags: [...folders.map((path) => (/\s/.test(path) ? `-I "${path}"` : `-I ${path}`)), ...flags],
    restorePaths: (log) => links.reduce((text, { target, path }) => text.replaceAll(path, () => target), log),
  };
}
