import { ComputeError, type Diagnostic, formatDiagnostics } from '@sdk/core/backend';
import { LIMITS } from './limits.js';
import type { BuildOptions } from './options.js';
import { siteOf, type Token } from './preprocess/token.js';

/** Thrown after an error has been reported, to reach the next point from which work can go on. */
export class Abandoned {}

const MACRO_NOTES = 4;
const WIDEST_LINE = 400;

/** Collects the errors and warnings of one step of a build. */
export class Reporter {
  readonly #warnings: BuildOptions['warnings'];
  readonly #groups: { order: number; diagnostics: Diagnostic[] }[] = [];
  #errorCount = 0;
  #unsupported = false;

  constructor(warnings: BuildOptions['warnings']) {
    this.#warnings = warnings;
  }

  error(at: Token, message: string): void {
    this.#add('error', at, message);
    if (++this.#errorCount >= LIMITS.errors) this.finish();
  }

  warn(at: Token, message: string): void {
    if (this.#warnings === 'fail') this.error(at, `${message} [-Werror]`);
    else if (this.#warnings === 'show' && this.#groups.length < LIMITS.warnings) this.#add('warning', at, message);
  }

  /** Reports an error and gives up the construct at hand. */
  abandon(at: Token, message: string): never {
    this.error(at, message);
    throw new Abandoned();
  }

  /** Ends the build at once. */
  fatal(at: Token, message: string): never {
    this.#add('error', at, message);
    throw this.#failure();
  }

  /** Ends the build over code that may be right, but that the device cannot run. */
  unsupported(at: Token, message: string): never {
    this.#unsupported = this.#errorCount === 0;
    this.fatal(at, message);
  }

  /** Gives the log of warnings, or throws if there was an error. */
  finish(): string {
    if (this.#errorCount > 0) throw this.#failure();
    return formatDiagnostics(this.#sorted());
  }

  #failure(): ComputeError {
    const diagnostics = this.#sorted();
    const code = this.#unsupported ? 'UNSUPPORTED' : 'BUILD_FAILED';
    return new ComputeError(code, formatDiagnostics(diagnostics), { diagnostics });
  }

  /** Each stage reports in its own pass, but a reader wants the order of the source. */
  #sorted(): Diagnostic[] {
    return this.#groups.toSorted((a, b) => a.order - b.order).flatMap((group) => group.diagnostics);
  }

  #add(severity: Diagnostic['severity'], at: Token, message: string): void {
    const site = siteOf(at);
    const diagnostics = [describe(severity, site, message)];
    for (let token = at; token.expansion && diagnostics.length <= MACRO_NOTES; token = token.expansion)
      if (!token.source.hidden)
        diagnostics.push(describe('note', token, `expanded from macro '${token.expansion.text}'`));
    let outermost = site;
    for (let include = site.source.includedAt; include; include = include.source.includedAt) {
      if (include.offset !== outermost.offset || include.source.name !== outermost.source.name)
        diagnostics.push(describe('note', include, 'included from here'));
      outermost = include;
    }
    this.#groups.push({ order: outermost.offset, diagnostics });
  }
}

function describe(severity: Diagnostic['severity'], at: Token, message: string): Diagnostic {
  const position = at.source.position(at.offset);
  const sourceLine = at.source.lineAt(at.offset).slice(0, Math.max(WIDEST_LINE, position.column + 80));
  return { severity, message, ...position, sourceLine };
}

export function wrongCount(due: number, given: number): string {
  return `takes ${due} argument${due === 1 ? '' : 's'}, but was given ${given}`;
}

/** Runs `work`, and says whether it got to its end without being abandoned. */
export function attempt(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof Abandoned) return false;
    throw error;
  }
}

/** The stated limits keep ordinary nesting within the stack. This catches what they multiply to, or a shallow stack. */
export function withinStack<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Error && /call stack|too much recursion/i.test(error.message))) throw error;
    throw new ComputeError('BUILD_FAILED', 'The program is nested too deeply. Split its deepest expressions or types.');
  }
}
