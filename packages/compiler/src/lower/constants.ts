// An expression is constant if lowering it needs no statement, so the language's arithmetic is written only once.
import type { Expression, Initializer, VariableSymbol } from '../check/tree.js';
import { isAggregate } from '../check/types.js';
import { type Constant, ELEMENTS, type MemoryObject, type Value } from '../ir/index.js';
import { Builder } from './builder.js';
import { lowerValues } from './expressions.js';
import { Frame, type Linkage, variableObject } from './frame.js';
import { memoryElement, packPointer } from './values.js';

const NOT_CONSTANT = Symbol('not constant');

function refuse(): never {
  throw NOT_CONSTANT;
}

class Folder extends Builder {
  override emit = refuse;
}

class ConstantFrame extends Frame {
  override allocate = refuse;
}

const folder = new Folder();
const placeholder: Linkage['objectOf'] = ({ name, type }) => variableObject(name, 'constant', type);

function fold(expression: Expression, objectOf: Linkage['objectOf']): readonly Value[] | undefined {
  const linkage = {
    objectOf: (symbol: VariableSymbol) => (symbol.qualifiers.space === 'constant' ? objectOf(symbol) : refuse()),
    procedureOf: refuse,
    printing: refuse,
  };
  try {
    return lowerValues(
      new ConstantFrame(folder, linkage, { values: lowerValues, aggregate: refuse, block: refuse }),
      expression,
    );
  } catch (error) {
    if (error === NOT_CONSTANT) return undefined;
    throw error;
  }
}

/** The components of a constant number or vector. */
export function constantValues(expression: Expression): readonly Constant[] | undefined {
  const values = fold(expression, placeholder);
  return values?.every((value) => value.kind === 'constant') ? values : undefined;
}

/** An initialiser's entries, with those of the compound literals in it. */
function flatten({ entries }: Initializer, base = 0): { offset: number; value: Expression }[] {
  return entries.flatMap(({ offset, value }) =>
    value.kind === 'literal' ? flatten(value.symbol.initializer!, base + offset) : { offset: base + offset, value },
  );
}

export function firstNonConstant(initializer: Initializer): Expression | undefined {
  const varies = (value: Expression) =>
    value.kind !== 'constant' && (isAggregate(value.type) || !fold(value, placeholder));
  return flatten(initializer).find(({ value }) => varies(value))?.value;
}

/** The object is registered before it is filled, since it may point to itself. */
export function constantObject(
  { name, type, align, initializer }: VariableSymbol,
  register: (object: MemoryObject) => void,
  objectOf: Linkage['objectOf'],
): void {
  const shape = variableObject(name, 'constant', type, align);
  const initial = new Uint8Array(shape.size);
  const pointers: { at: number; object: MemoryObject; offset: number }[] = [];
  register({ ...shape, initial, pointers });

  const view = new DataView(initial.buffer);
  for (const { offset, value } of flatten(initializer!)) {
    let values = fold(value, objectOf)!;
    const [first, second] = values;
    if (first?.kind === 'root') {
      pointers.push({ at: offset, object: first.object, offset: Number((second as Constant).bits) });
      continue;
    }
    if (value.type.kind === 'pointer') values = [packPointer(folder, values)];
    const { size } = ELEMENTS[memoryElement(value.type)];
    for (const [index, { bits }] of (values as readonly Constant[]).entries()) {
      const at = offset + index * size;
      if (typeof bits === 'bigint') view.setBigInt64(at, bits, true);
      else for (let byte = 0; byte < size; byte++) initial[at + byte] = bits >> (8 * byte);
    }
  }
}
