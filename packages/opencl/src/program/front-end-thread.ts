import { readFileSync } from 'node:fs';
import { compile, link, type Target } from '@sdk/compiler';
import { serve } from '@sdk/compiler/thread';
import type { KernelSignature, SourceUnit } from '@sdk/core/backend';

function readFile(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

const frontEnd = {
  signatures: (units: readonly SourceUnit[], target: Target): readonly KernelSignature[] =>
    link(units.map((unit) => compile(unit, target, readFile))).signatures,
};

export type FrontEnd = typeof frontEnd;

serve(frontEnd);
