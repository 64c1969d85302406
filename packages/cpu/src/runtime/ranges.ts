// Cuts a launch's range into the units that threads take.
import type { Triple } from '@sdk/core/backend';
import { alignUp } from '../layout.js';
import { MOST_LANES, type VariantInfo } from '../variant.js';

const LEAST_LANES = 4;
/** Work-items in a work-group that the backend chooses. */
const GROUP_SIZE = 256;
/** The largest tile of a range of one dimension, and of more. A squarer tile reuses more of what its rows load. */
const TILE = { line: 4096, alongLanes: 256, across: [8, 2] };
/** Enough tiles for a thread that uneven ones still balance. */
const TILES_PER_THREAD = 16;

/** For each dimension, as many lanes as leave few of them idle, and as leave a gang for each of `threads`. */
export function widthsOf(extents: Triple, simd: boolean, threads = 1): Triple {
  const share = (extents[0] * extents[1] * extents[2]) / threads;
  const [x, y, z] = extents.map((extent) => {
    if (!simd || Math.min(extent, share) < LEAST_LANES - 1) return 1;
    let width = MOST_LANES;
    while (width > LEAST_LANES && (extent < 0.7 * alignUp(extent, width) || share < width)) width /= 2;
    return width;
  });
  return [x!, y!, z!];
}

/** A local size that divides the range, for a launch that gave none. */
export function chooseLocal(global: Triple): Triple {
  let room = GROUP_SIZE;
  const [x, y, z] = global.map((extent) => {
    let size = Math.min(extent, room);
    while (extent % size !== 0) size--;
    room = Math.floor(room / size);
    return size;
  });
  return [x!, y!, z!];
}

/** For a kernel that cannot tell work-groups apart. Tiles at the range's edge are cut short. */
export function chooseTile(global: Triple, { lanes, laneDimension }: VariantInfo, threads: number): Triple {
  const long = global.filter((extent) => extent > 1).length;
  const most = long > 1 ? TILE.across.toSpliced(laneDimension, 0, TILE.alongLanes) : global.map(() => TILE.line);
  const step = (dimension: number) => (dimension === laneDimension ? lanes : 1);
  const tile = global.map((extent, dimension) => alignUp(Math.min(extent, most[dimension]!), step(dimension)));
  const count = () => tile.reduce((product, size, dimension) => product * Math.ceil(global[dimension]! / size), 1);
  for (const dimension of [2, 1, 0])
    while (tile[dimension]! > step(dimension) && count() < threads * TILES_PER_THREAD)
      tile[dimension] = alignUp(Math.floor(tile[dimension]! / 2), step(dimension));
  return [tile[0]!, tile[1]!, tile[2]!];
}
