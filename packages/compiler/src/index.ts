// OpenCL C to IR: `link([compile(unit, target, readFile)]).lower(kernelName)`.
import type { SourceUnit } from '@sdk/core/backend';
import { builtInsFor } from './builtins/library.js';
import { check } from './check/checker.js';
import type { CheckedUnit } from './check/tree.js';
import { Reporter, withinStack } from './diagnostics.js';
import { createProgram, type Program } from './link/program.js';
import { parseFlags } from './options.js';
import { parse } from './parse/parser.js';
import { preprocess } from './preprocess/preprocessor.js';
import type { ReadFile, Target } from './target.js';

export { LIMITS } from './limits.js';
export type { PrintFormat } from './printf/format.js';
export type { Program, ReadFile, Target };

export interface CompiledUnit {
  /** Its warnings. */
  readonly log: string;
  /** The text of each included file, by path. */
  readonly files: ReadonlyMap<string, string>;
  /** For `link` alone. */
  readonly checked: CheckedUnit;
}

/** Throws `BUILD_FAILED` with diagnostics, or `UNSUPPORTED` for code that the target cannot run. */
export function compile(unit: SourceUnit, target: Target, readFile: ReadFile): CompiledUnit {
  const options = parseFlags(unit.flags);
  const reporter = new Reporter(options.warnings);
  const settings = { target, options, reporter };
  return withinStack(() => {
    const { tokens, files } = preprocess(unit, readFile, settings);
    const { declarations, skipped } = parse(tokens, settings);
    const checked = check(declarations, { ...settings, builtIns: builtInsFor(target), inLibrary: false, skipped });
    return { log: reporter.finish(), files, checked };
  });
}

/** Throws `BUILD_FAILED` for recursion, and for a name that is undefined or defined twice. */
export function link(units: readonly CompiledUnit[], flags: readonly string[] = []): Program {
  parseFlags(flags);
  const log = units.flatMap((unit) => unit.log || []).join('\n');
  return withinStack(() =>
    createProgram(
      units.map(({ checked }) => checked),
      log,
    ),
  );
}
