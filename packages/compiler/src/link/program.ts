import { ComputeError, type KernelSignature } from '@sdk/core/backend';
import type { CheckedUnit, FunctionSymbol, VariableSymbol } from '../check/tree.js';
import { roundUp, sizeOf } from '../check/types.js';
import { Reporter, withinStack } from '../diagnostics.js';
import type { Kernel, MemoryObject, Operation, Procedure } from '../ir/index.js';
import { constantObject } from '../lower/constants.js';
import { type Linkage, variableObject } from '../lower/frame.js';
import { lowerKernel, lowerProcedure } from '../lower/functions.js';
import { PRINT_BUFFER_SIZE, type PrintFormat } from '../printf/format.js';
import type { Substitutes } from '../target.js';
import { type Resolution, resolve } from './resolve.js';

/** How far a backend may depart from the IR's exact arithmetic. */
export interface FloatRules {
  /** A product and a sum may be rounded as one, unless `#pragma OPENCL FP_CONTRACT OFF` appears anywhere. */
  readonly contracts: boolean;
  /** Division and square roots must be correctly rounded, as `-cl-fp32-correctly-rounded-divide-sqrt` asks. */
  readonly roundsDivision: boolean;
}

export interface Program {
  readonly signatures: readonly KernelSignature[];
  /** The warnings of all its units. */
  readonly log: string;
  /** The strictest of its units'. */
  readonly floats: FloatRules;
  /** What `formatPrinted` needs. It is empty if the program never prints. */
  readonly formats: readonly PrintFormat[];
  /** Bytes of `__local` variables, before any `__local` argument. */
  localMemory(kernelName: string): number;
  /** Lowers a kernel when it is first asked for. Kernels share the procedures that they call. */
  lower(kernelName: string): Kernel;
  /** The same with a `Note` wherever the source says more than the IR, and with the text of each position's line. */
  lowerWithNotes(kernelName: string): Kernel;
}

export function createProgram(
  units: readonly CheckedUnit[],
  { log, floats }: Pick<Program, 'log' | 'floats'>,
  substitutes: Substitutes,
): Program {
  const resolution = resolve(units, new Reporter('hide'));
  const formats = units.flatMap((unit) => unit.formats);
  const linkage = createLinkage(resolution, formats, substitutes);
  const kernels = new Map<string, { symbol: FunctionSymbol; signature: KernelSignature; lowered?: Kernel }>();
  for (const unit of units)
    for (const [symbol, signature] of unit.kernels) kernels.set(symbol.name, { symbol, signature });

  const find = (name: string) => {
    const kernel = kernels.get(name);
    if (kernel) return kernel;
    throw new ComputeError(
      'INVALID_ARGUMENT',
      `There is no kernel '${name}'. The kernels are: ${[...kernels.keys()].join(', ')}.`,
    );
  };
  const lowerIn = (within: Linkage, name: string) =>
    withinStack(() => {
      const { signature, symbol } = find(name);
      // Callees go first, so that the stack holds one of the user's functions at a time.
      for (const callee of resolution.reachedFrom(symbol).slice(0, -1)) within.procedureOf(callee);
      return lowerKernel(signature, symbol, within);
    });
  return {
    signatures: [...kernels.values()].map(({ signature }) => signature),
    log,
    floats,
    formats,
    localMemory: (name) =>
      resolution
        .reachedFrom(find(name).symbol)
        .flatMap((symbol) => symbol.definition!().localVariables)
        .reduce((size, { type, align }) => roundUp(size, align) + sizeOf(type), 0),
    lower(name) {
      const kernel = find(name);
      kernel.lowered ??= lowerIn(linkage, name);
      return kernel.lowered;
    },
    lowerWithNotes: (name) => lowerIn(createLinkage(resolution, formats, substitutes, true), name),
  };
}

function createLinkage(
  { functionOf, variableOf }: Resolution,
  formats: readonly PrintFormat[],
  substitutes: Substitutes,
  notes = false,
): Linkage {
  const objects = new Map<VariableSymbol, MemoryObject>();
  const procedures = new Map<FunctionSymbol, Procedure>();
  const numbers = new Map(formats.map((format, index) => [format, index + 1]));
  const print: MemoryObject = { kind: 'print', name: 'printf', space: 'global', size: PRINT_BUFFER_SIZE };
  const linkage: Linkage = {
    notes,
    objectOf(declared) {
      const symbol = variableOf(declared);
      const register = (object: MemoryObject) => objects.set(symbol, object);
      if (objects.has(symbol)) return objects.get(symbol)!;
      if (symbol.qualifiers.space === 'local')
        register(variableObject(symbol.name, 'local', symbol.type, symbol.align));
      else constantObject(symbol, register, linkage.objectOf);
      return objects.get(symbol)!;
    },
    procedureOf(declared) {
      const symbol = functionOf(declared);
      if (!procedures.has(symbol)) {
        const procedure = lowerProcedure(symbol, symbol.definition!(), linkage);
        procedures.set(
          symbol,
          symbol.origin === 'library' ? substitute(symbol.name, procedure, substitutes) : procedure,
        );
      }
      return procedures.get(symbol)!;
    },
    printing: (format) => ({ object: print, number: numbers.get(format)! }),
  };
  return linkage;
}

function substitute(name: string, procedure: Procedure, { natives, fuses }: Substitutes): Procedure {
  const type = procedure.returns[0]!;
  if (natives?.has(name) && type === 'f32') return { ...procedure, cold: true, native: true };
  if (!fuses || (name !== 'fma' && name !== 'mad')) return procedure;
  const fused: Operation = { kind: 'operation', type, operator: 'multiplyAdd', operands: procedure.parameters };
  return { ...procedure, body: { statements: [fused], yields: [fused] } };
}
