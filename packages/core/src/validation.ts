import { ComputeError } from './errors.js';

export function invalid(message: string): ComputeError {
  return new ComputeError('INVALID_ARGUMENT', message);
}

/** A few words on a value that was refused. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return `the string ${JSON.stringify(value.slice(0, 40))}`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return `the function ${value.name}`.trim();
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `an array of length ${value.length}`;
  if (value instanceof Promise) return 'a Promise (is an await missing?)';
  const name = value.constructor?.name;
  return !name || name === 'Object' ? 'an object' : `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}

export function mismatch(what: string, expected: string, value: unknown): ComputeError {
  return invalid(`${what} must be ${expected}, but got ${describe(value)}.`);
}

/** Refuses an unknown key, since a misspelt option would otherwise be ignored quietly. */
export function checkOptions(options: unknown, keys: readonly string[], call: string): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options) || ArrayBuffer.isView(options)) {
    throw mismatch(`The options of ${call}`, `an object such as { ${keys[0]} }`, options);
  }
  for (const key in options) {
    if (!keys.includes(key)) throw invalid(`${call} has no option '${key}'. Its options are ${keys.join(', ')}.`);
  }
}

export function checkCount(value: unknown, what: string, minimum = 0): number {
  if (Number.isSafeInteger(value) && (value as number) >= minimum) return value as number;
  throw mismatch(what, `a whole number of at least ${minimum}`, value);
}

export function checkChoice<T extends string>(value: unknown, choices: readonly T[], what: string): T {
  if (choices.includes(value as T)) return value as T;
  throw mismatch(what, `one of ${choices.map((choice) => `'${choice}'`).join(', ')}`, value);
}

export function checkArray<T>(value: readonly T[], what: string, of: string): readonly T[] {
  if (Array.isArray(value)) return value;
  throw mismatch(what, `an array of ${of}`, value);
}

export function checkRecord<T extends object>(value: T, what: string, expected: string): T {
  if (Object.prototype.toString.call(value) === '[object Object]') return value;
  throw mismatch(what, expected, value);
}

/** For what a backend or a caller's function throws, which ought to be a `ComputeError` already. */
export function asComputeError(thrown: unknown, code: ComputeError['code']): ComputeError {
  if (thrown instanceof ComputeError) return thrown;
  return new ComputeError(code, thrown instanceof Error ? thrown.message : String(thrown), { cause: thrown });
}
