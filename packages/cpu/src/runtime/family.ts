// The variants of one kernel for one shape of launch. They differ in which bounds they take as proved.
import type { PrintFormat } from '@sdk/compiler/printf';
import type { ComputeError } from '@sdk/core/backend';
import { type LaunchFacts, prove, type Verdict } from '../bounds/prove.js';
import type { Sketch } from '../bounds/sketch.js';
import type { VariantInfo } from '../variant.js';
import type { CpuBuffer } from './memory.js';

export interface Variant {
  readonly id: number;
  readonly info: VariantInfo;
  readonly constants: CpuBuffer;
  readonly formats: readonly PrintFormat[];
  readonly verdict: Verdict;
  readonly sketch: Sketch;
}

/** Past this, launches make do with a variant that checks more than they need. */
const MOST_VARIANTS = 4;

const implies = (holds: Verdict, needs: Verdict) => [...needs].every((claim, index) => claim <= holds[index]!);

export class Family {
  error: ComputeError | undefined;
  readonly #variants: Variant[] = [];
  readonly #compile: (basis: Verdict | LaunchFacts) => Promise<Variant>;
  #compiling: Promise<void> | undefined;

  /** Starts to compile the variant for `first`. */
  constructor(compile: (basis: Verdict | LaunchFacts) => Promise<Variant>, first: LaunchFacts) {
    this.#compile = compile;
    this.#add(first);
  }

  /** The variant for a launch, or else when to ask again. */
  choose(facts: LaunchFacts): Variant | Promise<void> {
    const variants = this.#variants;
    if (this.error) throw this.error;
    if (this.#compiling) return this.#compiling;
    const verdict = prove(variants[0]!.sketch, facts);
    const exact = variants.find((variant) => variant.verdict === verdict);
    if (exact) return exact;
    if (variants.length < MOST_VARIANTS) return this.#add(verdict);
    return variants.find((variant) => implies(verdict, variant.verdict)) ?? this.#add('0'.repeat(verdict.length));
  }

  #add(basis: Verdict | LaunchFacts): Promise<void> {
    this.#compiling = this.#compile(basis).then(
      (variant) => {
        this.#variants.push(variant);
        this.#compiling = undefined;
      },
      (error: ComputeError) => {
        this.error = error;
      },
    );
    return this.#compiling;
  }
}
