// Moves an access's elements for every lane. Runs of narrow elements, such as a `uchar4`, move as whole words.
import type { Load, Store } from '@sdk/compiler/ir';
import { ELEMENTS } from '@sdk/compiler/ir';
import { spanOf } from '@sdk/compiler/passes';
import { type Expression, op } from '../../wasm/expression.js';
import { type Gang, times, type Vector, words } from '../gang.js';
import { type Addresses, loadWords, storeWords, type WordLayout } from './words.js';

function layoutOf(access: Load | Store, spread: number): WordLayout {
  const { size } = ELEMENTS[access.element];
  const span = spanOf(access);
  if (size < 4 && spread === 1 && span % 4 === 0) return { size: 4, count: span / 4, step: 4, signed: false };
  return { size, count: span / size, step: size * spread, signed: access.element[0] === 'i' };
}

export function loadElements(gang: Gang, access: Load | Store, addresses: Addresses, spread: number): Vector[] {
  const layout = layoutOf(access, spread);
  const { size } = ELEMENTS[access.element];
  const loaded = loadWords(gang, addresses, layout);
  if (layout.size === size) return loaded;
  const bits = 8 * size;
  const extract = (register: Expression, part: number) =>
    access.element[0] === 'i'
      ? op('i32x4.shr_s', op('i32x4.shl', register, 32 - bits * (part + 1)), 32 - bits)
      : op('v128.and', op('i32x4.shr_u', register, bits * part), lowBits(gang, bits));
  return loaded.flatMap((word) => times(4 / size, (part) => word.map((each) => gang.code.let(extract(each, part)))));
}

export function storeElements(gang: Gang, access: Store, addresses: Addresses, spread: number, values: Vector[]): void {
  const layout = layoutOf(access, spread);
  const { size } = ELEMENTS[access.element];
  const bits = 8 * size;
  const parts = layout.size / size;
  const join = (word: number, register: number) =>
    times(parts, (part) =>
      op('i32x4.shl', op('v128.and', values[word * parts + part]![register]!, lowBits(gang, bits)), bits * part),
    ).reduce((a, b) => op('v128.or', a, b));
  const joined = () => times(layout.count, (word) => values[0]!.map((_, index) => gang.code.let(join(word, index))));
  storeWords(gang, addresses, layout, parts === 1 ? values : joined());
}

const lowBits = (gang: Gang, bits: number) => words(gang, () => 2 ** bits - 1);
