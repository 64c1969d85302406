import { host } from '#host';
import { ComputeError } from '../errors.js';

/** One failure, shared by all the commands that it fails. Showing it to the user through any of them is enough. */
export class Failure {
  readonly error: ComputeError;
  seen = false;
  readonly #covers: readonly Failure[];
  readonly #ledgers = new Set<Set<Failure>>();

  constructor(error: ComputeError, covers: readonly Failure[] = []) {
    this.error = error;
    this.#covers = covers;
  }

  /** Keeps it in these sets until it is seen. If it never is, it is reported when the process ends. */
  track(...ledgers: Set<Failure>[]): void {
    if (this.seen) return;
    for (const ledger of isFault(this) ? [...ledgers, processLedger()] : ledgers) {
      ledger.add(this);
      this.#ledgers.add(ledger);
    }
  }

  show(): void {
    if (this.seen) return;
    this.seen = true;
    for (const ledger of this.#ledgers) ledger.delete(this);
    for (const failure of this.#covers) failure.show();
  }
}

/** One failure that stands for several, or nothing for none. */
export function summarise(failures: readonly Failure[]): Failure | undefined {
  const [first] = failures;
  if (!first || failures.length === 1) return first;
  const { code, message, diagnostics } = first.error;
  const cause = new AggregateError(failures.map((failure) => failure.error));
  const text = `${message}\n${failures.length} commands failed in all: see this error's cause.`;
  return new Failure(new ComputeError(code, text, { cause, diagnostics }), failures);
}

export function throwUnseen(ledger: ReadonlySet<Failure>): void {
  const failure = summarise([...ledger].filter(isFault));
  if (!failure) return;
  failure.show();
  throw failure.error;
}

/** An abort that comes of letting go of something. It fails events as any error does, but nobody has to see it. */
export function disposalError(message: string): ComputeError {
  const error = new ComputeError('ABORTED', message);
  disposalErrors.add(error);
  return error;
}

const disposalErrors = new WeakSet<ComputeError>();

function isFault(failure: Failure): boolean {
  return !disposalErrors.has(failure.error);
}

let unseenInProcess: Set<Failure> | undefined;

function processLedger(): Set<Failure> {
  if (unseenInProcess) return unseenInProcess;
  const ledger = new Set<Failure>();
  host.atExit(() => {
    const error = summarise([...ledger])?.error;
    return error && `A command failed, and nothing awaited it.\nComputeError [${error.code}]: ${error.message}`;
  });
  unseenInProcess = ledger;
  return ledger;
}
