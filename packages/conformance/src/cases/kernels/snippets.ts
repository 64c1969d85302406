import { type Case, each, group, launchForInts } from '../../case.js';
import { equal } from '../../checks.js';
import { sequence } from '../../reference/sequences.js';

/** The body of `int f(int i)`, and what it returns by the host's own arithmetic. */
export type Snippet = [body: string, expected: (i: number) => number];

/** Odd, and more than any device runs in step, so that neighbours diverge and the last few are left over. */
const WORK_ITEMS = 75;

/** Cases that share one program. Work-item `i` of each calls its snippet. */
export function snippets(prefix: string, declarations: string, table: Record<string, Snippet>): Case[] {
  const identifier = (name: string) => `run_${name.replaceAll('-', '_')}`;
  const kernels = Object.entries(table).map(
    ([name, [body]]) => `int ${identifier(name)}_body(int i) {\n${body}\n}
kernel void ${identifier(name)}(global int *out) { out[get_global_id(0)] = ${identifier(name)}_body(get_global_id(0)); }`,
  );
  const source = [declarations, ...kernels].join('\n');
  return group(
    prefix,
    each(table, async (fixture, [, expected], name) => {
      const out = await launchForInts(fixture, await fixture.kernel(source, identifier(name)), WORK_ITEMS);
      equal(
        out,
        sequence(WORK_ITEMS, (i) => expected(i) | 0),
      );
    }),
  );
}
