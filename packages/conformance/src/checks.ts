import { ComputeError } from '@sdk/core';

type Code = ComputeError['code'];

export function check(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message);
}

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

/** Compares values, lists of any kind and plain objects, and names the first place where they differ. */
export function equal(actual: unknown, expected: unknown, what = 'result'): void {
  if (isList(actual) && isList(expected)) {
    equal(actual.length, expected.length, `${what}.length`);
    for (let index = 0; index < expected.length; index++) {
      if (actual[index] !== expected[index]) equal(actual[index], expected[index], `${what}[${index}]`);
    }
  } else if (actual && expected && typeof actual === 'object' && typeof expected === 'object') {
    for (const [key, value] of Object.entries(expected)) equal(Reflect.get(actual, key), value, `${what}.${key}`);
  } else {
    check(Object.is(actual, expected), `${what} is ${actual}, and should be ${expected}`);
  }
}

export function near(actual: ArrayLike<number>, expected: readonly number[], tolerance: number, what = 'result'): void {
  equal(actual.length, expected.length, `${what}.length`);
  for (const [index, value] of expected.entries()) {
    const message = `${what}[${index}] is ${actual[index]}, and should be within ${tolerance} of ${value}`;
    check(Math.abs(actual[index]! - value) <= tolerance, message);
  }
}

function checkError(error: unknown, code: Code, mentions: readonly string[]): void {
  check(error instanceof ComputeError && error.code === code, `Expected a ComputeError with ${code}, and got ${error}`);
  for (const text of mentions) check(error.message.includes(text), `No '${text}' in the message: ${error.message}`);
}

/** The call itself must throw: a failed event is too late. */
export function throws(code: Code, call: () => unknown, ...mentions: string[]): void {
  let thrown: unknown = 'no error at the call';
  try {
    call();
  } catch (error) {
    thrown = error;
  }
  checkError(thrown, code, mentions);
}

export async function fails(code: Code, outcome: PromiseLike<unknown>, ...mentions: string[]): Promise<void> {
  checkError(await errorOf(outcome), code, mentions);
}

export function errorOf(outcome: PromiseLike<unknown>): PromiseLike<unknown> {
  return outcome.then(
    () => 'success',
    (error) => error,
  );
}

export const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
