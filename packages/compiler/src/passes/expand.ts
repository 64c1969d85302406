// The frame of a pass that replaces each value by a list of values, such as the halves of a wide integer.
import type { Body, Construct, Definition, Statement, Value, ValueType } from '../ir/index.js';
import { isConstruct, operandsOf, resultsOf, withOperands } from '../ir/index.js';
import { Builder } from './builder.js';
import { removeDeadCode } from './dead-code.js';

export interface Expansion {
  readonly builder: Builder;
  /** What stands for a value of the original body. */
  partsOf(value: Value): readonly Value[];
}

export interface ExpansionRules {
  /** By default a type stays as it is. */
  readonly types?: (type: ValueType) => readonly ValueType[];
  readonly leaf?: (value: Extract<Value, { kind: 'constant' | 'root' }>) => readonly Value[] | undefined;
  /** The parts of all its results, in order. With none, a statement is copied with its operands' parts. */
  readonly statement: (statement: Exclude<Statement, Construct>, expansion: Expansion) => readonly Value[] | undefined;
}

/** `root` is simplified. The copy goes through the builder, so it is folded, and keeps only what is needed. */
export function expand(
  root: Body,
  parameters: readonly Definition[],
  rules: ExpansionRules,
): { body: Body; parameters: Definition[] } {
  const { types = (type) => [type] } = rules;
  const builder = new Builder();
  const parts = new Map<Value, readonly Value[]>();
  const expansion = { builder, partsOf };
  const all = (values: readonly Value[]) => values.flatMap(partsOf);

  function partsOf(value: Value): readonly Value[] {
    if (value.kind !== 'constant' && value.kind !== 'root') return parts.get(value)!;
    return (rules.leaf?.(value) ?? [value]).map((leaf) => builder.leaf(leaf as typeof value));
  }

  function bind(originals: readonly Value[], replacements: readonly Value[]): void {
    let next = 0;
    for (const original of originals) {
      const count = types(original.type).length;
      parts.set(original, replacements.slice(next, next + count));
      next += count;
    }
  }

  function define(originals: readonly Definition[]): Definition[] {
    const definitions = originals.flatMap((original) =>
      types(original.type).map(
        (type): Definition => (type === original.type ? { ...original } : { kind: 'definition', type }),
      ),
    );
    bind(originals, definitions);
    return definitions;
  }

  function copyBody(kind: 'arm' | 'block' | 'loop', given: readonly Definition[], body: Body): Body {
    return builder.body(kind, given, () => {
      for (const statement of body.statements) {
        if (isConstruct(statement)) builder.append(copyConstruct(statement));
        else bind(resultsOf(statement), rules.statement(statement, expansion) ?? copy(statement));
      }
      return all(body.yields);
    });
  }

  function copyConstruct(construct: Construct): Construct {
    const results = define(construct.results);
    if (construct.kind === 'block') return { ...construct, body: copyBody('block', [], construct.body), results };
    if (construct.kind === 'loop') {
      const carried = define(construct.parameters);
      const body = copyBody('loop', carried, construct.body);
      return { ...construct, parameters: carried, initial: all(construct.initial), body, results };
    }
    const [whenTrue, whenFalse] = [copyBody('arm', [], construct.whenTrue), copyBody('arm', [], construct.whenFalse)];
    return { ...construct, condition: partsOf(construct.condition)[0]!, whenTrue, whenFalse, results };
  }

  function copy(statement: Statement): readonly Value[] {
    if (statement.kind === 'operation')
      return [builder.operation(statement.operator, statement.type, ...all(statement.operands))];
    const copied: Statement =
      statement.kind === 'call' || statement.kind === 'break'
        ? { ...statement, values: all(operandsOf(statement)) }
        : { ...withOperands(statement, (operand) => partsOf(operand)[0]!) };
    const fresh = 'results' in copied ? { ...copied, results: define(copied.results) } : copied;
    builder.append(fresh);
    return resultsOf(fresh);
  }

  const expanded = define(parameters);
  return { body: removeDeadCode(copyBody('block', expanded, root)), parameters: expanded };
}
