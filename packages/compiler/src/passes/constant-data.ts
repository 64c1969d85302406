import type { Constant, Load } from '../ir/index.js';
import { constant, ELEMENTS } from '../ir/index.js';
import { isInBounds } from './ranges.js';

/** What a load gives, if it reads a fixed place in a `__constant` variable. */
export function readConstantData(load: Load): Constant[] | undefined {
  const { root, offset, element } = load;
  if (root.kind !== 'root' || root.object.kind !== 'variable' || offset.kind !== 'constant') return undefined;
  const { initial, pointers } = root.object;
  if (!initial || pointers?.length || !isInBounds(load)) return undefined;
  const view = new DataView(initial.buffer, initial.byteOffset, initial.byteLength);
  const { size, type } = ELEMENTS[element];
  return load.results.map((_, index) => {
    const at = Number(offset.bits) + index * size;
    if (size === 8) return { kind: 'constant', type, bits: view.getBigInt64(at, true) };
    if (size === 4) return { kind: 'constant', type, bits: view.getInt32(at, true) };
    if (size === 2) return constant(type, element === 'i16' ? view.getInt16(at, true) : view.getUint16(at, true));
    return constant(type, element === 'i8' ? view.getInt8(at) : view.getUint8(at));
  });
}
