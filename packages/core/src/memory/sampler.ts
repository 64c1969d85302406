import type { SamplerDescription } from '../backend/index.js';
import type { Context } from '../context/context.js';
import { Handle } from '../context/handle.js';
import { Resource, resourceCheck } from '../context/resource.js';
import { checkChoice, checkOptions, invalid } from '../validation.js';

/** By default: pixel coordinates, `clamp-to-edge` and `nearest`. */
export type SamplerOptions = Partial<SamplerDescription>;

/** The argument for a `sampler_t` parameter. */
export class Sampler extends Resource {
  readonly description: SamplerDescription;

  /** @internal */
  constructor(context: Context, options: SamplerOptions) {
    const description = describeSampler(options);
    super(context, new Handle(context.state.handle));
    this.description = description;
  }
}

export const checkSampler = resourceCheck(
  (value): value is Sampler => value instanceof Sampler,
  'a sampler from context.createSampler',
);

const ADDRESSING = ['none', 'clamp-to-edge', 'clamp', 'repeat', 'mirrored-repeat'] as const;

function describeSampler(options: SamplerOptions): SamplerDescription {
  checkOptions(options, ['normalized', 'addressing', 'filter'], 'createSampler');
  const normalized = Boolean(options.normalized);
  const addressing = checkChoice(options.addressing ?? 'clamp-to-edge', ADDRESSING, 'addressing');
  const filter = checkChoice(options.filter ?? 'nearest', ['nearest', 'linear'], 'filter');
  if (!normalized && addressing.endsWith('repeat')) {
    throw invalid(`Addressing '${addressing}' is defined only for normalized coordinates. Add normalized: true.`);
  }
  return Object.freeze({ normalized, addressing, filter });
}
