// Simplifies a kernel for analysis, keeping every access that the source makes to shared memory.
import { type Body, isAccess, type Kernel, type Procedure, withBodies } from '@sdk/compiler/ir';
import { simplify } from '@sdk/compiler/passes';
import { CHANNEL_ORDERS, CHANNEL_TYPES } from '@sdk/core/backend';

/** Images are taken to hold `rgba` floats, read at the nearest pixel and clamped to the edge. */
const SETTINGS: Partial<Record<string, number>> = {
  sampler: 0x12,
  channelOrder: CHANNEL_ORDERS.rgba.code,
  channelType: CHANNEL_TYPES.float.code,
};

export function prepare(kernel: Kernel): Body {
  const kept = new Map<Procedure, Procedure>();
  // The passes never merge or drop what is volatile.
  const keep = (body: Body): Body => ({
    yields: body.yields,
    statements: body.statements.map((statement) => {
      if (isAccess(statement)) return statement.space === 'private' ? statement : { ...statement, volatile: true };
      if (statement.kind !== 'call') return withBodies(statement, keep);
      const { callee } = statement;
      if (!kept.has(callee)) kept.set(callee, { ...callee, body: keep(callee.body) });
      return { ...statement, callee: kept.get(callee)! };
    }),
  });
  return simplify({ ...kernel, body: keep(kernel.body) }, ({ query }, builder) => {
    const setting = SETTINGS[query];
    return setting === undefined ? undefined : builder.constant('i32', setting);
  }).body;
}
