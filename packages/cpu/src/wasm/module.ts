import { MOST_PAGES } from '../layout.js';
import type { Code } from './code.js';
import { unsignedLeb } from './encoding.js';
import { TYPE_CODES, type WasmType } from './opcodes.js';

const vector = (items: readonly (readonly number[])[]) =>
  items.reduce<number[]>((all, item) => all.concat(item), unsignedLeb(items.length));
const sized = (bytes: readonly number[]) => unsignedLeb(bytes.length).concat(bytes);
const name = (text: string) => sized([...new TextEncoder().encode(text)]);
const section = (id: number, items: readonly (readonly number[])[]) => [id].concat(sized(vector(items)));

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SHARED_MEMORY = [0x02, 0x03, 1, ...unsignedLeb(MOST_PAGES)];

export interface Import {
  readonly name: string;
  readonly parameters: readonly { readonly type: WasmType }[];
  readonly results: readonly WasmType[];
}

/** A module that takes the shared `memory` and its `imports` from `env`. `exports` name its own first functions. */
export function encodeModule(
  functions: readonly Code[],
  exports: readonly string[],
  imports: readonly Import[] = [],
): Uint8Array<ArrayBuffer> {
  const signatures = [...imports, ...functions].map(({ parameters, results }) => [
    0x60,
    ...sized(parameters.map(({ type }) => TYPE_CODES[type])),
    ...sized(results.map((type) => TYPE_CODES[type])),
  ]);
  const indices = functions.map((_, index) => unsignedLeb(imports.length + index));
  const imported = imports.map((each, index) => [...name('env'), ...name(each.name), 0x00, ...unsignedLeb(index)]);
  const exported = exports.map((text, index) => [...name(text), 0x00, ...indices[index]!]);
  const bodies = functions.map((code) => sized(code.encode()));
  return Uint8Array.from(
    HEADER.concat(
      section(1, signatures),
      section(2, [[...name('env'), ...name('memory'), ...SHARED_MEMORY], ...imported]),
      section(3, indices),
      section(7, exported),
      section(10, bodies),
    ),
  );
}

export function withCustomSection(module: Uint8Array, title: string, text: string): Uint8Array<ArrayBuffer> {
  const contents = new TextEncoder().encode(text);
  const header = [0, ...unsignedLeb(name(title).length + contents.length), ...name(title)];
  const bytes = new Uint8Array(module.length + header.length + contents.length);
  bytes.set(module);
  bytes.set(header, module.length);
  bytes.set(contents, module.length + header.length);
  return bytes;
}
