// OpenCL C's types as TypeScript spells them.
import { type Layout, type Parameter, SCALAR_ARRAYS, type ScalarName } from '@sdk/core';

/** A longer array is not written out as a tuple. */
const LONGEST_TUPLE = 16;

/** Names of structs, by `keyOf` their layouts. */
export type Names = ReadonlyMap<string, string>;

export const keyOf = (layout: Layout) => JSON.stringify(layout);

export const layoutOf = (parameter: Parameter) =>
  parameter.kind === 'value' ? parameter.layout : parameter.kind === 'pointer' ? parameter.pointee : undefined;

const spellScalar = (scalar: ScalarName) => (scalar.endsWith('long') ? 'bigint | number' : 'number');

const spellList = (item: string, length: number) =>
  length > LONGEST_TUPLE ? `readonly (${item})[]` : `readonly [${Array(length).fill(item).join(', ')}]`;

export function spellValue(layout: Layout, names: Names): string {
  switch (layout.kind) {
    case 'scalar':
      return spellScalar(layout.scalar);
    case 'vector':
      return spellList(spellScalar(layout.scalar), layout.length);
    case 'array':
      return spellList(spellValue(layout.element, names), layout.length);
    case 'opaque':
      return 'ArrayBuffer';
    default:
      return names.get(keyOf(layout)) ?? spellRecord(layout, names);
  }
}

/** A union is given as one of its members. */
export function spellRecord({ kind, fields }: Layout & { kind: 'struct' | 'union' }, names: Names): string {
  const members = fields.map(
    ({ name, layout }) => `${/^[\w$]+$/.test(name) ? name : JSON.stringify(name)}: ${spellValue(layout, names)}`,
  );
  return kind === 'struct' ? `{ ${members.join('; ')} }` : members.map((member) => `{ ${member} }`).join(' | ');
}

export function spellArgument(parameter: Parameter, names: Names): string {
  if (parameter.kind === 'value') return spellValue(parameter.layout, names);
  if (parameter.kind !== 'pointer') return parameter.kind === 'image' ? 'sdk.DeviceImage' : 'sdk.Sampler';
  const arrays = arraysFor(parameter.pointee);
  const element = arrays.length > 0 ? `<${arrays.join(' | ')}>` : '';
  return parameter.space === 'local' ? `sdk.LocalMemory${element}` : `sdk.DeviceBuffer${element} | null`;
}

/** As a launch has it: signed and unsigned stand in for each other. None where any will do. */
function arraysFor(pointee: Layout): string[] {
  if (pointee.kind === 'array') return arraysFor(pointee.element);
  if (!('scalar' in pointee)) return [];
  const { name } = SCALAR_ARRAYS[pointee.scalar];
  const both = [name.replace('Uint', 'Int'), name.replace('Int', 'Uint')];
  return [...new Set([name, ...both, ...(name.endsWith('nt8Array') ? ['Uint8ClampedArray'] : [])])];
}
