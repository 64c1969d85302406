import type { Reporter } from '../diagnostics.js';
import { spell, type Token } from './token.js';

export interface Macro {
  /** Absent for an object-like macro. A variadic macro's last is `__VA_ARGS__`, or the name before its `...`. */
  readonly parameters: ReadonlyMap<string, number> | undefined;
  readonly variadic: boolean;
  readonly body: readonly Token[];
  /** Its expansion is being read. */
  active: boolean;
}

/** Reads what follows the name in a `#define`. */
export function readMacro(name: Token, rest: readonly Token[], reporter: Reporter): Macro {
  let parameters: Map<string, number> | undefined;
  let variadic = false;
  let next = 0;
  if (rest[0]?.text === '(' && rest[0].gap === 'none') {
    parameters = new Map();
    if (rest[1]?.text === ')') next++;
    else
      do {
        const token = rest[++next] ?? name;
        variadic = token.text === '...';
        if (token === name || (token.kind !== 'name' && !variadic))
          reporter.abandon(token, `expected a parameter name in macro '${name.text}'`);
        if (parameters.has(token.text)) reporter.abandon(token, `duplicate macro parameter '${token.text}'`);
        parameters.set(variadic ? '__VA_ARGS__' : token.text, parameters.size);
        if (!variadic && rest[next + 1]?.text === '...') {
          variadic = true;
          next++;
        }
      } while (rest[++next]?.text === ',' && !variadic);
    if (rest[next]?.text !== ')') reporter.abandon(rest[next] ?? name, "expected ')' after the macro's parameters");
    next++;
  }
  const body = rest.slice(next);
  body.forEach((token, index) => {
    if (token.text === '##' && (index === 0 || index === body.length - 1))
      reporter.abandon(token, "'##' cannot be at either end of a macro");
    if (token.text === '#' && parameters && !parameters.has(body[index + 1]?.text ?? ''))
      reporter.abandon(token, "'#' must be followed by a macro parameter");
  });
  return { parameters, variadic, body, active: false };
}

export function sameMacro(a: Macro, b: Macro): boolean {
  const describe = ({ parameters, body }: Macro) => `${parameters && [...parameters.keys()]}\n${spell(body)}`;
  return describe(a) === describe(b);
}
