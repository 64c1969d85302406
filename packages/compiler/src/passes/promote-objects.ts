// Splits private arrays and structs into variables, where every access names a fixed place.
import type { Body, Load, MemoryObject, Operator, Statement, Store, Value, Variable } from '../ir/index.js';
import { constant, ELEMENTS, forEachStatement, forEachUse, isAccess, withBodies } from '../ir/index.js';
import { isInBounds } from './ranges.js';
import { removeVariables } from './variables.js';

/** The body without such objects, or nothing if it has none. */
export function promoteObjects(root: Body): Body | undefined {
  const pieces = findPieces(root);
  if (pieces.size === 0) return undefined;
  const aliases = new Map<Value, Value>();

  function replace(access: Load | Store, variables: ReadonlyMap<number, Piece>, statements: Statement[]): void {
    const emit = (operator: Operator, type: Value['type'], ...operands: Value[]): Value => {
      const operation = { kind: 'operation', operator, type, operands } as const;
      statements.push(operation);
      return operation;
    };
    const cast = (value: Value, type: Value['type']) => (value.type === type ? value : emit('bitcast', type, value));
    const { size, type } = ELEMENTS[access.element];
    for (const [index, value] of (access.kind === 'load' ? access.results : access.values).entries()) {
      const { variable } = variables.get(offsetOf(access) + index * size)!;
      if (access.kind === 'store') {
        statements.push({ kind: 'set', variable, value: cast(value, variable.type), at: access.at });
        continue;
      }
      const stored = { kind: 'get', type: variable.type, variable } as const;
      statements.push(stored);
      const spare = constant('i32', 32 - 8 * size);
      let loaded = cast(stored, type);
      if (access.element[0] === 'u') loaded = emit('and', type, loaded, constant('i32', 256 ** size - 1));
      else if (size < 4) loaded = emit('shiftRightSigned', type, emit('shiftLeft', type, loaded, spare), spare);
      aliases.set(value, loaded);
    }
  }

  function rewrite(body: Body): Body {
    const statements: Statement[] = [];
    for (const statement of body.statements) {
      const plain = statement.kind === 'load' || statement.kind === 'store';
      const variables = plain && statement.root.kind === 'root' && pieces.get(statement.root.object);
      if (variables) replace(statement, variables, statements);
      else statements.push(withBodies(statement, rewrite));
    }
    return { statements, yields: body.yields };
  }

  const returns = root.yields.map(({ type }) => type);
  return removeVariables(rewrite(root), returns, aliases);
}

interface Piece {
  readonly size: number;
  readonly variable: Variable;
}

const offsetOf = ({ offset }: Load | Store) => (offset.kind === 'constant' ? Number(offset.bits) : Number.NaN);

/** Each promotable object's pieces by offset. No two overlap. */
function findPieces(root: Body): Map<MemoryObject, Map<number, Piece>> {
  const pieces = new Map<MemoryObject, Map<number, Piece>>();
  const refused = new Set<MemoryObject>();
  forEachStatement(root, (access) => {
    if (!isAccess(access) || access.root.kind !== 'root') return;
    const { object } = access.root;
    if (object.space !== 'private') return;
    if (access.kind === 'atomic' || access.offset.kind !== 'constant' || !isInBounds(access)) {
      refused.add(object);
      return;
    }
    const known = pieces.get(object) ?? new Map<number, Piece>();
    pieces.set(object, known);
    const { size, type } = ELEMENTS[access.element];
    for (const index of (access.kind === 'load' ? access.results : access.values).keys()) {
      const offset = offsetOf(access) + index * size;
      if (!known.has(offset)) known.set(offset, { size, variable: { type, name: `${object.name}+${offset}` } });
      else if (known.get(offset)!.size !== size) refused.add(object);
    }
  });
  if (pieces.size === 0) return pieces;
  forEachUse(root, (value, user) => {
    if (value.kind !== 'root') return;
    const addresses = 'kind' in user && isAccess(user) && !('values' in user && user.values.includes(value));
    if (!addresses) refused.add(value.object);
  });
  for (const [object, known] of pieces) {
    const overlaps = [...known].some(([offset, { size }]) => {
      for (let inside = offset + 1; inside < offset + size; inside++) if (known.has(inside)) return true;
      return false;
    });
    if (overlaps || refused.has(object)) pieces.delete(object);
  }
  return pieces;
}
