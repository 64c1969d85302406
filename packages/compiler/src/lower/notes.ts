// What the source says and the IR forgets, for tools that follow a kernel as it runs. See `Note`.
import type { Expression, VariableSymbol } from '../check/tree.js';
import { elementOf, isNumeric, type Type } from '../check/types.js';
import type { Note, Position, Value } from '../ir/index.js';
import { definitions } from './builder.js';
import type { Frame } from './frame.js';
import type { Address } from './memory.js';
import { valueTypes, zerosOf } from './values.js';

export const isUnsigned = (type: Type) => isNumeric(type) && elementOf(type).family === 'unsigned';

/** The library's code, which has no positions, gets no notes. */
function emitNote(frame: Frame, note: Note, at: Position | undefined, values: readonly Value[], gives: Type[] = []) {
  if (!frame.linkage.notes || !at) return undefined;
  const returns = gives.flatMap(valueTypes);
  const parameters = definitions(values.map(({ type }) => type));
  const body = { statements: [], yields: [] };
  const callee = { name: note.kind, parameters, returns, objects: [], body, cold: true, external: true };
  return frame.builder.emit({ kind: 'call', callee, values, results: definitions(returns), at, note }).results;
}

export function noteValue(frame: Frame, { name, type }: VariableSymbol, values: readonly Value[], at?: Position): void {
  const shown = type.kind === 'pointer' ? 'pointer' : isUnsigned(type) ? 'unsigned' : 'signed';
  if (type.kind === 'pointer' || isNumeric(type)) emitNote(frame, { kind: 'value', name, shown }, at, values);
}

/** What a variable in registers starts with if it has no initialiser. */
export function unsetValues(frame: Frame, { name, type, at }: VariableSymbol): readonly Value[] {
  return emitNote(frame, { kind: 'unset', name }, frame.position(at), [], [type]) ?? zerosOf(type);
}

export function noteUnsetObject(frame: Frame, { name, at }: VariableSymbol, { root }: Address): void {
  emitNote(frame, { kind: 'unset', name }, frame.position(at), [root]);
}

/** An array that lies inside something larger. One of a single element is the old way to end a struct of any size. */
export function noteSubscript(frame: Frame, { base, at }: Expression & { kind: 'element' }, index: Value): void {
  const length = base.type.kind === 'array' && base.kind !== 'variable' ? (base.type.length ?? 0) : 0;
  if (length > 1) emitNote(frame, { kind: 'subscript', length }, frame.position(at), [index]);
}
