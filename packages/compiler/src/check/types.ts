import type { AddressSpace, ImageType, ScalarName } from '@sdk/core/backend';

/** Scalars and vectors are interned, and a record is its one declaration, so `===` compares those. */
export type Type = Scalar | Vector | Pointer | ArrayType | RecordType | Image | Handle;

export interface Scalar {
  readonly kind: 'scalar';
  readonly name: ScalarName | 'bool';
  readonly size: number;
  readonly family: 'signed' | 'unsigned' | 'float';
}

export interface Vector {
  readonly kind: 'vector';
  readonly element: Scalar;
  readonly length: number;
}

export interface Qualifiers {
  readonly space: AddressSpace;
  readonly const: boolean;
  readonly volatile: boolean;
  /** It is, or lies in, a member of a packed record. */
  readonly unaligned: boolean;
}

export interface Pointer {
  readonly kind: 'pointer';
  readonly target: Type;
  readonly qualifiers: Qualifiers;
}

/** An array's qualifiers are its elements'. */
export interface ArrayType {
  readonly kind: 'array';
  readonly element: Type;
  readonly length: number | undefined;
}

export interface Member {
  /** Empty for an anonymous struct or union. */
  readonly name: string;
  readonly type: Type;
  readonly offset: number;
  readonly const: boolean;
  readonly volatile: boolean;
  readonly unaligned: boolean;
}

export interface RecordType {
  readonly kind: 'record';
  readonly keyword: 'struct' | 'union';
  /** `struct tag`, or the first typedef of an untagged record. */
  name: string | undefined;
  /** Absent while the record is incomplete. */
  members: readonly Member[] | undefined;
  /** By name, with the members of anonymous members. */
  readonly reachable: Map<string, Member>;
  size: number;
  align: number;
  /** How deep its members nest, and how many there are at all depths. */
  depth: number;
  memberCount: number;
}

export interface Image {
  readonly kind: 'image';
  readonly image: ImageType;
  readonly access: 'read' | 'write';
}

export interface Handle {
  readonly kind: 'void' | 'sampler' | 'event';
}

export type Numeric = Scalar | Vector;

const scalar = (name: Scalar['name'], size: number, family: Scalar['family']): Scalar => ({
  kind: 'scalar',
  name,
  size,
  family,
});

export const SCALARS = {
  bool: scalar('bool', 1, 'unsigned'),
  char: scalar('char', 1, 'signed'),
  uchar: scalar('uchar', 1, 'unsigned'),
  short: scalar('short', 2, 'signed'),
  ushort: scalar('ushort', 2, 'unsigned'),
  int: scalar('int', 4, 'signed'),
  uint: scalar('uint', 4, 'unsigned'),
  long: scalar('long', 8, 'signed'),
  ulong: scalar('ulong', 8, 'unsigned'),
  half: scalar('half', 2, 'float'),
  float: scalar('float', 4, 'float'),
  double: scalar('double', 8, 'float'),
} as const;

export const { bool: BOOL, char: CHAR, int: INT, uint: UINT, long: LONG, ulong: ULONG } = SCALARS;
export const { half: HALF, float: FLOAT, double: DOUBLE } = SCALARS;
export const VOID: Handle = { kind: 'void' };
export const SAMPLER: Handle = { kind: 'sampler' };
export const EVENT: Handle = { kind: 'event' };
export const PRIVATE: Qualifiers = { space: 'private', const: false, volatile: false, unaligned: false };

const vectors = new Map<Scalar, Vector[]>();

/** A length of 1 gives the scalar. */
export function vectorOf(element: Scalar, length: number): Numeric {
  if (length === 1) return element;
  if (!vectors.has(element)) vectors.set(element, []);
  const byLength = vectors.get(element)!;
  byLength[length] ??= { kind: 'vector', element, length };
  return byLength[length];
}

export function integerOf(size: number, family: 'signed' | 'unsigned'): Scalar {
  return Object.values(SCALARS).find((type) => type !== BOOL && type.size === size && type.family === family)!;
}

export const pointerTo = (target: Type, qualifiers: Qualifiers): Pointer => ({ kind: 'pointer', target, qualifiers });
export const isNumeric = (type: Type): type is Numeric => type.kind === 'scalar' || type.kind === 'vector';
export const isInteger = (type: Type): boolean => type.kind === 'scalar' && type.family !== 'float';
export const isAggregate = (type: Type): type is ArrayType | RecordType =>
  type.kind === 'array' || type.kind === 'record';
export const elementOf = (type: Numeric): Scalar => (type.kind === 'vector' ? type.element : type);
export const lengthOf = (type: Type): number => (type.kind === 'vector' ? type.length : 1);
export const innermostOf = (type: Type): Type => (type.kind === 'array' ? innermostOf(type.element) : type);
export const roundUp = (size: number, align: number): number => Math.ceil(size / align) * align;

/** The integers of the same size and length. */
export function integersLike(type: Numeric, family: 'signed' | 'unsigned'): Numeric {
  return vectorOf(integerOf(elementOf(type).size, family), lengthOf(type));
}

export function isComplete(type: Type): boolean {
  if (type.kind === 'record') return type.members !== undefined;
  return type.kind === 'array' ? type.length !== undefined : type.kind !== 'void';
}

/** `void` has a size of 1, as in GNU C, so that a pointer to it steps by bytes. */
export function sizeOf(type: Type): number {
  switch (type.kind) {
    case 'scalar':
    case 'record':
      return type.size;
    case 'vector':
      return type.element.size * (type.length === 3 ? 4 : type.length);
    case 'array':
      return sizeOf(type.element) * (type.length ?? 0);
    case 'pointer':
      return 8;
    default:
      return type.kind === 'void' ? 1 : 4;
  }
}

export function depthOf(type: Type): number {
  if (type.kind === 'array' || type.kind === 'pointer')
    return 1 + depthOf(type.kind === 'array' ? type.element : type.target);
  return type.kind === 'record' ? type.depth : 0;
}

export function alignOf(type: Type): number {
  const innermost = innermostOf(type);
  return innermost.kind === 'record' ? innermost.align : sizeOf(innermost);
}

/** C's compatibility, except that `const` and `volatile` are ignored at every level. */
export function sameType(a: Type, b: Type): boolean {
  if (a.kind === 'pointer' && b.kind === 'pointer')
    return a.qualifiers.space === b.qualifiers.space && sameType(a.target, b.target);
  if (a.kind === 'array' && b.kind === 'array')
    return (a.length ?? b.length) === (b.length ?? a.length) && sameType(a.element, b.element);
  return a.kind === 'image' && b.kind === 'image' ? a.image === b.image : a === b;
}

/** As a message shows it. */
export function spellType(type: Type): string {
  switch (type.kind) {
    case 'scalar':
      return type.name;
    case 'vector':
      return `${type.element.name}${type.length}`;
    case 'pointer': {
      const { space, const: constant } = type.qualifiers;
      return `${space === 'private' ? '' : `__${space} `}${constant ? 'const ' : ''}${spellType(type.target)}*`;
    }
    case 'array':
      return spellType(type.element).replace(/(\[\d*\])*$/, (inner) => `[${type.length ?? ''}]${inner}`);
    case 'record':
      return type.name ?? `unnamed ${type.keyword}`;
    case 'image':
      return `${type.image}_t`;
    default:
      return type.kind === 'void' ? 'void' : `${type.kind}_t`;
  }
}
