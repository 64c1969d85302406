// The expected texts follow C99's fprintf and OpenCL's vector specifier.
import { formatPrinted } from '@sdk/compiler/printf';
import { expect, test } from 'vitest';

function print(text, ...args) {
  const fields = args.flat();
  const view = new DataView(new ArrayBuffer(16 + 8 * fields.length));
  view.setUint32(0, 8 + 8 * fields.length, true);
  view.setUint32(8, 1, true);
  fields.forEach((field, index) => {
    const at = 16 + 8 * index;
    if (typeof field === 'string') new TextEncoder().encodeInto(field, new Uint8Array(view.buffer, at));
    else view[typeof field === 'bigint' ? 'setBigInt64' : 'setFloat64'](at, field, true);
  });
  const kinds = { bigint: 'integer', number: 'double', string: 'string' };
  const operands = args
    .map((arg) => [arg].flat())
    .map((lanes) => ({ kind: kinds[typeof lanes[0]], lanes: lanes.length }));
  return formatPrinted(new Uint8Array(view.buffer), [{ text, operands }]);
}

test.each([
  ['%d|%5d|%-5d|%05d|%+d|% d', [-1n, 2n, 3n, -4n, 5n, 6n], '-1|    2|3    |-0004|+5| 6'],
  ['%u %lu %hhd %hu', [-1n, -1n, 200n, -1n], '4294967295 18446744073709551615 -56 65535'],
  ['%x %#X %#o %#x %.0d %08.3d', [255n, 255n, 8n, 0n, 0n, 7n], 'ff 0XFF 010 0       007'],
  ['%c%s|%.2s|%4s|%%|%y', [65n, 'bc', 'def', 'g'], 'Abc|de|   g|%|%y'],
  ['%*d|%.*f', [-3n, 1n, 1n, 0.25], '1  |0.2'],
  ['%f %.0f %.0f %#.0f %08.2f', [1.5, 0.5, 1.5, 2, -Math.PI], '1.500000 0 2 2. -0003.14'],
  ['%.0f %.20f', [2 ** 80, 0.1], '1208925819614629174706176 0.10000000000000000555'],
  ['%e %.2E %.0e %e', [0, 9.999, 25, 5e-324], '0.000000e+00 1.00E+01 2e+01 4.940656e-324'],
  [
    '%g %g %g %g %#g %g %g',
    [100000, 999999.5, 0.0001, 0.00001234, 1, 0, 100],
    '100000 1e+06 0.0001 1.234e-05 1.00000 0 100',
  ],
  ['%a %A %.1a %a', [1, -0.75, 1.09375, 0], '0x1p+0 -0X1.8P-1 0x1.2p+0 0x0p+0'],
  ['%f %F %06f %f', [Infinity, Number.NaN, -Infinity, -0], 'inf NAN   -inf -0.000000'],
  [
    '%2.2v4hlf %#v2hhx',
    [
      [1, 2, 3, 4],
      [-6n, 251n],
    ],
    '1.00,2.00,3.00,4.00 0xfa,0xfb',
  ],
])('%j', (text, args, expected) => expect(print(text, ...args)).toBe(expected));
