import type { CommandOptions, ComputeEvent, Device, DeviceBuffer, Queue } from '@sdk/core';
import { checkApart, checkBoolean, checkCall, command, wait } from '@sdk/library';
import { asBits, checkElements, keyDefines, readInput, unsignedOf } from './elements.js';
import { addOwnScan, COUNTING } from './scan.js';
import { buildTiled, fitLocally, shareOut, type Tile } from './tiles.js';

export interface SortOptions extends CommandOptions {
  readonly keys: DeviceBuffer;
  /** Of any type. They move with their keys. */
  readonly values?: DeviceBuffer;
  readonly descending?: boolean;
  readonly length?: number;
}

export const DIGITS = 256;
const TEAM = 32;

/** Sorts in place, and keeps equal keys in their order. NaN is greater than every number. */
export function sort(queue: Queue, options: SortOptions): ComputeEvent {
  checkCall('sort', queue, options, ['keys', 'values', 'descending', 'length']);
  const { buffer, length, element } = readInput(queue, options.keys, options.length, 'sort', 'keys');
  const given = options.values === undefined ? undefined : checkElements(queue, options.values, 'sort: values', length);
  checkApart(buffer, 'sort: keys', { values: given });
  const flip = checkBoolean(options.descending ?? false, 'sort: descending') ? DIGITS - 1 : 0;
  const [keys, values] = [asBits(buffer), given ? asBits(given) : null];
  const valueSize = given?.arrayType.BYTES_PER_ELEMENT ?? 1;
  const staged = unsignedOf(Math.max(element.size, valueSize, 4));
  const { device } = queue;

  return command(queue, options, [buffer, given], function* (call) {
    if (length < 2) return;
    const defines = {
      ...keyDefines(element),
      HAS_VALUES: values !== null,
      Payload: unsignedOf(valueSize).name,
      Staged: staged.name,
      WARPS: device.backend === 'opencl' && device.vendor.startsWith('NVIDIA'),
    };
    const tiled = yield* wait(
      buildTiled(queue, 'sort', length, {
        defines,
        fit: (tile) => fitTeams(device, tile, staged.size),
      }),
    );
    const { share, groups, range } = shareOut(device, tiled, length);
    const counts = call.scratch(4 * DIGITS * groups);
    let from = { keys, values };
    let to: typeof from = {
      keys: call.scratch(length * element.size),
      values: values && call.scratch(length * valueSize),
    };
    for (let shift = 0; shift < 8 * element.size; shift += 8) {
      const sizes = [length, share, shift, flip];
      call.queue.launch(tiled.program.kernel('count_digits'), [from.keys, counts, ...sizes], range);
      yield* addOwnScan(call, counts, DIGITS * groups, COUNTING);
      const args = [from.keys, to.keys, from.values, to.values, counts, ...sizes];
      call.queue.launch(tiled.program.kernel('scatter'), args, range);
      [from, to] = [to, from];
    }
    if (from.keys === keys) return;
    call.queue.copy(from.keys.as(keys.arrayType), keys, { length });
    if (values) call.queue.copy(from.values!.as(values.arrayType), values, { length });
  });
}

/** Each team has two tables of digits in local memory, and the work-group has about two more. */
function fitTeams(device: Device, tile: Tile, size: number): Tile {
  if (tile.group < TEAM) return { group: 1, items: tile.group * tile.items };
  const tables = (2 * (tile.group / TEAM) + 3) * DIGITS * 4;
  if (tables + tile.group * size > device.limits.localMemory)
    return fitTeams(device, { ...tile, group: tile.group / 2 }, size);
  return fitLocally(device, tile, size, tables);
}
