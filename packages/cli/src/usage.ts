import { ComputeError } from '@sdk/core';

export function usage(message: string, cause?: unknown): ComputeError {
  return new ComputeError('INVALID_ARGUMENT', message, { cause });
}
