import { pathToFileURL } from 'node:url';
import { type BuildOptions, ComputeError, createContext, type Device, type Parameter } from '@sdk/core';
import { isBufferArgument, type Job, type JobArgument } from '@sdk/tools';
import { usage } from '../usage.js';
import { parseBuffer, type ShapedBuffer, scalarsOf } from './buffers.js';
import { parseValue } from './values.js';

export interface SourceOptions {
  readonly define?: string[];
  readonly include?: string[];
  readonly buildOption?: string[];
}

export interface LaunchOptions extends SourceOptions {
  readonly kernel?: string;
  readonly global?: number[];
  readonly local?: number[];
  readonly offset?: number[];
  readonly cast?: boolean;
  readonly seed: number;
  /** Reads the word for a `__local` parameter, whose elements are `width` scalars each, in place of a plain count. */
  readonly localLength?: (text: string, width: number, index: number) => number;
}

export interface CommandLineJob extends Job {
  readonly args: readonly (JobArgument | ShapedBuffer)[];
  readonly params: readonly Parameter[];
  /** The compiler's warnings. */
  readonly log: string;
}

export function buildOptionsOf({ define = [], include, buildOption = [] }: SourceOptions): BuildOptions {
  return { includeDirs: include, options: [...define.map((macro) => `-D${macro}`), ...buildOption] };
}

/** Makes a job of a command line. The kernel is built on `device`, since its signature says what each word means. */
export async function readJob(
  device: Device,
  file: string,
  words: readonly string[],
  options: LaunchOptions,
  outputs: readonly string[] | undefined,
): Promise<CommandLineJob> {
  const source = pathToFileURL(file);
  const build = buildOptionsOf(options);
  const context = await createContext(device);
  const { kernel, log } = await context
    .buildProgram(source, build)
    .then((program) => ({
      kernel: program.kernel(options.kernel ?? onlyKernel(program.kernelNames)),
      log: program.log,
    }))
    .finally(() => context.dispose());
  const { name, params } = kernel;

  const texts = assign(words, params, name);
  const { global, local, offset } = options;
  if (!global) throw usage('Say how many work-items to run, as in --global 1024 or --global 512,512.');
  const parsed = await Promise.all(params.map((parameter, index) => parse(texts[index]!, parameter, index, options)));
  const buffers = params.filter((_, index) => isBufferArgument(parsed[index]!));
  const unknown = outputs?.find((output) => !buffers.some((parameter) => parameter.name === output));
  if (unknown !== undefined) {
    throw usage(
      `--output takes NAME or NAME=FILE.npy, for one of the buffers ${buffers.map((buffer) => buffer.name).join(', ')}, not '${unknown}'.`,
    );
  }
  const args = parsed.map((argument, index) => {
    const parameter = params[index]!;
    const writable = parameter.kind === 'pointer' && parameter.space === 'global' && !parameter.readOnly;
    const output = outputs ? outputs.includes(parameter.name) : writable;
    return isBufferArgument(argument) ? { ...argument, output } : argument;
  });
  return { kernel: name, source, build, global, local, offset, args, params, log };
}

function onlyKernel(names: readonly string[]): string {
  if (names.length === 1) return names[0]!;
  if (names.length === 0) throw usage('The file has no __kernel function.');
  throw usage(`The file has the kernels ${names.join(', ')}. Choose one with --kernel.`);
}

/** Gives each parameter its word: `name=value` goes by name, and the other words fill what is left in order. */
function assign(words: readonly string[], params: readonly Parameter[], kernel: string): string[] {
  const signature = `${kernel}(${params.map(({ type, name }) => `${type} ${name}`).join(', ')})`;
  const named = new Map<string, string>();
  const positional: string[] = [];
  for (const word of words) {
    const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(word) ?? [];
    if (name === undefined) positional.push(word);
    else if (!params.some((parameter) => parameter.name === name)) throw usage(`${signature} has no '${name}'.`);
    else if (named.has(name)) throw usage(`'${name}' is given twice.`);
    else named.set(name, value!);
  }
  const texts = params.map(({ name }) => named.get(name) ?? positional.shift());
  if (positional.length > 0) throw usage(`${signature} takes ${params.length} arguments, but got ${words.length}.`);
  const missing = params.filter((_, index) => texts[index] === undefined).map(({ name }) => name);
  if (missing.length > 0) throw usage(`${signature} still needs ${missing.join(', ')}.`);
  return texts as string[];
}

async function parse(
  text: string,
  parameter: Parameter,
  index: number,
  { cast = false, localLength }: LaunchOptions,
): Promise<JobArgument> {
  try {
    if (parameter.kind === 'value') {
      const value = parseValue(text, parameter.layout);
      return { value: typeof value === 'bigint' && !parameter.type.includes('long') ? Number(value) : value };
    }
    if (parameter.kind !== 'pointer') {
      throw new ComputeError('UNSUPPORTED', 'the command line passes no images or samplers. Use the API for those.');
    }
    if (parameter.space !== 'local') return text === 'null' ? null : await parseBuffer(text, parameter.pointee, cast);
    const { scalar, width } = scalarsOf(parameter.pointee);
    if (localLength) return { local: scalar, length: localLength(text, width, index) };
    if (!/^\d+$/.test(text)) throw usage(`__local memory is given as a count of elements, not '${text}'.`);
    return { local: scalar, length: Number(text) * width };
  } catch (cause) {
    if (!(cause instanceof ComputeError)) throw cause;
    throw new ComputeError(cause.code, `Parameter '${parameter.name}' (${parameter.type}): ${cause.message}`, {
      cause,
    });
  }
}
