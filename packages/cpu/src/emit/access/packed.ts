// Contiguous bytes and shorts, one for each lane, which move as whole registers.
import type { Load, Store } from '@sdk/compiler/ir';
import { ELEMENTS } from '@sdk/compiler/ir';
import { type Expression, memory } from '../../wasm/expression.js';
import { type Gang, times } from '../gang.js';
import { narrowToBytes } from '../shorts.js';
import { shortsOf } from '../values.js';
import type { Addresses } from './words.js';

export function isPacked(access: Load | Store, step: number | undefined): boolean {
  const { size } = ELEMENTS[access.element];
  return size < 4 && step === size && (access.kind === 'load' ? access.results : access.values).length === 1;
}

/** Gives 16-bit lanes. */
export function loadPacked({ lanes }: Gang, { element }: Load, addresses: Addresses): Expression[] {
  const name = { i8: 'load8x8_s', u8: 'load8x8_u' }[element as string] ?? 'load';
  return times(lanes / 8, (register) => memory(`v128.${name}`, ...addresses.at(8 * register)));
}

export function storePacked(gang: Gang, { element, values }: Store, addresses: Addresses): void {
  const { size } = ELEMENTS[element];
  const shorts = shortsOf(gang, values[0]!);
  const bits = 8 * size * gang.lanes;
  for (const [index, register] of (size === 1 ? narrowToBytes(gang, values[0]!, shorts) : shorts).entries()) {
    const [name, lane] = bits < 128 ? [`store${bits}_lane`, 0] : ['store'];
    gang.code.emit(memory(`v128.${name}`, ...addresses.at((16 / size) * index), [register], lane));
  }
}
