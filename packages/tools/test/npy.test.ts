import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readNpy, writeNpy } from '@sdk/tools';
import { afterAll, expect, test } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'npy test '));
const path = join(folder, 'array.npy');
afterAll(() => rmSync(folder, { recursive: true }));

/** Version 1.0 of the format, as `numpy.save` writes it. */
function read(descr, shape, data, fortran = 'False') {
  const header = `${`{'descr': ${descr}, 'fortran_order': ${fortran}, 'shape': ${shape}, }`.padEnd(117)}\n`;
  writeFileSync(
    path,
    Buffer.concat([Buffer.from(`\x93NUMPY\x01\0\x76\0${header}`, 'latin1'), Buffer.from(data.buffer)]),
  );
  return readNpy(path);
}

test.each([
  ["'<f4'", '(2,)', Float32Array.of(1, 2), 'float', [2]],
  ["'<i8'", '()', BigInt64Array.of(-1n), 'long', []],
  ["'<f2'", '(1, 1)', Uint16Array.of(0x3c00), 'half', [1, 1]],
  ["'|b1'", '(2,)', Uint8Array.of(1, 0), 'uchar', [2]],
  ["'<c8'", '(1,)', Float32Array.of(1, 2), 'float', [1, 2]],
  ["'<u4'", '(0, 3)', new Uint32Array(0), 'uint', [0, 3]],
])('reads %s of shape %s', async (descr, shapeText, data, scalar, shape) => {
  expect(await read(descr, shapeText, data)).toEqual({ scalar, shape, data });
});

test('Fortran order becomes row-major', async () => {
  const stored = Int16Array.of(0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11);
  expect([...(await read("'<i2'", '(2, 3, 2)', stored, 'True')).data]).toEqual([...stored.keys()]);
  const complex = await read("'<c8'", '(2, 2)', Float32Array.of(0, 1, 4, 5, 2, 3, 6, 7), 'True');
  expect([...complex.data]).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});

test.each([
  ["'>f4'", '(1,)', 4, /big-endian/],
  ["'<f4'", '(3,)', 8, /shape \(3\) does not match the 2 elements/],
  ["'<f4'", '(3,)', 7, /cut short/],
  ["'<U1'", '(1,)', 4, /not numeric/],
  ["'|O'", '(1,)', 8, /dtype/],
  ["[('x', '<f4')]", '(1,)', 4, /header/],
])('refuses %s of shape %s in %i bytes', async (descr, shape, size, message) => {
  await expect(read(descr, shape, new Uint8Array(size))).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
    message: expect.stringMatching(message),
  });
});

test('writes a part of an array with its type and shape', async () => {
  const array = { scalar: 'half', shape: [2, 1], data: Uint16Array.of(9, 1, 2).subarray(1) };
  await writeNpy(path, array);
  expect(readFileSync(path, 'latin1')).toMatch(/^.NUMPY.*'<f2'.*\(2, ?1\)/s);
  expect(await readNpy(path)).toEqual(array);
});
