// What `binary()` returns and the cache stores. Every release must go on reading every format.
//
// Format 1: "CLSDK-CL", the format as a 32-bit number, the SHA-256 of all that follows, the length of the description
// as a 32-bit number, the description in JSON, then the driver's binaries. Numbers are little-endian.
import { webcrypto } from 'node:crypto';
import { ComputeError, type KernelSignature } from '@sdk/core/backend';
import type { Recipe } from './compile.js';
import type { Registers } from './nvidia.js';

export interface StoredProgram {
  readonly recipe: Recipe;
  readonly log: string;
  readonly registers?: Registers;
  /** A program made from a binary has no argument info. */
  readonly signatures: readonly KernelSignature[];
  /** The `identity` of each device. */
  readonly devices: readonly string[];
  /** One for each device, or none. */
  readonly binaries: readonly Uint8Array[];
}

export const FORMAT = 1;
const MAGIC = 'CLSDK-CL';
const FORMAT_AT = 8;
const CHECKSUM_AT = 12;
const BODY_AT = 44;

export const sha256 = async (bytes: Uint8Array<ArrayBuffer>): Promise<Buffer> =>
  Buffer.from(await webcrypto.subtle.digest('SHA-256', bytes));

export async function pack({ binaries, ...rest }: StoredProgram): Promise<Uint8Array> {
  const description = Buffer.from(JSON.stringify({ ...rest, sizes: binaries.map(({ length }) => length) }));
  const packed = Buffer.concat([Buffer.alloc(BODY_AT + 4), description, ...binaries]);
  packed.write(MAGIC);
  packed.writeUInt32LE(FORMAT, FORMAT_AT);
  packed.writeUInt32LE(description.length, BODY_AT);
  packed.set(await sha256(packed.subarray(BODY_AT)), CHECKSUM_AT);
  return new Uint8Array(packed);
}

export async function unpack(bytes: Uint8Array): Promise<StoredProgram> {
  const packed = Buffer.from(bytes);
  if (packed.length < BODY_AT + 4 || packed.toString('latin1', 0, FORMAT_AT) !== MAGIC) {
    refuse('These bytes are not a binary of the OpenCL backend: pass what program.binary() gave on an OpenCL device.');
  }
  const format = packed.readUInt32LE(FORMAT_AT);
  if (format !== FORMAT) refuse(`This binary has format ${format}, and this release reads format ${FORMAT}: upgrade.`);
  if (!(await sha256(packed.subarray(BODY_AT))).equals(packed.subarray(CHECKSUM_AT, BODY_AT))) {
    refuse('This binary is damaged or cut short: build the program again.');
  }
  let at = BODY_AT + 4;
  const next = (size: number) => {
    at += size;
    return packed.subarray(at - size, at);
  };
  const { sizes, ...rest } = JSON.parse(String(next(packed.readUInt32LE(BODY_AT)))) as StoredProgram & {
    sizes: number[];
  };
  return { ...rest, binaries: sizes.map(next) };
}

function refuse(message: string): never {
  throw new ComputeError('INVALID_ARGUMENT', message);
}
