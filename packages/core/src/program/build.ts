import type { BackendObject, BackendProgram, Linker } from '../backend/index.js';
import type { Context } from '../context/context.js';
import type { Handle } from '../context/handle.js';
import { Resource, resourceCheck } from '../context/resource.js';
import { bytesOf, viewOf } from '../memory/arrays.js';
import { checkArray, checkOptions, invalid } from '../validation.js';
import { Program } from './program.js';
import { type BuildOptions, parseFlags, readSource } from './source.js';

/** A translation unit that has been compiled and not yet linked. */
export class CompiledUnit extends Resource {
  /** The compiler's warnings. */
  readonly log: string;
  /** @internal */
  readonly object: BackendObject;

  /** @internal */
  constructor(context: Context, handle: Handle, object: BackendObject) {
    super(context, handle);
    this.object = object;
    this.log = object.log;
  }
}

export function buildProgram(context: Context, source: string | URL, options: BuildOptions): Promise<Program> {
  return adoptProgram(context, async () => context.state.backend.build(await readSource(source, options)));
}

export function loadProgram(context: Context, binary: Uint8Array | ArrayBuffer): Promise<Program> {
  return adoptProgram(context, () => context.state.backend.load(bytesOf(viewOf(binary, 'The binary')).slice()));
}

export function compileProgram(context: Context, source: string | URL, options: BuildOptions): Promise<CompiledUnit> {
  return context.state.adopt(
    async () => linkerOf(context).compile(await readSource(source, options)),
    (object, handle) => new CompiledUnit(context, handle, object),
  );
}

export function linkProgram(context: Context, units: readonly CompiledUnit[], options: BuildOptions): Promise<Program> {
  return adoptProgram(context, async () => {
    checkOptions(options, ['options'], 'linkProgram');
    const { flags, defines, includeDirs } = parseFlags(options.options);
    if (defines.length + includeDirs.length > 0) throw invalid('Give -D and -I to compileProgram, not linkProgram.');
    const held = checkArray(units, 'The units', 'compiled units').map((unit) => checkUnit(unit, { context }, 'A unit'));
    if (held.length === 0) throw invalid('linkProgram needs at least one compiled unit.');
    for (const unit of held) unit.handle.retain();
    try {
      const objects = held.map((unit) => unit.object);
      return await linkerOf(context).link(objects, flags);
    } finally {
      for (const unit of held) unit.handle.release();
    }
  });
}

const checkUnit = resourceCheck(
  (value): value is CompiledUnit => value instanceof CompiledUnit,
  'the result of context.compileProgram',
);

function adoptProgram(context: Context, make: () => Promise<BackendProgram>): Promise<Program> {
  return context.state.adopt(make, (object, handle) => new Program(context, handle, object));
}

function linkerOf(context: Context): Linker {
  const { linker } = context.state.backend;
  if (!linker) throw context.unsupported('separate compiling and linking', 'Use buildProgram with #include.');
  return linker;
}
