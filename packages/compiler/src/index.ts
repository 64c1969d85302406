// OpenCL C to IR: `link([compile(unit, target, readFile)]).lower(kernelName)`.
import type { SourceUnit } from '@sdk/core/backend';
import { builtInsFor } from './builtins/library.js';
import { check } from './check/checker.js';
import type { CheckedUnit } from './check/tree.js';
import { Reporter, withinStack } from './diagnostics.js';
import { createProgram, type FloatRules, type Program } from './link/program.js';
import { parseFlags } from './options.js';
import { parse } from './parse/parser.js';
import { preprocess } from './preprocess/preprocessor.js';
import type { ReadFile, Substitutes, Target } from './target.js';

export { LIMITS } from './limits.js';
export type { PrintFormat } from './printf/format.js';
export type { FloatRules, Program, ReadFile, Target };

export interface CompiledUnit {
  /** Its warnings. */
  readonly log: string;
  /** The text of each included file, by path. */
  readonly files: ReadonlyMap<string, string>;
  /** These two are for `link` alone. */
  readonly floats: FloatRules;
  readonly checked: CheckedUnit;
}

/** Throws `BUILD_FAILED` with diagnostics, or `UNSUPPORTED` for code that the target cannot run. */
export function compile(unit: SourceUnit, target: Target, readFile: ReadFile): CompiledUnit {
  const options = parseFlags(unit.flags);
  const reporter = new Reporter(options.warnings);
  const settings = { target, options, reporter };
  return withinStack(() => {
    const { tokens, files, contracts } = preprocess(unit, readFile, settings);
    const { declarations, skipped } = parse(tokens, settings);
    const checked = check(declarations, { ...settings, builtIns: builtInsFor(target), inLibrary: false, skipped });
    const floats = { contracts, roundsDivision: options.roundsDivision };
    return { log: reporter.finish(), files, floats, checked };
  });
}

/** Throws `BUILD_FAILED` for recursion, and for a name that is undefined or defined twice. */
export function link(
  units: readonly CompiledUnit[],
  flags: readonly string[] = [],
  substitutes: Substitutes = {},
): Program {
  parseFlags(flags);
  const log = units.flatMap((unit) => unit.log || []).join('\n');
  const floats = {
    contracts: units.every((unit) => unit.floats.contracts),
    roundsDivision: units.some((unit) => unit.floats.roundsDivision),
  };
  return withinStack(() =>
    createProgram(
      units.map(({ checked }) => checked),
      { log, floats },
      substitutes,
    ),
  );
}
