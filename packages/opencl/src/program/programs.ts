import type {
  BackendObject,
  BackendProgram,
  ComputeError,
  KernelSignature,
  Linker,
  SourceUnit,
} from '@sdk/core/backend';
import type { Session } from '../session.js';
import { pack, type StoredProgram, unpack } from './binary.js';
import type { BinaryCache } from './cache.js';
import {
  type Built,
  buildRecipe,
  compileObject,
  fetchBinaries,
  linkObjects,
  loadBinaries,
  type Recipe,
} from './compile.js';
import { readAhead } from './front-end.js';
import { createKernel, describeKernel, type Kernel, kernelNames, type NamedKernel } from './kernels.js';
import { findSignatures } from './signatures.js';
import { gatherSource, type Source } from './source.js';

interface CompiledObject extends BackendObject, Built {
  readonly unit: SourceUnit;
  readonly source: Source;
}

interface Program extends BackendProgram {
  /** Whether the driver may be asked for its binaries. */
  readonly givesBinaries: boolean;
  stored(withBinaries: boolean): Promise<StoredProgram>;
}

type Describe = (kernels: readonly NamedKernel[]) => Promise<readonly KernelSignature[]>;

const FEW_KERNELS = 4;

const ignore = () => undefined;
const namesOf = ({ signatures }: StoredProgram) => signatures.map(({ name }) => name);

/** Builds, links and loads the programs of one context. */
export class Programs implements Linker {
  readonly #session: Session;
  readonly #cache: BinaryCache | undefined;
  readonly #devices: readonly string[];
  #cacheWrites: Promise<unknown> = Promise.resolve();

  constructor(session: Session, cache: BinaryCache | undefined) {
    this.#session = session;
    this.#cache = cache;
    this.#devices = session.devices.map(({ identity }) => identity);
  }

  async build(unit: SourceUnit): Promise<BackendProgram> {
    const source = await gatherSource(unit);
    const recipe = { sources: [source] };
    const cache = source.search ? undefined : this.#cache;
    const stored = await cache?.read(recipe, this.#devices);
    const cached = stored && (await this.#restore(stored));
    if (cached) return cached;

    const build = () => buildRecipe(this.#session, recipe);
    const program = await (stored
      ? this.#open(recipe, await build(), async () => stored.signatures, namesOf(stored))
      : this.#fromSource([unit], recipe, build));
    // Asked for a binary, PoCL generates code for every kernel, and first launches wait for it. That pays only for a
    // small program that is built more than once; PoCL's own cache serves the others.
    const { pocl } = this.#session.devices[0]!;
    const pays = !pocl || (stored !== undefined && program.kernels.length <= FEW_KERNELS);
    const withBinaries = pays && program.givesBinaries;
    if (cache && (withBinaries || !stored)) {
      const written = program.stored(withBinaries).then((entry) => cache.write(entry));
      this.#cacheWrites = Promise.allSettled([this.#cacheWrites, written]).then(ignore);
    }
    return program;
  }

  async load(binary: Uint8Array): Promise<BackendProgram> {
    const stored = await unpack(binary);
    const restored = await this.#restore(stored);
    if (restored) return restored;
    const { recipe, signatures } = stored;
    return this.#open(recipe, await buildRecipe(this.#session, recipe), (kernels) =>
      findSignatures(this.#session, recipe, kernels, async () => signatures),
    );
  }

  async compile(unit: SourceUnit): Promise<CompiledObject> {
    const source = await gatherSource(unit);
    const built = await compileObject(this.#session, source);
    return { ...built, unit, source, release: () => this.#session.driver.release(built.resource) };
  }

  link(linked: readonly BackendObject[], linkFlags: readonly string[]): Promise<BackendProgram> {
    const objects = linked as readonly CompiledObject[];
    const recipe = { sources: objects.map(({ source }) => source), linkFlags };
    const units = objects.map(({ unit }) => unit);
    return this.#fromSource(units, recipe, () => linkObjects(this.#session, objects, recipe));
  }

  /** Resolves when the cache has been written. */
  async idle(): Promise<void> {
    await this.#cacheWrites;
  }

  async #fromSource(units: readonly SourceUnit[], recipe: Recipe, build: () => Promise<Built>): Promise<Program> {
    const ours = await readAhead(units, recipe, this.#session.devices[0]!);
    const built = await build().catch((error: ComputeError) => ours.locate(error));
    return this.#open(recipe, built, async (kernels) => {
      await ours.refuseFatal();
      return findSignatures(this.#session, recipe, kernels, ours.signatures);
    });
  }

  /** `undefined` if it was built for other devices or another driver, or if the driver refuses it. */
  async #restore(stored: StoredProgram): Promise<Program | undefined> {
    const { recipe, log, registers, signatures, devices, binaries } = stored;
    if (binaries.length === 0 || JSON.stringify(devices) !== JSON.stringify(this.#devices)) return undefined;
    const program = await loadBinaries(this.#session, binaries);
    return (
      program &&
      this.#open(recipe, { ...program, log, registers }, async () => signatures, namesOf(stored)).catch(ignore)
    );
  }

  /** Takes over `built`. */
  async #open(recipe: Recipe, built: Built, describe: Describe, names?: readonly string[]): Promise<Program> {
    const session = this.#session;
    const created: NamedKernel[] = [];
    const kernels: Kernel[] = [];
    const release = () => {
      for (const { resource } of [...created, built]) session.driver.release(resource);
    };
    try {
      for (const name of names ?? (await kernelNames(session, built))) {
        created.push(await createKernel(session, built, name));
      }
      for (const [index, signature] of (await describe(created)).entries()) {
        kernels.push(await describeKernel(session, created[index]!, signature, built.registers));
      }
    } catch (error) {
      release();
      throw error;
    }

    const { log, registers } = built;
    const signatures = kernels.map(({ signature }) => signature);
    // PoCL 3.1 aborts if it makes a binary of a kernel with a required local size while that kernel runs anywhere in the
    // process: it takes the binary's entry in its cache of code for the launch's.
    const givesBinaries = !session.devices[0]!.pocl || !signatures.some(({ requiredLocalSize }) => requiredLocalSize);
    let fetching: Promise<unknown> = Promise.resolve();
    const stored = async (withBinaries: boolean) => {
      const binaries = fetching.then(() => (withBinaries ? fetchBinaries(session, built) : []));
      fetching = binaries.then(ignore, ignore);
      return { recipe, log, registers, signatures, devices: this.#devices, binaries: await binaries };
    };
    const binary = () => stored(givesBinaries).then(pack);
    return { kernels, log, givesBinaries, stored, binary, release: () => void fetching.then(release) };
  }
}
