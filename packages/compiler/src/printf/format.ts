// What the compiler and the host agree on. The `print` object begins with a header, whose first 32-bit word counts the
// bytes that records asked for. A record is its format's number, counted from 1, and then its operands. Every field
// takes 8 bytes, except a string, which takes its bytes and a zero, rounded up to 8.

export const PRINT_BUFFER_SIZE = 2 ** 20;
export const FIELD_SIZE = 8;
export const RECORD_SPACE = PRINT_BUFFER_SIZE - FIELD_SIZE;

/** An integer is stored as 64 bits. */
export interface PrintOperand {
  readonly kind: 'integer' | 'float' | 'double' | 'string';
  readonly lanes: number;
}

/** One call of `printf`, as plain data. */
export interface PrintFormat {
  readonly text: string;
  readonly operands: readonly PrintOperand[];
}

export interface Conversion {
  readonly flags: string;
  readonly width: number | '*';
  readonly precision: number | '*' | undefined;
  readonly lanes: number;
  /** How many bits of an integer count. */
  readonly bits: number;
  readonly letter: string;
  readonly kind: 'integer' | 'float' | 'string';
}

const CONVERSION =
  /%%|%([-+ #0]*)(\*|[1-9]\d*)?(?:\.(\*|\d*))?(?:v(2|3|4|8|16))?(hh|hl|h|ll|l|z|t|j)?([diouxXcpfFeEgGaAs])/g;
const BITS: Readonly<Record<string, number>> = { '': 32, hh: 8, h: 16, hl: 32 };

/** Text that is no valid conversion prints as it stands. */
export function parseFormat(text: string): (string | Conversion)[] {
  const pieces: (string | Conversion)[] = [];
  let end = 0;
  for (const match of text.matchAll(CONVERSION)) {
    const [whole, flags = '', width = '0', precision, lanes = '1', length = '', letter] = match;
    pieces.push(text.slice(end, match.index));
    end = match.index + whole.length;
    if (!letter) pieces.push('%');
    else
      pieces.push({
        flags,
        width: width === '*' ? width : Number(width),
        precision: precision === '*' || precision === undefined ? precision : Number(precision),
        lanes: Number(lanes),
        bits: letter === 'p' ? 64 : (BITS[length] ?? 64),
        letter,
        kind: letter === 's' ? 'string' : 'diouxXcp'.includes(letter) ? 'integer' : 'float',
      });
  }
  return [...pieces, text.slice(end)];
}
