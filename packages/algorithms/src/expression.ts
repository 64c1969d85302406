// The caller's OpenCL C expressions, and the header that hands them to a kernel.
import {
  type Argument,
  type ArrayType,
  type CommandOptions,
  DeviceBuffer,
  type Queue,
  type TypedArray,
} from '@sdk/core';
import { checkApart, type Defines, invalid, mismatch } from '@sdk/library';
import {
  checkElements,
  checkLength,
  checkScalar,
  checkType,
  type Element,
  elementOf,
  type Scalar,
} from './elements.js';
import type { Tile } from './tiles.js';

export interface ExpressionOptions extends CommandOptions {
  /** The buffer that an expression knows as `x`. */
  readonly input?: DeviceBuffer;
  /** OpenCL C, in terms of the inputs and the index `i`. The default is `x`. */
  readonly expression?: string;
  /**
   * More inputs by name. A buffer stands for its element `i`. A number takes the type of the result, and a typed array
   * of one element keeps its own.
   */
  readonly inputs?: Readonly<Record<string, DeviceBuffer | Scalar | TypedArray>>;
  /** How many elements to cover. The default is the length of the first input buffer. */
  readonly length?: number;
}

export const EXPRESSION_KEYS = ['input', 'expression', 'inputs', 'length'];

/** The keywords and built-in macros of OpenCL C that could pass for a name. The compiler reports the rest. */
const RESERVED = new Set(
  `auto bool break case char const constant continue default do double else enum extern false float for generic global
  goto half if inline int kernel local long pipe private register restrict return short signed sizeof static struct switch
  true typedef union unsigned void volatile while INFINITY M_E M_PI MAXFLOAT NAN NULL`.split(/\s+/),
);

interface Input {
  readonly name: string;
  readonly element: Element;
  readonly value: DeviceBuffer | Scalar;
}

export interface Expression {
  readonly text: string;
  readonly inputs: readonly Input[];
  readonly args: readonly Argument[];
  /** By the name of the argument. */
  readonly buffers: Readonly<Record<string, DeviceBuffer>>;
  readonly length: number;
}

export function checkText(value: unknown, what: string): string {
  if (typeof value === 'string' && value.trim()) return value;
  throw mismatch(what, "an OpenCL C expression, such as 'x * x'", value);
}

/** The type of the first input buffer, if there is one. */
export function firstType({ input, inputs }: ExpressionOptions): ArrayType | undefined {
  return [input, ...Object.values(inputs ?? {})].find((value) => value instanceof DeviceBuffer)?.arrayType;
}

/** Plain numbers take the type `numbers`. With no input buffer, the length defaults to `otherwise`. */
export function readExpression(
  call: string,
  queue: Queue,
  options: ExpressionOptions,
  numbers: Element,
  otherwise?: number,
): Expression {
  const { input, inputs: named = {} } = options;
  if (named?.constructor !== Object) throw mismatch(`${call}: inputs`, 'an object such as { y, scale: 2 }', named);
  const buffers: Record<string, DeviceBuffer> = {};
  const inputs: Input[] = [];
  const addBuffer = (name: string, argument: string, given: unknown) => {
    const value = checkElements(queue, given, `${call}: ${argument}`);
    buffers[argument] = value;
    inputs.push({ name, element: elementOf(value.arrayType), value });
  };
  if (input !== undefined || (options.expression === undefined && !('x' in named))) addBuffer('x', 'input', input);
  for (const [name, value] of Object.entries(named)) {
    const what = `${call}: inputs.${name}`;
    if (!/^[A-Za-z]\w*$/.test(name) || name === 'i' || (name === 'x' && input)) {
      throw invalid(
        `${what} needs another name: an identifier that is not i, the index, or x where there is an input.`,
      );
    }
    if (RESERVED.has(name)) throw invalid(`${what} needs another name, since OpenCL C reserves '${name}'.`);
    if (value instanceof DeviceBuffer) {
      addBuffer(name, `inputs.${name}`, value);
    } else if (ArrayBuffer.isView(value)) {
      if (value.length !== 1) throw mismatch(what, 'a buffer, a number or a typed array of one element', value);
      inputs.push({ name, element: checkType(queue, value.constructor, what), value: value[0]! });
    } else {
      inputs.push({ name, element: numbers, value: checkScalar(value, numbers, what) });
    }
  }
  const length = checkLength(options.length ?? Object.values(buffers)[0]?.length ?? otherwise, call);
  for (const name in buffers) checkElements(queue, buffers[name], `${call}: ${name}`, length);
  const text = checkText(options.expression ?? 'x', `${call}: expression`);
  return { text, inputs, args: inputs.map(({ value }) => value), buffers, length };
}

/** The elements of a buffer that the library made. */
export function plainExpression(value: DeviceBuffer, element: Element, length: number): Expression {
  return { text: 'x', inputs: [{ name: 'x', element, value }], args: [value], buffers: { input: value }, length };
}

/** An output may be one of the inputs, since each element is read before it is written, but not overlap one otherwise. */
export function checkInPlace(output: DeviceBuffer, what: string, { buffers }: Expression): void {
  for (const name in buffers) if (buffers[name] !== output) checkApart(output, what, { [name]: buffers[name] });
}

/** Defines `Value`, `EVALUATE(index)`, the `PARAMETERS` that it needs, and the tile's sizes. `more` follows them. */
export function headerOf({ text, inputs }: Expression, result: Element, tile: Tile, defines: Defines = {}, more = '') {
  const parameters = inputs.map(({ element, value }, at) =>
    value instanceof DeviceBuffer
      ? `, __global const ${element.name}* input_${at}`
      : `, const ${element.name} input_${at}`,
  );
  const operands = inputs.map(({ value }, at) => `, input_${at}${value instanceof DeviceBuffer ? '[at]' : ''}`);
  const macros = Object.entries({ ...defines, GROUP: tile.group, ITEMS: tile.items, PARAMETERS: parameters.join('') });
  return `#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
${result.name} evaluate(const uint i${inputs.map(({ name, element }) => `, const ${element.name} ${name}`).join('')}) {
  return (
#line 1 "expression"
${text}
  );
}
#line 1 "problem.h"
typedef ${result.name} Value;
#define EVALUATE(at) evaluate(at${operands.join('')})
${macros.map(([name, value]) => `#define ${name} ${value}`).join('\n')}
${more}
`;
}
