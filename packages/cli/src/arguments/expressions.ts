// Sizes and constraints that the user writes in terms of a candidate's macros, in JavaScript.
import { createContext, Script } from 'node:vm';
import type { Candidate } from '@sdk/tools';
import { usage } from '../usage.js';

export type Expression<T> = (candidate: Candidate) => T;

const context = createContext({});

/** Besides the macros it may name `LOCAL`, the work-items of a work-group, and `LOCAL_X` to `LOCAL_Z`. */
function compile(text: string): Expression<unknown> {
  const guarded = <T>(action: () => T): T => {
    try {
      return action();
    } catch (cause) {
      throw usage(`Cannot evaluate '${text}': ${(cause as Error).message}.`, cause);
    }
  };
  const script = guarded(() => new Script(`(${text})`));
  return ({ defines, local }) => {
    // Where the backend chooses the size, nothing that depends on it is a number.
    const [x, y, z] = [0, 1, 2].map((at) => (local ? (local[at] ?? 1) : Number.NaN)) as [number, number, number];
    Object.assign(context, { LOCAL: x * y * z, LOCAL_X: x, LOCAL_Y: y, LOCAL_Z: z }, defines);
    return guarded(() => script.runInContext(context));
  };
}

export function parseCondition(text: string): Expression<boolean> {
  const evaluate = compile(text);
  return (candidate) => Boolean(evaluate(candidate));
}

/** Expressions between commas, or numbers as in `16x16`. */
export function parseExtents(text: string): Expression<number[]> {
  const evaluate = compile(`[${/^\d+(x\d+)+$/.test(text) ? text.replaceAll('x', ',') : text}]`);
  return (candidate) => Array.from(evaluate(candidate) as unknown[], Number);
}

/** `NAME=8,16,32` */
export function parseParameter(text: string): [string, (number | string)[]] {
  const [, name, list] = /^([A-Za-z_]\w*)=([^,]+(?:,[^,]+)*)$/.exec(text) ?? [];
  if (!name) throw usage(`--parameter takes a macro and its values, as in TILE=8,16,32, not '${text}'.`);
  return [
    name,
    list!.split(',').map((value) => (String(Number(value)) === value.trim() ? Number(value) : value.trim())),
  ];
}
