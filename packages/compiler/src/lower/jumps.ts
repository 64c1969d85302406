// Where control can enter a statement other than at its start.
import type { Block, FunctionDefinition, Statement } from '../check/tree.js';

type Sites = FunctionDefinition['sites'];

/** Whether a site outside `from` to `to` jumps to a label among them. */
function jumpedInto(sites: Sites, from: number, to: number): boolean {
  for (let site = from; site <= to; site++) {
    const label = sites[site];
    if (label && (label.earliest < from || label.latest > to)) return true;
  }
  return false;
}

/** If something can jump to or into the statement, the greatest site that it holds. Otherwise 0. */
export function entryLimit(sites: Sites, statement: Statement | undefined): number {
  switch (statement?.kind) {
    case 'label':
      return statement.label.latest > 0 ? statement.label.site : 0;
    case 'block':
      return jumpedInto(sites, statement.from, statement.to) ? statement.to : 0;
    case 'loop':
      return entryLimit(sites, statement.body);
    case 'switch':
      return jumpedInto(sites, statement.site, statement.body.to) ? statement.body.to : 0;
    case 'if':
      return statement.arms.reduce(
        (limit, { body }) => Math.max(limit, entryLimit(sites, body)),
        entryLimit(sites, statement.otherwise),
      );
    default:
      return 0;
  }
}

/** A run of statements that control enters only through its first. */
export interface Piece {
  readonly limit: number;
  readonly statements: Statement[];
}

/** The first piece is what comes before any entry, and may be empty. */
export function cutIntoPieces(sites: Sites, { statements }: Block): Piece[] {
  const pieces: Piece[] = [{ limit: 0, statements: [] }];
  for (const statement of statements) {
    const limit = entryLimit(sites, statement);
    if (limit > 0) pieces.push({ limit, statements: [] });
    pieces.at(-1)!.statements.push(statement);
  }
  return pieces;
}
