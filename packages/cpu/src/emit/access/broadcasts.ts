// A uniform value that only vector operations use is loaded straight into all lanes.
import type { Body, Load, Statement, Value } from '@sdk/compiler/ir';
import { ELEMENTS, forEachStatement, forEachUse } from '@sdk/compiler/ir';
import type { Shapes } from '../shapes.js';

export function findBroadcasts(body: Body, { varying, invariant }: Shapes): Set<Statement> {
  const wantedAsScalar = new Set<Value>();
  forEachUse(body, (value, user) => {
    if (!('operator' in user && user.kind === 'operation' && varying.has(user))) wantedAsScalar.add(value);
  });
  // An integer may become part of an address, and those are scalars.
  const isBroadcast = ({ element, results }: Load) =>
    ELEMENTS[element].type[0] === 'f' &&
    !results.some((result) => varying.has(result) || invariant.has(result) || wantedAsScalar.has(result));
  const found = new Set<Statement>();
  forEachStatement(body, (statement) => {
    if (statement.kind === 'load' && isBroadcast(statement)) found.add(statement);
  });
  return found;
}
