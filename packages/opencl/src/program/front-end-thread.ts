import { compile, link, type Target } from '@sdk/compiler';
import { host } from '@sdk/compiler/host';
import { serve } from '@sdk/compiler/thread';
import type { KernelSignature, SourceUnit } from '@sdk/core/backend';

const frontEnd = {
  signatures: (units: readonly SourceUnit[], target: Target): readonly KernelSignature[] =>
    link(units.map((unit) => compile(unit, target, host.readFile))).signatures,
};

export type FrontEnd = typeof frontEnd;

serve(frontEnd);
