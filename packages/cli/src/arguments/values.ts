import type { Layout, Value } from '@sdk/core';
import { usage } from '../usage.js';

/** Reads a by-value argument. Whether its type can hold it is for the launch to check. */
export function parseValue(text: string, layout: Layout): Value {
  if (layout.kind === 'scalar') return parseNumber(text);
  return layout.kind === 'vector' ? parseList(text) : parseJson(text);
}

/** Numbers between commas, with or without brackets. */
export function parseList(text: string): (number | bigint)[] {
  const list = text.replace(/^\[(.*)\]$/, '$1');
  return text === '[]' ? [] : list.split(',').map(parseNumber);
}

export function parseJson(text: string): Value {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw usage(`'${text}' is not JSON such as {"x": 1}.`, cause);
  }
}

const WORDS = new Map([
  ['nan', Number.NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
]);

/** Whole numbers past 2^53 become bigints, so that they keep every digit. */
function parseNumber(spaced: string): number | bigint {
  const text = spaced.trim().toLowerCase();
  if (/^(-?\d+|0x[\da-f]+)$/.test(text)) return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
  const word = WORDS.get(text.replace(/inity$/, ''));
  if (word !== undefined) return word;
  const value = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?f?$/.test(text) ? Number.parseFloat(text) : Number.NaN;
  if (Number.isFinite(value)) return value;
  throw usage(`'${spaced}' is not a number.`);
}
