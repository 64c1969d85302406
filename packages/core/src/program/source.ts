import { host } from '#host';
import type { SourceUnit } from '../backend/index.js';
import { ComputeError } from '../errors.js';
import { checkArray, checkOptions, checkRecord, invalid, mismatch } from '../validation.js';

export interface BuildOptions {
  /** Macros. `true` and `false` become 1 and 0. */
  readonly defines?: Readonly<Record<string, string | number | bigint | boolean>>;
  /** Where `#include` looks after the source file's own folder. */
  readonly includeDirs?: readonly (string | URL)[];
  /** Headers as text, by the name that `#include` uses. They are found before files. */
  readonly headers?: Readonly<Record<string, string>>;
  /** OpenCL flags, such as `-cl-mad-enable` or `-DN=4`. */
  readonly options?: readonly string[];
}

/** Gathers all that a backend needs to compile a source. */
export async function readSource(source: string | URL, options: BuildOptions): Promise<SourceUnit> {
  checkOptions(options, ['defines', 'includeDirs', 'headers', 'options'], 'a build');
  const parsed = parseFlags(options.options);
  const named = Object.entries(checkRecord(options.defines ?? {}, 'defines', 'an object such as { N: 4 }'));
  const defines = [...named, ...parsed.defines].map(([name, value]) => checkDefine(name, value));
  const folders = [...checkArray(options.includeDirs ?? [], 'includeDirs', 'folders'), ...parsed.includeDirs];
  const includeDirs = folders.map((folder) => {
    if (typeof folder === 'string' || folder instanceof URL) return host.resolveFolder(folder);
    throw mismatch('Each of includeDirs', 'a path or a URL', folder);
  });
  const headers = Object.fromEntries(
    Object.entries(checkRecord(options.headers ?? {}, 'headers', 'an object of texts by name')).map(([name, text]) => {
      if (typeof text !== 'string') throw mismatch(`The header ${name}`, 'a string', text);
      return [name, withoutMark(text)];
    }),
  );
  const { text, name, folder } = await readText(source);
  if (folder !== undefined) includeDirs.unshift(folder);
  return { text, name, includeDirs, headers, defines, flags: parsed.flags };
}

/** An entry may hold several flags, and the operand of `-D` or `-I` may hold spaces or be the next entry. */
export function parseFlags(options: readonly string[] = []) {
  const pieces = checkArray(options, 'options', "flags, such as ['-cl-mad-enable']").flatMap((option) => {
    if (typeof option !== 'string') throw mismatch('Each of options', 'a string', option);
    return option.trim().split(/(?<!\s)\s+(?=-(?:[DI]|cl-|(?:Werror|w|g)(?:\s|$)))/);
  });
  const defines: [string, string][] = [];
  const includeDirs: string[] = [];
  const flags: string[] = [];
  for (let index = 0; index < pieces.length; index++) {
    const piece = pieces[index]!;
    if (!/^-[DI]/.test(piece)) {
      flags.push(...(piece.match(/\S+/g) ?? []));
      continue;
    }
    const operand = piece.slice(2).trim() || pieces[++index];
    if (!operand) throw invalid(`The flag ${piece} needs an operand, as in -DN=4 or -I include.`);
    const [name, ...value] = operand.split('=');
    if (piece[1] === 'I') includeDirs.push(operand.replace(/^"(.*)"$/, '$1'));
    else defines.push([name!, value.length > 0 ? value.join('=') : '1']);
  }
  return { defines, includeDirs, flags };
}

function checkDefine(name: string, value: unknown): [string, string] {
  if (!/^[A-Za-z_]\w*(\([\w\s,.]*\))?$/.test(name)) {
    throw invalid(`'${name}' cannot be defined. A macro's name is an identifier, as in N or MAX(a,b).`);
  }
  if (typeof value === 'boolean') return [name, value ? '1' : '0'];
  if (typeof value === 'bigint') return [name, String(value)];
  if (typeof value === 'number') return [name, Number.isFinite(value) ? String(value) : String(value).toUpperCase()];
  if (typeof value === 'string' && !/[\r\n]/.test(value)) return [name, value];
  throw mismatch(`The define ${name}`, 'a number, a boolean or one line of text', value);
}

async function readText(source: string | URL): Promise<{ text: string; name: string; folder?: string }> {
  if (typeof source === 'string' && !source.startsWith('file:')) {
    if (/^[^\n;{}#*]+\.cl$/.test(source) && !source.startsWith('//')) {
      throw invalid(`'${source}' looks like a path. Pass a file as a URL: new URL('kernel.cl', import.meta.url).`);
    }
    return { text: withoutMark(source), name: '<source>' };
  }
  if (typeof source !== 'string' && !(source instanceof URL)) {
    throw mismatch('The source', 'OpenCL C text or the URL of a .cl file', source);
  }
  try {
    const { bytes, name, folder } = await host.readFile(new URL(source));
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
    return { text: new TextDecoder(encoding).decode(bytes), name, folder };
  } catch (cause) {
    if (cause instanceof ComputeError) throw cause;
    throw new ComputeError('INVALID_ARGUMENT', `Cannot read ${source}: ${(cause as Error).message}`, { cause });
  }
}

function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, '');
}
