export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'BUILD_FAILED'
  | 'UNSUPPORTED'
  | 'OUT_OF_MEMORY'
  | 'KERNEL_FAULT'
  | 'DISPOSED'
  | 'DEVICE_LOST'
  | 'NO_DEVICE'
  | 'ABORTED';

/** One message from a build. Lines and columns count from 1. */
export interface Diagnostic {
  readonly severity: 'error' | 'warning' | 'note';
  readonly message: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly sourceLine: string;
}

export interface ComputeErrorOptions extends ErrorOptions {
  readonly diagnostics?: readonly Diagnostic[];
}

/** The one error class of the SDK. Its message says what was wrong and what would be right. */
export class ComputeError extends Error {
  override readonly name = 'ComputeError';
  readonly code: ErrorCode;
  /** Empty unless a build failed. */
  readonly diagnostics: readonly Diagnostic[];

  constructor(code: ErrorCode, message: string, options: ComputeErrorOptions = {}) {
    super(message, options);
    this.code = code;
    this.diagnostics = options.diagnostics ?? [];
  }
}

/** Renders diagnostics as a C compiler does: position, message, source line and a caret. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[]): string {
  return diagnostics
    .map(({ file, line, column, severity, message, sourceLine }) => {
      const indent = sourceLine.slice(0, column - 1).replace(/[^\t]/g, ' ');
      return `${file}:${line}:${column}: ${severity}: ${message}\n${sourceLine}\n${indent}^`;
    })
    .join('\n');
}
