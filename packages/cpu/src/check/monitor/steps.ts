// The log of the traced work-item and the watched element.
import { ELEMENTS, type Element, type Position } from '@sdk/compiler/ir';
import type { Step } from '../report.js';

const MOST_STEPS = 10_000;

export class Steps {
  readonly list: Step[] = [];
  omitted = 0;

  add(workItem: readonly number[], { file, line, sourceLine = '' }: Position, text: string): void {
    if (this.list.length === MOST_STEPS) this.omitted++;
    else this.list.push({ workItem, file, line, sourceLine, text });
  }
}

const scratch = new DataView(new ArrayBuffer(8));

export function formatNumber(bits: bigint, element: Element, unsigned: boolean): string {
  if (element[0] !== 'f')
    return String(BigInt[unsigned || element[0] === 'u' ? 'asUintN' : 'asIntN'](8 * ELEMENTS[element].size, bits));
  scratch.setBigInt64(0, bits, true);
  const value = element === 'f64' ? scratch.getFloat64(0, true) : scratch.getFloat32(0, true);
  if (Object.is(value, -0)) return '-0';
  for (let digits = 1; element === 'f32' && digits < 10; digits++)
    if (Math.fround(Number(value.toPrecision(digits))) === value) return String(Number(value.toPrecision(digits)));
  return String(value);
}

export const formatVector = (parts: readonly string[]) => (parts.length === 1 ? parts[0]! : `(${parts.join(', ')})`);
