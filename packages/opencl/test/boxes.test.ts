import { expect, test } from 'vitest';
import { locate, splitBoxes } from '../src/queue/boxes.js';

function addresses({ offset, rowPitch, slicePitch }, [width, rows, slices]) {
  return Array.from({ length: width * rows * slices }, (_, index) => {
    const row = Math.floor(index / width);
    return offset + (index % width) + (row % rows) * rowPitch + Math.floor(row / rows) * slicePitch;
  });
}

const pairs = (from, to) => from.map((address, index) => `${address}>${to[index]}`);

test("split boxes move the same bytes as the whole, and keep to OpenCL's rules", () => {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  for (let round = 0; round < 2000; round++) {
    const extent = [1 + below(4), 1 + below(3), 1 + below(3)];
    const [first, second] = [0, 1].map(() => {
      const rowPitch = extent[0] + below(3);
      return { offset: below(40), rowPitch, slicePitch: rowPitch * (extent[1] + below(2)) + below(2) * below(3) };
    });
    const sameBuffer = below(2) === 1;
    const moved = splitBoxes([first, second, extent], sameBuffer).flatMap(([from, to, part]) => {
      const located = [from, to].map((placement) => locate(placement, part));
      if (sameBuffer) expect(located[0][3]).toBe(located[1][3]);
      const [sources, targets] = located.map(([x, y, z, rowPitch, slicePitch]) => {
        if (part[1] * part[2] > 1) {
          expect([x + part[0] <= rowPitch, (y + part[1]) * rowPitch <= slicePitch, slicePitch % rowPitch]).toEqual([
            true,
            true,
            0,
          ]);
        }
        return addresses({ offset: x + y * rowPitch + z * slicePitch, rowPitch, slicePitch }, part);
      });
      return pairs(sources, targets);
    });
    expect(moved.sort()).toEqual(pairs(addresses(first, extent), addresses(second, extent)).sort());
  }
});
