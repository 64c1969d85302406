// The scalar and vector forms of values.
import type { ImageQuery, Query, Value, ValueType } from '@sdk/compiler/ir';
import { BINDING, LAUNCH } from '../layout.js';
import { type Expression, i32, type Local, memory, op, select, store } from '../wasm/expression.js';
import { type Gang, isWide, once, registerCount, shapeName, times, type Vector, wasmType, words } from './gang.js';
import { scalarConstant, scalarOperation } from './scalar-operations.js';
import { narrowToShorts, shortOperation, widenShorts } from './shorts.js';
import { vectorOperation } from './vector-operations.js';

/** A uniform value, as a local or a constant. */
export function scalarOf(gang: Gang, value: Value): Expression {
  if (value.kind === 'constant') return scalarConstant(value);
  if (value.kind === 'root') {
    const { object } = value;
    if (object.kind !== 'parameter') return i32(gang.unit.objects.placements.get(object)!.root);
    return once(gang, `root ${object.index}`, () => bindingField(gang, object.index, BINDING.root));
  }
  const { code, forms } = gang;
  return code.memo(forms.scalar, value, () =>
    code.let(
      value.kind === 'query'
        ? queryOf(gang, value)
        : memory(`${wasmType(value.type)}.load`, gang.frame, slotOf(gang, value)),
    ),
  );
}

export function vectorOf(gang: Gang, value: Value): Vector {
  const { code, forms, shapes } = gang;
  const known = forms.vector.get(value);
  if (known) return known;
  const fixed = value.kind === 'constant' || value.kind === 'root' || shapes.invariant.has(value);
  const make = () => code.remember(forms.vector, value, makeVector(gang, value));
  return fixed ? code.atEntry(make) : make();
}

function makeVector(gang: Gang, value: Value): Vector {
  const { code, shapes } = gang;
  const count = registerCount(gang, value.type);
  if (value.kind === 'constant') {
    const bits = value.type === 'bool' ? -BigInt(value.bits) : BigInt(value.bits);
    const word = (index: number) => Number(BigInt.asIntN(32, isWide(value.type) && index % 2 ? bits >> 32n : bits));
    return Array(count).fill(words(gang, word));
  }
  if (!shapes.varying.has(value)) return Array(count).fill(code.let(splat(value.type, scalarOf(gang, value))));
  if (shapes.shorts.has(value)) return widenShorts(value, shortsOf(gang, value)).map((register) => code.let(register));
  if (value.kind === 'query') {
    const first = code.let(splat(value.type, queryOf(gang, value)));
    const step = (register: number, word: number) =>
      isWide(value.type) ? (word % 2 ? 0 : 2 * register + word / 2) : 4 * register + word;
    const steps = times(count, (register) => words(gang, (word) => step(register, word)));
    return steps.map((each) => code.let(op(`${shapeName(value.type)}.add`, first, each)));
  }
  if (value.kind === 'operation' && shapes.lazy.has(value)) return vectorOperation(gang, value, operandsOf(gang));
  return loadVector(gang, count, gang.frame, slotOf(gang, value));
}

/** The low 16 bits of each lane of an `i32` or a `bool`. */
export function shortsOf(gang: Gang, value: Value): Vector {
  const { code, shapes } = gang;
  const count = Math.ceil(gang.lanes / 8);
  const make = (): Vector => {
    if (shapes.shorts.has(value)) return loadVector(gang, count, gang.frame, slotOf(gang, value));
    if (shapes.varying.has(value))
      return narrowToShorts(gang, value, vectorOf(gang, value)).map((each) => code.let(each));
    const scalar = scalarOf(gang, value);
    return Array(count).fill(code.let(op('i16x8.splat', value.type === 'bool' ? op('i32.sub', 0, scalar) : scalar)));
  };
  const remembered = () => code.memo(gang.forms.shorts, value, make);
  return value.kind === 'constant' || shapes.invariant.has(value) ? code.atEntry(remembered) : remembered();
}

/** Turns registers of the value's own type into the form that it is held in. */
export const asHeld = (gang: Gang, value: Value, vector: readonly Expression[]) =>
  gang.shapes.shorts.has(value) ? narrowToShorts(gang, value, vector) : vector;

const operandsOf = (gang: Gang, registersOf = vectorOf) => ({
  scalar: (value: Value) => scalarOf(gang, value),
  vector: (value: Value) => registersOf(gang, value),
});

export function splat(type: ValueType, scalar: Expression): Expression {
  return op(`${shapeName(type)}.splat`, type === 'bool' ? op('i32.sub', 0, scalar) : scalar);
}

export function loadVector(gang: Gang, count: number, address: Local, offset: number): Vector {
  return times(count, (index) => gang.code.let(memory('v128.load', address, offset + 16 * index)));
}

/** A value in the form that `like` is held in: one scalar if that is uniform, and its registers otherwise. */
export function formOf(gang: Gang, value: Value, like: Value = value): readonly Expression[] {
  if (gang.shapes.shorts.has(like)) return shortsOf(gang, value);
  return gang.shapes.varying.has(like) ? vectorOf(gang, value) : [scalarOf(gang, value)];
}

/** Locals to hold the value. */
export function allocate(gang: Gang, value: Value): Local[] {
  const { code, shapes } = gang;
  if (!shapes.varying.has(value)) return [code.local(wasmType(value.type))];
  const count = shapes.shorts.has(value) ? gang.lanes / 8 : registerCount(gang, value.type);
  return times(count, () => code.local('v128'));
}

/** Makes `form` the value, and saves it if it is needed after a barrier. */
export function define(gang: Gang, value: Value, form: readonly Expression[]): void {
  const { code, forms, shapes } = gang;
  const locals = form.map((part) => code.let(part));
  if (shapes.varying.has(value)) code.remember(shapes.shorts.has(value) ? forms.shorts : forms.vector, value, locals);
  else code.remember(forms.scalar, value, locals[0]!);
  const slot = gang.slots.get(value);
  if (slot !== undefined)
    for (const [index, local] of locals.entries()) code.emit(store(gang.frame, slot + 16 * index, local));
}

/** Emits an operation that is not lazy. */
export function emitOperation(gang: Gang, value: Value & { kind: 'operation' }): void {
  const { varying, shorts } = gang.shapes;
  if (shorts.has(value)) define(gang, value, shortOperation(value, operandsOf(gang, shortsOf)));
  else if (varying.has(value)) define(gang, value, vectorOperation(gang, value, operandsOf(gang)));
  else
    define(gang, value, [
      scalarOperation(
        value,
        value.operands.map((operand) => scalarOf(gang, operand)),
      ),
    ]);
}

function slotOf(gang: Gang, value: Value): number {
  const slot = gang.slots.get(value);
  if (slot === undefined) throw new Error(`A ${value.kind} is used where it has no value`);
  return slot;
}

export function bindingField(gang: Gang, parameter: number, field: number, load = 'i32.load'): Expression {
  return memory(load, gang.launch, LAUNCH.bindings + parameter * BINDING.bytes + field);
}

/** The answer for lane 0. */
export function queryOf({ place, launch }: Gang, { query, index, type }: Pick<Query, 'query' | 'index' | 'type'>) {
  switch (query) {
    case 'globalId':
    case 'localId':
    case 'groupId':
      return place[query][index]!;
    case 'localSize':
      return memory('i32.load', launch, LAUNCH.localSize + 4 * index);
    case 'dimensions':
      return memory('i32.load', launch, LAUNCH.dimensions);
    case 'sampler':
      throw new Error('A sampler is known at compile time');
    default:
      return memory(`${type}.load`, launch, LAUNCH[query] + 8 * index);
  }
}

/** An image's extent, by its root. Formats are known at compile time. */
export function imageQueryOf(gang: Gang, { query }: ImageQuery, root: Expression): Expression {
  if (query === 'channelOrder' || query === 'channelType') throw new Error('A format is known at compile time');
  const index = gang.code.let(op('i32.sub', root, 1));
  const parameter = select(op('i32.lt_u', index, gang.unit.parameters.length), index, 0);
  const binding = op('i32.add', gang.launch, op('i32.mul', parameter, BINDING.bytes));
  return memory('i32.load', binding, LAUNCH.bindings + BINDING[query]);
}
