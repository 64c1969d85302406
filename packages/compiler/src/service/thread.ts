// Runs compiler work on a thread of its own, so that a build never holds the event loop.
import { host, type Thread, type ThreadEntry } from '@sdk/compiler/host';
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

/** Starts the module `entry`, which calls `serve`. The thread keeps the process alive only while a call is open. */
export function connect<S extends Service>(entry: ThreadEntry): ServiceClient<S> {
  const open = new Map<number, { resolve(result: never): void; reject(error: ComputeError): void }>();
  let nextId = 0;
  let thread: Thread | undefined = host.startThread(entry, fail, receive);

  function receive({ id, result, failure }: Reply): void {
    const call = open.get(id);
    open.delete(id);
    if (open.size === 0) thread?.hold(false);
    if (failure) call?.reject(new ComputeError(failure.code, failure.message, { diagnostics: failure.diagnostics }));
    else call?.resolve(result as never);
  }

  function fail(cause: Error): void {
    thread = undefined;
    const error = new ComputeError('BUILD_FAILED', `The compiler stopped: ${cause.message}`, { cause });
    for (const call of open.values()) call.reject(error);
    open.clear();
  }

  return (name, ...args) =>
    new Promise((resolve, reject) => {
      const id = nextId++;
      thread ??= host.startThread(entry, fail, receive);
      thread.post({ id, name, args } satisfies Request);
      open.set(id, { resolve, reject });
      thread.hold(true);
    });
}

/** Answers the calls of `connect`. */
export function serve(service: Service): void {
  host.onMessage(async ({ id, name, args }: Request) => {
    try {
      host.reply({ id, result: await service[name]!(...args) } satisfies Reply);
    } catch (error) {
      const { code, message, diagnostics } =
        error instanceof ComputeError
          ? error
          : new ComputeError('BUILD_FAILED', `Internal compiler error: ${(error as Error).stack}`);
      host.reply({ id, failure: { code, message, diagnostics } } satisfies Reply);
    }
  });
}
