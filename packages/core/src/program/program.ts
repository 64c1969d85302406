import type { BackendKernel, BackendProgram, KernelLimits, Parameter, Triple } from '../backend/index.js';
import type { Context } from '../context/context.js';
import { Handle } from '../context/handle.js';
import { checkUsable, Resource } from '../context/resource.js';
import type { Device } from '../devices/discovery.js';
import type { Argument, Launcher } from '../launch/launcher.js';
import { invalid } from '../validation.js';

/** What each kernel of a program takes, by name. `clsdk types` writes exact ones. */
export type KernelArguments = Record<string, readonly Argument[]>;

/** Built code, for every device of its context. */
export class Program<Kernels extends KernelArguments = KernelArguments> extends Resource {
  readonly kernelNames: readonly string[];
  /** The compiler's warnings. */
  readonly log: string;
  readonly #object: BackendProgram;
  readonly #kernels = new Map<string, Kernel>();

  /** @internal */
  constructor(context: Context, handle: Handle, object: BackendProgram) {
    super(context, handle);
    this.#object = object;
    this.kernelNames = Object.freeze(object.kernels.map((kernel) => kernel.signature.name));
    this.log = object.log;
  }

  kernel<Name extends keyof Kernels & string>(name: Name): Kernel<Kernels[Name]>;
  kernel(name: string): Kernel {
    checkUsable(this, this, 'The program');
    const known = this.#kernels.get(name);
    if (known && !known.handle.disposed) return known;
    const object = this.#object.kernels[this.kernelNames.indexOf(name)];
    if (!object) {
      const names = this.kernelNames.join(', ') || 'none: a kernel is a function marked __kernel';
      throw invalid(`The program has no kernel named '${String(name)}'. It has ${names}.`);
    }
    const kernel = new Kernel(this, object);
    this.#kernels.set(name, kernel);
    return kernel;
  }

  /** Bytes for `context.loadProgram`. */
  async binary(): Promise<Uint8Array> {
    checkUsable(this, this, 'The program');
    return this.handle.during(() => this.#object.binary());
  }
}

/** A `__kernel` function. It holds no arguments, so any number of launches may share it. */
export class Kernel<Arguments extends readonly Argument[] = readonly Argument[]> extends Resource {
  /** For the type checker alone. */
  declare readonly takes?: Arguments;
  readonly name: string;
  readonly params: readonly Parameter[];
  /** From `reqd_work_group_size`. A launch uses it when given no `local`. */
  readonly requiredLocalSize: Triple | undefined;
  /** @internal */
  readonly object: BackendKernel;
  /** @internal By device, made at the first launch. */
  readonly launchers: (Launcher | undefined)[] = [];

  /** @internal */
  constructor(program: Program, object: BackendKernel) {
    super(program.context, new Handle(program.handle), program);
    this.object = object;
    this.name = object.signature.name;
    this.params = object.signature.params;
    this.requiredLocalSize = object.signature.requiredLocalSize;
  }

  /** What this kernel allows on a device of its context, which may be less than the device's own limits. */
  limits(device: Device = this.context.device): KernelLimits {
    return this.object.limits[this.context.indexOf(device)]!;
  }
}
