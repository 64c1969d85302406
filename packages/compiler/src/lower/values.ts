// How C's types lie in IR values, and conversions between them.
import {
  BOOL,
  elementOf,
  isNumeric,
  LONG,
  lengthOf,
  type Numeric,
  type Scalar,
  type Type,
  ULONG,
} from '../check/types.js';
import { constant, ELEMENTS, type Element, type Value, type ValueType } from '../ir/index.js';
import type { Builder } from './builder.js';

const ELEMENT_OF: Readonly<Record<Scalar['name'], Element>> = {
  bool: 'u8',
  char: 'i8',
  uchar: 'u8',
  short: 'i16',
  ushort: 'u16',
  half: 'u16',
  int: 'i32',
  uint: 'i32',
  long: 'i64',
  ulong: 'i64',
  float: 'f32',
  double: 'f64',
};

/** How one component of a type that is no aggregate lies in memory. */
export function memoryElement(type: Type): Element {
  return isNumeric(type) ? ELEMENT_OF[elementOf(type).name] : type.kind === 'pointer' ? 'i64' : 'i32';
}

export const valueType = (type: Type): ValueType => ELEMENTS[memoryElement(type)].type;

/** An aggregate has none, since it lies in memory. */
export function valueTypes(type: Type): ValueType[] {
  if (type.kind === 'void' || type.kind === 'array' || type.kind === 'record') return [];
  return type.kind === 'pointer' ? ['i32', 'i64'] : Array(lengthOf(type)).fill(valueType(type));
}

export const zerosOf = (type: Type): Value[] => valueTypes(type).map((one) => constant(one, 0));

export const packPointer = (builder: Builder, [root, offset]: readonly Value[]): Value =>
  builder.apply('packPointer', 'i64', root!, offset!);

export const unpackPointer = (builder: Builder, bits: Value): Value[] => [
  builder.apply('pointerRoot', 'i32', bits),
  builder.apply('pointerOffset', 'i64', bits),
];

export const fromTruth = (builder: Builder, truth: Value, type: ValueType, whenTrue = 1): Value =>
  builder.select(truth, constant(type, whenTrue), constant(type, 0));

/** Restores the rule that a narrow integer is held extended. */
export function narrow(builder: Builder, value: Value, { size, family }: Scalar): Value {
  if (size >= 4) return value;
  if (family === 'unsigned') return builder.combine('and', value, 2 ** (8 * size) - 1);
  return builder.combine('shiftRightSigned', builder.combine('shiftLeft', value, 32 - 8 * size), 32 - 8 * size);
}

export function flushSubnormal(builder: Builder, value: Value): Value {
  const bits = builder.apply('bitcast', 'i32', value);
  const zero = builder.apply('bitcast', 'f32', builder.combine('and', bits, -(2 ** 31)));
  return builder.select(builder.compare('equal', builder.combine('and', bits, 0x7f800000), 0), zero, value);
}

function convertScalar(builder: Builder, value: Value, from: Scalar, to: Scalar): Value {
  if (from === to) return value;
  const type = valueType(to);
  if (to === BOOL) return fromTruth(builder, builder.compare('notEqual', value, 0), type);
  const fullyUnsigned = ({ family, size }: Scalar) => family === 'unsigned' && size >= 4;
  if (to.family === 'float') {
    const operator =
      from.family === 'float' ? 'floatToFloat' : fullyUnsigned(from) ? 'unsignedToFloat' : 'signedToFloat';
    return builder.apply(operator, type, value);
  }
  if (from.family === 'float')
    return narrow(builder, builder.apply(fullyUnsigned(to) ? 'floatToUnsigned' : 'floatToSigned', type, value), to);
  if (to.size === 8)
    return from.size === 8
      ? value
      : builder.apply(from.family === 'signed' ? 'extendSigned' : 'extendUnsigned', type, value);
  if (from.size < to.size && (from.family === 'unsigned' || to.family === 'signed')) return value;
  return narrow(builder, from.size === 8 ? builder.apply('wrap', type, value) : value, to);
}

export function convertValues(builder: Builder, values: readonly Value[], from: Type, to: Type): readonly Value[] {
  if (from.kind === 'pointer' && to.kind === 'scalar')
    return [convertScalar(builder, packPointer(builder, values), ULONG, to)];
  if (!isNumeric(from)) return values;
  if (to.kind === 'pointer') return unpackPointer(builder, convertScalar(builder, values[0]!, elementOf(from), LONG));
  if (!isNumeric(to)) return values[0]!.type === 'i64' ? [builder.apply('wrap', 'i32', values[0]!)] : values;
  const converted = values.map((value) => convertScalar(builder, value, elementOf(from), elementOf(to)));
  return from.kind === 'scalar' ? Array(lengthOf(to)).fill(converted[0]) : converted;
}

/** Bytes are in little-endian order. The fourth component of a vector of three is zero. */
export function reinterpretValues(builder: Builder, values: readonly Value[], from: Numeric, to: Numeric): Value[] {
  const [source, target] = [elementOf(from), elementOf(to)];
  const integerType = ({ size }: Scalar) => (size === 8 ? 'i64' : 'i32');
  const bitsOf = (index: number) => {
    const value = values[index] ?? constant(integerType(source), 0);
    return value.type[0] === 'f' ? builder.apply('bitcast', integerType(source), value) : value;
  };
  const componentBits = (index: number): Value => {
    if (source.size >= target.size) {
      const pieces = source.size / target.size;
      let piece = bitsOf(Math.floor(index / pieces));
      if (index % pieces) piece = builder.combine('shiftRightUnsigned', piece, (index % pieces) * target.size * 8);
      return narrow(builder, source.size === 8 && pieces > 1 ? builder.apply('wrap', 'i32', piece) : piece, target);
    }
    const pieces = target.size / source.size;
    const shifted = Array.from({ length: pieces }, (_, place) => {
      let piece = bitsOf(index * pieces + place);
      if (source.family === 'signed') piece = narrow(builder, piece, { ...source, family: 'unsigned' });
      if (target.size === 8) piece = builder.apply('extendUnsigned', 'i64', piece);
      return place === 0 ? piece : builder.combine('shiftLeft', piece, place * source.size * 8);
    });
    return narrow(
      builder,
      shifted.reduce((joined, piece) => builder.combine('or', joined, piece)),
      target,
    );
  };
  return Array.from({ length: lengthOf(to) }, (_, index) => {
    if (source === target && values[index]) return values[index];
    return target.family === 'float'
      ? builder.apply('bitcast', valueType(target), componentBits(index))
      : componentBits(index);
  });
}
