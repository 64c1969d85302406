import { attempt } from '../diagnostics.js';
import type * as Syntax from '../parse/syntax.js';
import { type CheckSettings, Context, type OpenFunction, type Rules } from './context.js';
import { quote } from './conversions.js';
import { checkDeclaration, checkFunctionHead, declareFunction, type FunctionHead } from './declarations.js';
import { checkSpecifiers } from './declared-types.js';
import { checkExpression } from './expressions.js';
import { checkSignature } from './signature.js';
import { checkBlock, checkItems } from './statements.js';
import type { CheckedUnit, FunctionDefinition } from './tree.js';
import { isComplete, VOID } from './types.js';
import { createVariable } from './variables.js';

const RULES: Rules = { expression: checkExpression, block: checkBlock };

export function createContext(settings: CheckSettings): Context {
  return new Context(settings, RULES);
}

/** Reports what is wrong with a translation unit. The result means something only if nothing was. */
export function check(declarations: readonly Syntax.ExternalDeclaration[], settings: CheckSettings): CheckedUnit {
  const context = createContext(settings);
  for (const declaration of declarations) {
    if (declaration.kind !== 'function') attempt(() => checkDeclaration(context, declaration));
    else if (!attempt(() => defineFunction(context, declaration)) && !context.find(declaration.declarator.name!.text))
      context.declare(declaration.declarator.name!, { kind: 'invalid' });
  }
  const { functions, kernels, variables, usedVariables, formats } = context;
  return { functions, kernels, variables, usedVariables, formats };
}

function defineFunction(context: Context, { specifiers, declarator, body }: Syntax.FunctionDefinition): void {
  const { symbol: fresh, parameters } = checkFunctionHead(
    context,
    checkSpecifiers(context, specifiers),
    specifiers,
    declarator,
  );
  const symbol = declareFunction(context, fresh);
  if (symbol.definition) context.fail(fresh.at, `'${symbol.name}' is already defined`);
  const definition = checkFunctionBody(context, { symbol, parameters }, body);
  symbol.definition = () => definition;
  if (symbol.kernel) context.kernels.set(symbol, checkSignature(context, symbol, parameters));
}

export function checkFunctionBody(context: Context, head: FunctionHead, syntax: Syntax.Compound): FunctionDefinition {
  const { symbol } = head;
  const open: OpenFunction = {
    symbol,
    callees: new Map(),
    localVariables: [],
    sites: [undefined],
    labels: new Map(),
    enclosing: [],
    privateMemory: 0,
    returns: false,
  };
  context.function = open;
  try {
    return context.scoped(() => {
      if (symbol.returns !== VOID && !isComplete(symbol.returns))
        context.fail(symbol.at, `'${symbol.name}' returns the incomplete type ${quote(symbol.returns)}`);
      context.reservePrivate(symbol.at, symbol.returns);
      const parameters = head.parameters.map(({ at, name, declared }) => {
        if (!isComplete(declared.type)) context.fail(at, `a parameter cannot have the type ${quote(declared.type)}`);
        context.reservePrivate(at, declared.type);
        const parameter = createVariable(at, name, declared);
        if (name) context.declare(at, parameter);
        return parameter;
      });
      const body = checkItems(context, syntax);
      for (const { at, site } of open.labels.values())
        if (!site && !context.settings.skipped.has(at.text))
          context.reporter.error(at, `the label '${at.text}' is not defined`);
      if (symbol.returns !== VOID && !open.returns && !context.settings.skipped.has('return'))
        context.reporter.warn(symbol.at, `'${symbol.name}' does not return a value`);
      return { parameters, body, callees: open.callees, localVariables: open.localVariables, sites: open.sites };
    });
  } finally {
    context.function = undefined;
  }
}
