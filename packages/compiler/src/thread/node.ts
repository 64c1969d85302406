// Runs compiler work on a thread of its own, so that a build never holds the event loop.
import { parentPort, Worker } from 'node:worker_threads';
import { ComputeError, type Diagnostic, type ErrorCode } from '@sdk/core/backend';

/** Functions whose arguments and results survive structured cloning. */
type Service = Record<string, (...args: never[]) => unknown>;

export type ServiceClient<S extends Service> = <Name extends keyof S & string>(
  name: Name,
  ...args: Parameters<S[Name]>
) => Promise<Awaited<ReturnType<S[Name]>>>;

interface Request {
  readonly id: number;
  readonly name: string;
  readonly args: never[];
}

interface Reply {
  readonly id: number;
  readonly result?: unknown;
  readonly failure?: { code: ErrorCode; message: string; diagnostics: readonly Diagnostic[] };
}

/** Options for a thread that prints nothing. Joining its output to the process's holds the event loop for 2 ms. */
export const QUICK_START = { execArgv: [], stdout: true, stderr: true };

/** Deep enough for the nesting that the parser accepts. */
const STACK_MEGABYTES = 64;

/** Starts the module at `url`, which calls `serve`. The thread keeps the process alive only while a call is open. */
export function connect<S extends Service>(url: URL): ServiceClient<S> {
  const open = new Map<number, { resolve(result: never): void; reject(error: ComputeError): void }>();
  let nextId = 0;
  let worker: Worker | undefined = start();

  function start(): Worker {
    const started = new Worker(url, { ...QUICK_START, resourceLimits: { stackSizeMb: STACK_MEGABYTES } });
    started.on('message', ({ id, result, failure }: Reply) => {
      const call = open.get(id);
      open.delete(id);
      if (open.size === 0) started.unref();
      if (failure) call?.reject(new ComputeError(failure.code, failure.message, { diagnostics: failure.diagnostics }));
      else call?.resolve(result as never);
    });
    started.on('error', (cause) => {
      worker = undefined;
      const error = new ComputeError('BUILD_FAILED', `The compiler stopped: ${cause.message}`, { cause });
      for (const call of open.values()) call.reject(error);
      open.clear();
    });
    started.unref();
    return started;
  }

  return (name, ...args) =>
    new Promise((resolve, reject) => {
      const id = nextId++;
      worker ??= start();
      worker.postMessage({ id, name, args } satisfies Request);
      open.set(id, { resolve, reject });
      worker.ref();
    });
}

/** Answers the calls of `connect`. */
export function serve(service: Service): void {
  parentPort?.on('message', async ({ id, name, args }: Request) => {
    try {
      parentPort?.postMessage({ id, result: await service[name]!(...args) } satisfies Reply);
    } catch (error) {
      const { code, message, diagnostics } =
        error instanceof ComputeError
          ? error
          : new ComputeError('BUILD_FAILED', `Internal compiler error: ${(error as Error).stack}`);
      parentPort?.postMessage({ id, failure: { code, message, diagnostics } } satisfies Reply);
    }
  });
}
