// Turns what a kernel's `printf` calls stored into text. It loads none of the compiler.
import { formatFloat } from './floats.js';
import { type Conversion, FIELD_SIZE, type PrintFormat, parseFormat, RECORD_SPACE } from './format.js';

export { PRINT_BUFFER_SIZE, type PrintFormat } from './format.js';

type Field = bigint | number | string;

/** Keeps a wild width or precision from exhausting memory. */
const WIDEST_FIELD = 4096;

/** `bytes` is the `print` object, or as much of it as was used: 8 bytes more than its first word counts. */
export function formatPrinted(bytes: Uint8Array, formats: readonly PrintFormat[]): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const asked = view.getUint32(0, true);
  const end = Math.min(bytes.length, FIELD_SIZE + asked);
  let next = FIELD_SIZE;

  function read(kind: PrintFormat['operands'][number]['kind']): Field {
    const at = next;
    if (kind === 'string') {
      const length = Math.max(0, bytes.indexOf(0, at) - at);
      next += (Math.floor(length / FIELD_SIZE) + 1) * FIELD_SIZE;
      return new TextDecoder().decode(new Uint8Array(bytes.subarray(at, at + length)));
    }
    next += FIELD_SIZE;
    if (kind === 'integer') return view.getBigInt64(at, true);
    return kind === 'float' ? view.getFloat32(at, true) : view.getFloat64(at, true);
  }

  const parsed = formats.map(({ text }) => parseFormat(text));
  let output = '';
  while (next < end) {
    const number = view.getUint32(next, true);
    const format = formats[number - 1];
    if (!format) break;
    next += FIELD_SIZE;
    const operands = format.operands.map(({ kind, lanes }) => Array.from({ length: lanes }, () => read(kind)));
    for (const piece of parsed[number - 1]!)
      output += typeof piece === 'string' ? piece : formatConversion(piece, operands);
  }
  if (asked <= RECORD_SPACE) return output;
  return `${output}${output.endsWith('\n') ? '' : '\n'}printf: output past 1 MiB in one launch was dropped\n`;
}

/** Takes the operands that it needs from the front of `operands`. */
function formatConversion(conversion: Conversion, operands: Field[][]): string {
  const take = <Fixed>(field: Fixed | '*') => (field === '*' ? Number(operands.shift()?.[0] ?? 0) : field);
  const width = take(conversion.width);
  const given = take(conversion.precision);
  const precision = given === undefined || given < 0 ? undefined : Math.min(given, WIDEST_FIELD);
  const flags = conversion.flags + (width < 0 ? '-' : '');
  const room = Math.min(Math.abs(width), WIDEST_FIELD);

  const pad = (field: Field) => {
    const { prefix, body, zeros } = formatField(field, conversion, precision);
    if (flags.includes('-')) return (prefix + body).padEnd(room);
    return zeros && flags.includes('0')
      ? prefix + body.padStart(room - prefix.length, '0')
      : (prefix + body).padStart(room);
  };
  return (operands.shift() ?? []).map(pad).join(',');
}

/** `zeros` says whether the `0` flag may pad between the prefix and the body. */
function formatField(
  field: Field,
  { flags, letter, bits, kind }: Conversion,
  precision: number | undefined,
): { prefix: string; body: string; zeros: boolean } {
  if (typeof field === 'string' || kind === 'string')
    return { prefix: '', body: `${field}`.slice(0, precision), zeros: false };
  const lower = letter.toLowerCase();
  const cased = (text: string) => (letter === lower ? text : text.toUpperCase());
  const sign = (negative: boolean) => (negative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '');
  const alternate = flags.includes('#');

  if (kind === 'float') {
    const value = Number(field);
    const prefix = sign(value < 0 || Object.is(value, -0));
    if (!Number.isFinite(value)) return { prefix, body: cased(Number.isNaN(value) ? 'nan' : 'inf'), zeros: false };
    const body = cased(formatFloat(Math.abs(value), lower, precision, alternate));
    return { prefix: prefix + (lower === 'a' ? cased('0x') : ''), body, zeros: true };
  }
  const whole = typeof field === 'bigint' ? field : BigInt(Number.isFinite(field) ? Math.trunc(field) : 0);
  if (letter === 'c') return { prefix: '', body: String.fromCharCode(Number(BigInt.asUintN(8, whole))), zeros: false };
  const isSigned = letter === 'd' || letter === 'i';
  const value = isSigned ? BigInt.asIntN(bits, whole) : BigInt.asUintN(bits, whole);
  const radix = letter === 'o' ? 8 : lower === 'x' || letter === 'p' ? 16 : 10;
  let body = (value === 0n ? '' : (value < 0n ? -value : value).toString(radix)).padStart(precision ?? 1, '0');
  if (radix === 8 && alternate && body[0] !== '0') body = `0${body}`;
  const marked = letter === 'p' || (radix === 16 && alternate && value !== 0n);
  return {
    prefix: isSigned ? sign(value < 0n) : marked ? cased('0x') : '',
    body: cased(body),
    zeros: precision === undefined,
  };
}
