import { attempt } from '../diagnostics.js';
import type * as Syntax from '../parse/syntax.js';
import type { Token } from '../preprocess/token.js';
import type { Context, OpenFunction, OpenSwitch } from './context.js';
import {
  checkInteger,
  checkValue,
  coerce,
  convert,
  literal,
  promoted,
  quote,
  requireCondition,
} from './conversions.js';
import { checkDeclaration } from './declarations.js';
import type { Block, Expression, Label, Statement } from './tree.js';
import { INT, VOID } from './types.js';

export function checkBlock(context: Context, syntax: Syntax.Compound): Block {
  return context.scoped(() => checkItems(context, syntax));
}

/** A block in the scope that is already open. An error costs only the statement that holds it. */
export function checkItems(context: Context, { items }: Syntax.Compound): Block {
  const { sites } = context.function!;
  const from = sites.length;
  const statements: Statement[] = [];
  for (const item of items)
    attempt(() => {
      if (item.kind !== 'declaration' && item.kind !== 'assertion') statements.push(checkStatement(context, item));
      else for (const statement of checkDeclaration(context, item)) statements.push(statement);
    });
  return { kind: 'block', statements, from, to: sites.length - 1 };
}

/** Stands a constant in for a faulty expression, so that the body after it is still checked. */
function checkHead(syntax: Syntax.Expression, check: () => Expression): Expression {
  let checked = literal(syntax.at, INT, 0);
  attempt(() => {
    checked = check();
  });
  return checked;
}

function checkStatement(
  context: Context,
  syntax: Exclude<Syntax.Statement, Syntax.Declaration | Syntax.StaticAssertion>,
): Statement {
  const open = context.function!;
  const { at } = syntax;
  const condition = (test: Syntax.Expression) =>
    checkHead(test, () => requireCondition(context, checkValue(context, test)));
  switch (syntax.kind) {
    case 'compound':
      return checkBlock(context, syntax);
    case 'expression':
      return { kind: 'evaluate', expression: checkValue(context, syntax.expression) };
    case 'if': {
      const arms = syntax.arms.map((arm) => ({
        condition: condition(arm.condition),
        body: checkBlock(context, arm.body),
      }));
      return { kind: 'if', arms, otherwise: syntax.otherwise && checkBlock(context, syntax.otherwise) };
    }
    case 'loop': {
      const test = syntax.condition && condition(syntax.condition);
      const step = syntax.step && checkHead(syntax.step, () => checkValue(context, syntax.step!));
      return {
        kind: 'loop',
        testFirst: syntax.testFirst,
        condition: test,
        step,
        body: within(context, 'loop', syntax.body),
      };
    }
    case 'switch':
      return checkSwitch(context, syntax.selector, syntax.body);
    case 'case':
      return checkCase(context, at, syntax.value);
    case 'label': {
      const label = namedLabel(open, at);
      if (label.site) context.fail(at, `the label '${at.text}' is already defined`);
      label.site = open.sites.push(label) - 1;
      if (open.enclosing.includes('expression')) context.fail(at, 'a statement expression cannot hold a label');
      return { kind: 'label', label };
    }
    case 'goto': {
      const label = namedLabel(open, at);
      label.latest = open.sites.push(undefined) - 1;
      label.earliest = Math.min(label.earliest, label.latest);
      return { kind: 'goto', label };
    }
    case 'break':
    case 'continue':
      if (!open.enclosing.some((outer) => outer === 'loop' || (syntax.kind === 'break' && outer !== 'expression')))
        context.fail(at, `'${at.text}' is not within a loop${syntax.kind === 'break' ? ' or switch' : ''}`);
      return { kind: syntax.kind };
    case 'return':
      return checkReturn(context, at, syntax.value);
    case 'each':
      return checkEach(context, at, syntax.count, syntax.body);
  }
}

function within(context: Context, construct: OpenSwitch | 'loop', body: Syntax.Compound): Block {
  const { enclosing } = context.function!;
  enclosing.push(construct);
  const block = checkBlock(context, body);
  enclosing.pop();
  return block;
}

function namedLabel({ labels }: OpenFunction, at: Token): Label {
  if (!labels.has(at.text)) labels.set(at.text, { at, site: 0, earliest: Number.POSITIVE_INFINITY, latest: 0 });
  return labels.get(at.text)!;
}

function checkSwitch(context: Context, syntax: Syntax.Expression, body: Syntax.Compound): Statement {
  let type = INT;
  const selector = checkHead(syntax, () => {
    const value = checkValue(context, syntax);
    if (value.type.kind !== 'scalar' || value.type.family === 'float')
      context.fail(syntax.at, `a switch needs an integer, not ${quote(value.type)}`);
    type = promoted(value.type);
    return convert(value, type);
  });
  const open: OpenSwitch = {
    site: context.function!.sites.push(undefined) - 1,
    type,
    cases: new Map(),
    values: new Set(),
  };
  return { kind: 'switch', site: open.site, selector, cases: open.cases, body: within(context, open, body) };
}

function checkCase(context: Context, at: Token, syntax: Syntax.Expression | undefined): Statement {
  const { enclosing, sites } = context.function!;
  const open = enclosing.findLast((outer) => outer !== 'loop');
  if (!open || open === 'expression') context.fail(at, `'${at.text}' is not within a switch`);
  const value = syntax && BigInt.asIntN(open.type.size * 8, checkInteger(context, syntax, "a case's value"));
  if (open.values.has(value)) context.fail(at, `this switch already has ${syntax ? `a case ${value}` : 'a default'}`);
  const label = { site: sites.length, earliest: open.site, latest: open.site };
  sites.push(label);
  open.values.add(value);
  open.cases.set(label, value);
  return { kind: 'label', label };
}

function checkReturn(context: Context, at: Token, syntax: Syntax.Expression | undefined): Statement {
  const open = context.function!;
  const { name, returns } = open.symbol;
  open.returns = true;
  const value = syntax && checkValue(context, syntax);
  if (returns === VOID && value && value.type !== VOID)
    context.fail(at, `'${name}' is void, and cannot return a value`);
  if (returns !== VOID && !value) context.fail(at, `'${name}' must return ${quote(returns)}`);
  return { kind: 'return', value: value && coerce(context, value, returns) };
}

function checkEach(context: Context, counter: Token, count: Syntax.Expression, body: Syntax.Compound): Block {
  const { sites } = context.function!;
  const from = sites.length;
  const statements = Array.from({ length: Number(checkInteger(context, count, 'a count')) }, (_, index) =>
    context.scoped(() => {
      context.declare(counter, { kind: 'enumerator', value: BigInt(index), type: INT });
      return checkItems(context, body);
    }),
  );
  return { kind: 'block', statements, from, to: sites.length - 1 };
}
