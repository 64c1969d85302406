// What the host is told of a kernel.
import type { KernelSignature, Layout, Parameter, ScalarName } from '@sdk/core/backend';
import type { Context } from './context.js';
import { quote } from './conversions.js';
import type { ParameterDeclaration } from './declarations.js';
import type { FunctionSymbol } from './tree.js';
import { BOOL, isComplete, type RecordType, sizeOf, spellType, type Type, VOID } from './types.js';

export function checkSignature(
  context: Context,
  { name, at, returns, requiredLocalSize }: FunctionSymbol,
  parameters: readonly ParameterDeclaration[],
): KernelSignature {
  if (returns !== VOID) context.reporter.error(at, `the kernel '${name}' must return void`);
  const params = parameters.map((parameter) => describeParameter(context, parameter));
  return requiredLocalSize ? { name, params, requiredLocalSize } : { name, params };
}

function describeParameter(context: Context, { at, name, declared: { type, alias } }: ParameterDeclaration): Parameter {
  const spell = (one: Type) => (one.kind === 'record' && alias) || spellType(one);
  switch (type.kind) {
    case 'pointer': {
      const { space, const: constant } = type.qualifiers;
      if (space === 'private')
        context.reporter.error(at, `a kernel's pointer '${name}' must be __global, __constant or __local`);
      if (type.target.kind === 'pointer') context.reporter.error(at, `a kernel's parameter cannot point to a pointer`);
      const readOnly = constant || space === 'constant';
      return { name, type: `${spell(type.target)}*`, space, kind: 'pointer', pointee: layoutOf(type.target), readOnly };
    }
    case 'image':
      return { name, type: spellType(type), space: 'global', kind: 'image', image: type.image, access: type.access };
    case 'sampler':
      return { name, type: spellType(type), space: 'private', kind: 'sampler' };
    default:
      if (type === BOOL || type.kind === 'event')
        context.reporter.error(at, `a kernel's parameter cannot be ${quote(type)}`);
      return { name, type: spell(type), space: 'private', kind: 'value', layout: layoutOf(type) };
  }
}

/** Shared, so that records nested many times over stay small. */
const recordLayouts = new WeakMap<RecordType, Layout>();

function layoutOf(type: Type): Layout {
  if (!isComplete(type)) return { kind: 'opaque', size: 0 };
  const size = sizeOf(type);
  switch (type.kind) {
    case 'scalar':
      return { kind: 'scalar', size, scalar: type.name === 'bool' ? 'uchar' : type.name };
    case 'vector':
      return { kind: 'vector', size, scalar: type.element.name as ScalarName, length: type.length };
    case 'array':
      return { kind: 'array', size, element: layoutOf(type.element), length: type.length! };
    case 'record': {
      const layout = recordLayouts.get(type) ?? {
        kind: type.keyword,
        size,
        fields: type.members!.map(({ name, offset, type: inner }) => ({ name, offset, layout: layoutOf(inner) })),
      };
      recordLayouts.set(type, layout);
      return layout;
    }
    default:
      return { kind: 'opaque', size };
  }
}
