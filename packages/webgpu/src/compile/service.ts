// What the compiler's thread does for this backend.
import { forEachStatement, isAccess } from '@sdk/compiler/ir';
import { builds, programOf } from '@sdk/compiler/units';
import { emitShader, findProcedures } from '../emit/shader.js';
import type { LaunchShape, Traits } from '../variant.js';

const UNGROUPED_QUERIES = ['globalId', 'globalSize', 'offset', 'dimensions', 'sampler'];

export const service = {
  ...builds,

  /** What the runtime must know of a kernel to choose the shape of a launch. */
  describe(id: number, name: string) {
    const program = programOf(id);
    const { body } = program.lower(name);
    let usesGroups = false;
    for (const each of [{ body }, ...findProcedures(body)]) {
      forEachStatement(each.body, (statement) => {
        if (statement.kind === 'query') usesGroups ||= !UNGROUPED_QUERIES.includes(statement.query);
        usesGroups ||= statement.kind === 'barrier' || (isAccess(statement) && statement.space === 'local');
      });
    }
    return { usesGroups, formats: program.formats };
  },

  emit(id: number, name: string, shape: LaunchShape, { fuses, isSoftware }: Traits) {
    const program = programOf(id);
    const { floats } = program;
    return emitShader(program.lower(name), shape, { ...floats, contracts: fuses && floats.contracts }, isSoftware);
  },
};
