// Our compiler's reading of a source, on a thread of its own.
import { compile, link, type ReadFile } from '@sdk/compiler';
import { serve } from '@sdk/compiler/thread';
import type { Feature, SourceUnit } from '@sdk/core/backend';
import { type Assumptions, analyzeKernel } from '../analysis/kernel.js';
import { readText } from './includes.js';

/** All that the compiler can read, so that only devices refuse a kernel. */
const FEATURES = new Set<Feature>(['fp64', 'images', 'int64-atomics', 'float-subnormals', 'printf']);

function read(unit: SourceUnit, readFile: ReadFile) {
  const compiled = compile(unit, { features: FEATURES }, readFile);
  const texts = new Map([[unit.name, unit.text], ...Object.entries(unit.headers), ...compiled.files]);
  return { program: link([compiled]), texts };
}

const frontEnd = {
  /** `sealed`: it may read no file. */
  signatures: (unit: SourceUnit, sealed: boolean) => read(unit, sealed ? () => undefined : readText).program.signatures,

  analyze(unit: SourceUnit, kernel: string | undefined, assumptions: Assumptions) {
    const { program, texts } = read(unit, readText);
    const names = kernel === undefined ? program.signatures.map(({ name }) => name) : [kernel];
    return names.map((name) => analyzeKernel(program, name, texts, assumptions));
  },
};

export type FrontEnd = typeof frontEnd;

serve(frontEnd);
