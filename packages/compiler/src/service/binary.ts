// A program's binary is its sealed sources, as JSON. Building them is quick, and they cannot go out of date.
import { ComputeError } from '@sdk/core/backend';
import type { SealedUnit } from './units.js';

export interface ProgramSources {
  readonly units: readonly SealedUnit[];
  /** For the link step. */
  readonly flags: readonly string[];
}

const VERSION = 1;

async function checksum(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return new Uint32Array(digest).join('-');
}

export async function encodeBinary(backend: string, sources: ProgramSources): Promise<Uint8Array> {
  const payload = JSON.stringify(sources);
  const record = { format: `${backend} program`, version: VERSION, checksum: await checksum(payload), payload };
  return new TextEncoder().encode(JSON.stringify(record));
}

export async function decodeBinary(backend: string, binary: Uint8Array): Promise<ProgramSources> {
  const refuse = (why: string, cause?: unknown) =>
    new ComputeError('INVALID_ARGUMENT', `The binary ${why}. Pass bytes from program.binary() on this backend.`, {
      cause,
    });
  let record: Record<string, unknown> | null;
  try {
    record = JSON.parse(new TextDecoder().decode(binary));
  } catch (cause) {
    throw refuse(`is damaged or is not from ${backend}`, cause);
  }
  if (record?.format !== `${backend} program`) throw refuse(`is not from ${backend}`);
  if (record.version !== VERSION)
    throw refuse(`has format version ${record.version}, and this release reads ${VERSION}`);
  const payload = String(record.payload);
  if (record.checksum !== (await checksum(payload))) throw refuse('is damaged');
  return JSON.parse(payload);
}
