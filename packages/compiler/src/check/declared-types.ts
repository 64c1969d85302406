// From specifiers and declarators to types.
import type { AddressSpace, ImageType } from '@sdk/core/backend';
import { Abandoned } from '../diagnostics.js';
import { LIMITS } from '../limits.js';
import { IMAGE_NAMES, VECTOR_LENGTHS } from '../parse/keywords.js';
import type * as Syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/token.js';
import type { Context, Declared } from './context.js';
import { checkInteger, checkValue, integerValue, quote } from './conversions.js';
import { layOutRecord, type MemberDeclaration, type Packing } from './records.js';
import {
  DOUBLE,
  depthOf,
  EVENT,
  elementOf,
  INT,
  integerOf,
  integersLike,
  isComplete,
  isNumeric,
  LONG,
  pointerTo,
  type Qualifiers,
  type RecordType,
  SAMPLER,
  SCALARS,
  type Scalar,
  sizeOf,
  type Type,
  UINT,
  ULONG,
  VOID,
  vectorOf,
} from './types.js';

const SPACES: readonly AddressSpace[] = ['global', 'local', 'constant', 'private'];
/** What `aligned` means with no argument: that of `long16`. */
const GREATEST_ALIGNMENT = 128;

const NAMED_TYPES = new Map<string, Type>([
  ...Object.entries({ ...SCALARS, _Bool: SCALARS.bool, void: VOID, sampler_t: SAMPLER, event_t: EVENT }),
  ...Object.entries({ size_t: ULONG, uintptr_t: ULONG, ptrdiff_t: LONG, intptr_t: LONG, cl_mem_fence_flags: UINT }),
  ...IMAGE_NAMES.map((image) => [`${image}_t`, { kind: 'image', image: image as ImageType, access: 'read' }] as const),
]);

/** A type of the language's own, such as `uint4`. */
export function namedType(context: Context, at: Token, name: string): Type | undefined {
  let type = NAMED_TYPES.get(name);
  if (!type) {
    const [, element = '', length] = /^([a-z]+)(2|3|4|8|16)$/.exec(name) ?? [];
    const scalar = NAMED_TYPES.get(element);
    if (scalar?.kind !== 'scalar' || scalar === SCALARS.bool) return undefined;
    type = vectorOf(scalar, Number(length));
  }
  const { features } = context.settings.target;
  if (isNumeric(type) && elementOf(type) === DOUBLE && !features.has('fp64'))
    context.reporter.unsupported(at, "this device has no 'double' (cl_khr_fp64); use 'float' or another device");
  if (type.kind === 'image' && !features.has('images')) context.reporter.unsupported(at, 'this device has no images');
  return type;
}

export function qualifiersOf(declared: Declared): Qualifiers {
  return {
    space: declared.space ?? 'private',
    const: !!declared.const,
    volatile: !!declared.volatile,
    unaligned: false,
  };
}

export function packingOf(context: Context, attributes: readonly Syntax.Attribute[]): Packing {
  let align: number | undefined;
  let pack = Number.POSITIVE_INFINITY;
  for (const { name, args, at } of attributes) {
    if (name !== 'aligned' && name !== 'pack') continue;
    const value = args[0] ? Number(checkInteger(context, args[0], 'an alignment')) : GREATEST_ALIGNMENT;
    if (!(value >= 1 && value <= 2 ** 16 && Number.isInteger(Math.log2(value))))
      context.fail(at, 'an alignment must be a power of two, up to 65536');
    if (name === 'pack') pack = value;
    else align = Math.max(align ?? 1, value);
  }
  return { packed: attributes.some(({ name }) => name === 'packed'), align, pack };
}

export function checkTypeName(context: Context, { specifiers, declarator }: Syntax.TypeName): Declared {
  return derive(context, checkSpecifiers(context, specifiers), declarator.derivations);
}

/** `alone` is true of a declaration with no declarator, where `struct s;` declares a new tag. */
export function checkSpecifiers(context: Context, { base, words }: Syntax.Specifiers, alone = false): Declared {
  const declared = checkBase(context, base, alone);
  return words.size === 0 ? declared : qualify(context, base.at, declared, words);
}

function qualify(context: Context, at: Token, declared: Declared, words: ReadonlySet<string>): Declared {
  let { type, space } = declared;
  for (const candidate of SPACES) {
    if (!words.has(candidate)) continue;
    if (space && space !== candidate) context.fail(at, `a type cannot be both __${space} and __${candidate}`);
    space = candidate;
  }
  if (words.has('read_write')) context.fail(at, 'an image is read_only or write_only in OpenCL C 1.2');
  if (type.kind === 'image' && words.has('write_only')) type = { ...type, access: 'write' };
  const constant = declared.const || words.has('const');
  return { ...declared, type, space, const: constant, volatile: declared.volatile || words.has('volatile') };
}

export function derive(context: Context, base: Declared, derivations: readonly Syntax.Derivation[]): Declared {
  let declared = base;
  for (const derivation of derivations) {
    const { type, alias } = declared;
    const { at } = derivation;
    if (depthOf(type) >= LIMITS.nesting)
      context.reporter.fatal(at, `this type is nested more than ${LIMITS.nesting} deep`);
    if (derivation.kind === 'function') context.fail(at, 'OpenCL C has no function types or function pointers');
    if (type.kind === 'image' || type.kind === 'sampler')
      context.fail(at, `there are no pointers or arrays of ${quote(type)}`);
    if (derivation.kind === 'pointer')
      declared = qualify(context, at, { type: pointerTo(type, qualifiersOf(declared)), alias }, derivation.words);
    else {
      if (!isComplete(type)) context.fail(at, `an array cannot hold the incomplete type ${quote(type)}`);
      const length = derivation.length && checkLength(context, derivation.length, type);
      declared = { ...declared, type: { kind: 'array', element: type, length } };
    }
  }
  return declared;
}

function checkLength(context: Context, syntax: Syntax.Expression, element: Type): number {
  const length = integerValue(checkValue(context, syntax));
  if (length === undefined) context.fail(syntax.at, "an array's length must be an integer constant in OpenCL C");
  if (length < 0n) context.fail(syntax.at, `an array's length cannot be negative, but is ${length}`);
  if (Number(length) * Math.max(1, sizeOf(element)) > LIMITS.typeSize)
    context.fail(syntax.at, `an array of ${length} ${quote(element)} is larger than ${LIMITS.typeSize} bytes`);
  return Number(length);
}

export function checkVectorType(context: Context, element: Type, length: Syntax.Expression): Type {
  const count = Number(checkInteger(context, length, "a vector's length"));
  if (element.kind !== 'scalar' || element === SCALARS.bool || (count !== 1 && !VECTOR_LENGTHS.includes(count)))
    context.fail(length.at, `there is no vector of ${count} ${quote(element)}`);
  return vectorOf(element, count);
}

function checkBase(context: Context, base: Syntax.BaseType, alone: boolean): Declared {
  switch (base.kind) {
    case 'keywords':
      return { type: checkKeywords(context, base.at, base.words) };
    case 'typedef': {
      const binding = context.find(base.at.text);
      if (binding?.kind === 'typedef') return binding.declared;
      const type = namedType(context, base.at, base.at.text);
      // The parser saw a typedef, so its declaration has had an error.
      if (!type) throw new Abandoned();
      return { type };
    }
    case 'enum':
      return { type: checkEnum(context, base) };
    case 'typeof': {
      if (base.operand.kind === 'typeName') return checkTypeName(context, base.operand);
      const { type, place } = context.expression(base.operand);
      return { type, const: place?.const, volatile: place?.volatile };
    }
    case 'computed': {
      const { type } = checkTypeName(context, base.operand);
      if (base.length) return { type: checkVectorType(context, type, base.length) };
      if (!isNumeric(type)) context.fail(base.at, `${quote(type)} is not a number`);
      return { type: integersLike(type, base.at.text === '__signed_of' ? 'signed' : 'unsigned') };
    }
    default:
      return { type: checkRecord(context, base, alone) };
  }
}

function checkKeywords(context: Context, at: Token, words: readonly string[]): Type {
  const signs = words.filter((word) => word.endsWith('signed'));
  const rest = words.filter((word) => !word.endsWith('signed')).sort();
  const name =
    rest
      .join(' ')
      .replace(/^int (short|long)/, '$1')
      .replace('long long', 'long') || 'int';
  const type = namedType(context, at, name);
  if (type && signs.length === 0) return type;
  if (type?.kind !== 'scalar' || type.family !== 'signed' || signs.length > 1)
    return context.fail(at, `'${words.join(' ')}' is not a type of OpenCL C`);
  return signs[0] === 'unsigned' ? integerOf(type.size, 'unsigned') : type;
}

function findTag(context: Context, tag: Token | undefined, here: boolean): RecordType | Scalar | undefined {
  const scope = here ? context.scope : context.scopes.findLast(({ tags }) => tags.has(tag?.text ?? ''));
  return scope?.tags.get(tag?.text ?? '');
}

/** As in clang, an enum is unsigned unless a value is negative. */
function holderOf(least: bigint, greatest: bigint, smallestSize: number): Scalar {
  const fits = (bits: number) =>
    least < 0n ? [least, greatest].every((one) => BigInt.asIntN(bits, one) === one) : greatest >> BigInt(bits) === 0n;
  return integerOf(
    [1, 2, 4].find((size) => size >= smallestSize && fits(8 * size)) ?? 8,
    least < 0n ? 'signed' : 'unsigned',
  );
}

function checkEnum(
  context: Context,
  { at, tag, enumerators, attributes }: Extract<Syntax.BaseType, { kind: 'enum' }>,
): Type {
  const earlier = findTag(context, tag, enumerators !== undefined);
  if (!enumerators)
    return earlier?.kind === 'scalar' ? earlier : context.fail(at, `'enum ${tag!.text}' is not defined`);
  if (earlier) context.fail(tag!, `the tag '${tag!.text}' is already defined`);
  let value = -1n;
  let least = 0n;
  let greatest = 0n;
  for (const enumerator of enumerators) {
    value = enumerator.value ? checkInteger(context, enumerator.value, "an enumerator's value") : value + 1n;
    const type = BigInt.asIntN(32, value) === value ? INT : holderOf(value, value, 4);
    context.declare(enumerator.name, { kind: 'enumerator', value, type });
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  const type = holderOf(least, greatest, packingOf(context, attributes).packed ? 1 : 4);
  if (tag) context.scope.tags.set(tag.text, type);
  return type;
}

function checkRecord(
  context: Context,
  base: Extract<Syntax.BaseType, { kind: 'struct' | 'union' }>,
  alone: boolean,
): Type {
  const { kind: keyword, tag, members } = base;
  const record = findTag(context, tag, alone || members !== undefined) ?? {
    kind: 'record',
    keyword,
    name: tag && `${keyword} ${tag.text}`,
    members: undefined,
    reachable: new Map(),
    size: 0,
    align: 1,
    depth: 0,
    memberCount: 0,
  };
  if (record.kind !== 'record' || record.keyword !== keyword) context.fail(tag!, `'${tag!.text}' is not a ${keyword}`);
  if (tag) context.scope.tags.set(tag.text, record);
  if (!members) return record;

  const declarations = members.flatMap(({ at, specifiers, declarators }): MemberDeclaration[] => {
    const declared = checkSpecifiers(context, specifiers);
    const anonymous = declarators.length === 0 && declared.type.kind === 'record' && !declared.type.name;
    if (anonymous) return [{ at, name: '', declared, ...packingOf(context, specifiers.attributes) }];
    return declarators.map(({ declarator }) => ({
      at: declarator.at,
      name: declarator.name!.text,
      declared: derive(context, declared, declarator.derivations),
      ...packingOf(context, [...specifiers.attributes, ...declarator.attributes]),
    }));
  });
  if (record.members) context.fail(tag!, `${quote(record)} is already defined`);
  layOutRecord(context, base.at, record, declarations, packingOf(context, base.attributes));
  return record;
}
