import type { Token } from '../preprocess/token.js';
import { type PrintOperand, parseFormat } from '../printf/format.js';
import type { Context } from './context.js';
import { convert, quote } from './conversions.js';
import type { Expression } from './tree.js';
import { DOUBLE, elementOf, INT, isNumeric, LONG, lengthOf, sizeOf, vectorOf } from './types.js';
import { textOf } from './variables.js';

export function checkPrint(context: Context, at: Token, [first, ...given]: readonly Expression[]): Expression {
  const { reporter, settings } = context;
  if (!settings.target.features.has('printf')) reporter.unsupported(at, 'this device has no printf');
  const text = (first && textOf(first)) ?? context.fail(at, "printf's format must be a string literal");
  const conversions = parseFormat(text.split('\0')[0]!).filter((piece) => typeof piece !== 'string');
  const due = conversions.flatMap(({ width, precision, kind, lanes }) => [
    ...[width, precision].filter((field) => field === '*').map(() => ({ kind: 'integer', lanes: 1 })),
    { kind, lanes },
  ]);
  if (due.length !== given.length)
    reporter.warn(at, `this format takes ${due.length} values, but was given ${given.length}`);

  const operands: PrintOperand[] = [];
  const args = given.map((arg, index) => {
    const { type } = arg;
    if (!isNumeric(type) && type.kind !== 'pointer') context.fail(arg.at, `printf cannot print ${quote(type)}`);
    const lanes = lengthOf(type);
    const string = type.kind === 'pointer' && sizeOf(type.target) === 1 && due[index]?.kind === 'string';
    const float = isNumeric(type) && elementOf(type).family === 'float';
    const kind = string ? 'string' : float ? 'float' : 'integer';
    if (due[index] && (due[index].kind !== kind || due[index].lanes !== lanes))
      reporter.warn(arg.at, `${quote(type)} does not match its place in the format`);
    operands.push({ kind: float && elementOf(type) === DOUBLE ? 'double' : kind, lanes });
    return kind === 'integer' ? convert(arg, vectorOf(LONG, lanes)) : arg;
  });
  const format = { text: text.split('\0')[0]!, operands };
  context.formats.push(format);
  return { kind: 'print', type: INT, at, format, args };
}
