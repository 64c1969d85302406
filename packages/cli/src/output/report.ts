import { ComputeError } from '@sdk/core';
import { writeJson } from './json.js';

/** What a command found, for a program and for a person. */
export interface Report {
  readonly ok: boolean;
  readonly data: unknown;
  text(): string;
}

export function describeError({ code, message, diagnostics }: ComputeError) {
  return { code, message, ...(diagnostics.length > 0 && { diagnostics }) };
}

export function fail(error: unknown, json: boolean): void {
  process.exitCode = 1;
  const known = error instanceof ComputeError;
  if (json) writeJson({ error: known ? describeError(error) : { code: 'INTERNAL', message: String(error) } });
  if (!known) console.error(error);
  else if (!json) console.error(`clsdk: ${error.code}: ${error.message}`);
}

/** Shows on a terminal what a slow command is doing, until the next call. An empty text clears it. */
export function progress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}`);
}
