// The values of literal tokens, which both `#if` and the language proper need.
import type { Reporter } from '../diagnostics.js';
import { divideToEven } from '../rounding.js';
import type { Token } from './token.js';

export interface IntegerLiteral {
  readonly value: bigint;
  readonly decimal: boolean;
  readonly unsigned: boolean;
  readonly long: boolean;
}

export interface FloatLiteral {
  readonly suffix: '' | 'f' | 'h' | 'l';
  /** The nearest double. */
  readonly double: number;
  /** The nearest float, which rounding the double again would sometimes miss. */
  readonly float: number;
}

const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/;
const DECIMAL_FLOAT = /^(?=\d*[.e])(\d*)\.?(\d*)(?:e([+-]?\d+))?([fhl]?)$/;
const HEXADECIMAL_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)p([+-]?\d+)([fhl]?)$/;
const LONGEST_NUMBER = 2000;
const ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };
const encoder = new TextEncoder();

export function readInteger(token: Token, reporter: Reporter): IntegerLiteral | undefined {
  if (token.text.length > LONGEST_NUMBER) reporter.abandon(token, `a number has over ${LONGEST_NUMBER} characters`);
  const match = INTEGER.exec(token.text.toLowerCase());
  if (!match) return undefined;
  const [, digits, suffix] = match as unknown as [string, string, string];
  const value = BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
  if (value >> 64n) reporter.abandon(token, `the integer ${token.text} does not fit in 64 bits`);
  return { value, decimal: digits[0] !== '0', unsigned: suffix.includes('u'), long: suffix.includes('l') };
}

export function readFloat(token: Token): FloatLiteral | undefined {
  const text = token.text.toLowerCase();
  const hexadecimal = text.startsWith('0x');
  const match = (hexadecimal ? HEXADECIMAL_FLOAT : DECIMAL_FLOAT).exec(text);
  if (!match) return undefined;
  const [, whole = '', fraction = '', power = '0'] = match;
  const suffix = match[4] as FloatLiteral['suffix'];
  const exactly = (precision: number, leastExponent: number) => {
    const exponent = Math.max(-20_000, Math.min(20_000, Number(power))) - fraction.length * (hexadecimal ? 4 : 1);
    const scale = (hexadecimal ? 2n : 10n) ** BigInt(Math.abs(exponent));
    const digits = BigInt((hexadecimal ? '0x' : '') + whole + fraction);
    return roundRatio(exponent < 0 ? digits : digits * scale, exponent < 0 ? scale : 1n, precision, leastExponent);
  };
  const double = hexadecimal ? exactly(53, -1074) : Number(suffix ? text.slice(0, -1) : text);
  // Only a double that lies on a tie between floats, or next to one, can round the wrong way.
  const nearTie = Math.fround(double * (1 + 2 ** -50)) !== Math.fround(double * (1 - 2 ** -50));
  return { suffix, double, float: Math.fround(nearTie ? exactly(24, -149) : double) };
}

/** Rounds to `precision` bits, with ties to even. */
function roundRatio(numerator: bigint, denominator: bigint, precision: number, leastExponent: number): number {
  if (numerator === 0n) return 0;
  const magnitude = numerator.toString(2).length - denominator.toString(2).length;
  for (let exponent = Math.max(magnitude - precision, leastExponent); ; exponent++) {
    const top = exponent < 0 ? numerator << BigInt(-exponent) : numerator;
    const bottom = exponent < 0 ? denominator : denominator << BigInt(exponent);
    if ((top / bottom) >> BigInt(precision) === 0n) return Number(divideToEven(top, bottom)) * 2 ** exponent;
  }
}

/** The UTF-8 bytes between the quotes of a string or character literal. */
export function readBytes(token: Token, reporter: Reporter): number[] {
  const pieces = token.text
    .slice(1, -1)
    .match(/\\(?:[0-7]{1,3}|x[\da-fA-F]+|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)|[^\\]+/gsu);
  return (pieces ?? []).flatMap((piece) => {
    if (piece[0] !== '\\') return [...encoder.encode(piece)];
    const letter = piece[1]!;
    const octal = letter >= '0' && letter <= '7';
    if (!octal && !('xuU'.includes(letter) && piece.length > 2)) {
      if (!(letter in ESCAPES) && !`'"?\\`.includes(letter)) reporter.warn(token, `unknown escape sequence '${piece}'`);
      return ESCAPES[letter] ?? [...encoder.encode(piece.slice(1))];
    }
    const code = octal ? Number.parseInt(piece.slice(1), 8) : Number.parseInt(piece.slice(2), 16);
    const byte = octal || letter === 'x';
    if (code > (byte ? 0xff : 0x10ffff)) reporter.abandon(token, `the escape sequence '${piece}' is out of range`);
    return byte ? code : [...encoder.encode(String.fromCodePoint(code))];
  });
}

export function readCharacter(token: Token, reporter: Reporter): number {
  const bytes = readBytes(token, reporter);
  if (bytes.length === 0) reporter.abandon(token, 'a character constant cannot be empty');
  if (bytes.length === 1) return (bytes[0]! << 24) >> 24;
  reporter.warn(token, 'a character constant holds several characters');
  return bytes.reduce((value, byte) => (value << 8) | byte, 0);
}
