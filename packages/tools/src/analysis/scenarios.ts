// The made-up launches that a kernel is sampled in.
import { type Body, forEachStatement } from '@sdk/compiler/ir';
import { ComputeError, type KernelSignature, layOutValues } from '@sdk/core/backend';
import { product } from '../statistics.js';
import { type Scenario, TYPICAL_SIZE, WARP } from './warp.js';

export interface Assumptions {
  readonly local?: readonly number[] | undefined;
  /** Scalar arguments by name. */
  readonly values?: Readonly<Record<string, number>> | undefined;
}

const TYPICAL_LOCALS = [[256], [16, 16], [16, 4, 4]];
const MOST_VARIED = 6;

/** The size given, the one required, or a typical one of as many dimensions as the kernel asks about. */
export function chooseLocal(
  body: Body,
  { requiredLocalSize }: KernelSignature,
  { local }: Assumptions,
): readonly number[] {
  let highest = 0;
  forEachStatement(body, (statement) => {
    if (statement.kind === 'query' && statement.query.endsWith('Id')) highest = Math.max(highest, statement.index);
  });
  return local ?? requiredLocalSize?.slice(0, highest + 1) ?? TYPICAL_LOCALS[highest]!;
}

/**
 * The first warp of a work-group away from the range's edges. `varied` has the same again for each integer argument
 * whose value was not given, with another value for it.
 */
export function createScenarios(
  { name, params }: KernelSignature,
  local: readonly number[],
  values: Assumptions['values'] = {},
) {
  const { offsets } = layOutValues(params);
  const given = new Map<number, number>();
  const unknown = new Map<string, number>();
  for (const [index, parameter] of params.entries()) {
    if (parameter.kind !== 'value' || parameter.layout.kind !== 'scalar') continue;
    const floating = /float|double/.test(parameter.layout.scalar);
    const value = Object.hasOwn(values, parameter.name) ? values[parameter.name] : undefined;
    if (value !== undefined && !(floating ? Number.isFinite(value) : Number.isInteger(value)))
      throw new ComputeError(
        'INVALID_ARGUMENT',
        `${value} is no value for '${parameter.name}' (${parameter.type}) of ${name}.`,
      );
    if (value !== undefined) given.set(offsets[index]!, value);
    else if (!floating && parameter.layout.size >= 4 && unknown.size < MOST_VARIED)
      unknown.set(parameter.name, offsets[index]!);
  }

  const query: Scenario['query'] = ({ query, index }, lane) => {
    const used = index < local.length;
    const size = local[index] ?? 1;
    const localId = Math.floor(lane / product(local.slice(0, index))) % size;
    const groupCount = used ? Math.ceil(TYPICAL_SIZE / size) : 1;
    const groupId = Number(used);
    const facts = { localId, groupId, groupCount, localSize: size, offset: 0, dimensions: local.length, sampler: 0 };
    return { ...facts, globalId: groupId * size + localId, globalSize: groupCount * size }[query];
  };
  const mask = (2 ** Math.min(WARP, product(local)) - 1) | 0;
  const vary = (changed?: number): Scenario => ({
    ...{ mask, query },
    argument: (offset) => (offset === changed ? TYPICAL_SIZE * 1.5 : given.get(offset)),
  });
  return { base: vary(), varied: [...unknown].map(([parameter, offset]) => ({ parameter, scenario: vary(offset) })) };
}
