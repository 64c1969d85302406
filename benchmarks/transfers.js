// Large transfers, beside the driver's own from C. CLSDK_DEVICE chooses the device.
import assert from 'node:assert/strict';
import { createContext, selectDevice } from '@sdk/core';
import { opencl } from '@sdk/opencl';
import { runC } from './peers/run.js';
import { figure, heading, median, table, time, verdict } from './report.js';

const BYTES = 256 * 2 ** 20;
const RUNS = 11;

const device = await selectDevice([opencl()]);
const context = await createContext(device);
const queue = context.createQueue();
const length = BYTES / 4;
const buffer = context.createBuffer(Uint32Array, length);

async function measure(transfer) {
  const times = [];
  await transfer();
  while (times.length < RUNS) times.push(await time(transfer));
  return times;
}

async function writeAndRead(host, first) {
  for (let index = 0; index < length; index++) host[index] = first + index;
  const write = await measure(() => queue.write(buffer, host));
  host.fill(0);
  const read = await measure(() => queue.read(buffer, { into: host }));
  for (let index = 0; index < length; index++) if (host[index] !== first + index) assert.fail(`Wrong at ${index}`);
  return [write, read];
}

const [write, read] = await writeAndRead(new Uint32Array(length), 1);
const [pinnedWrite, pinnedRead] = await writeAndRead(await context.createHostArray(Uint32Array, length), 2);
await context.dispose();
const peer = runC('transfers', device, BYTES, RUNS);

function row(label, sdkTimes, peerTimes, atLeast) {
  const [sdk, c] = [sdkTimes, peerTimes].map((times) => BYTES / median(times) / 1e6);
  return [
    label,
    sdk,
    c,
    device.type === 'gpu' ? verdict(sdk / c, { atLeast }) : `${figure(sdk / c)}x (no target off a GPU)`,
  ];
}

heading(`Transfers of ${BYTES / 2 ** 20} MiB, in GB/s (median of ${RUNS})`, device);
table([
  ['Transfer', 'SDK', 'C', 'SDK / C'],
  row('write, ordinary array', write, peer.write, 2),
  row('read, ordinary array', read, peer.read, 2),
  row('write, pinned array', pinnedWrite, peer.pinnedWrite, 0.9),
  row('read, pinned array', pinnedRead, peer.pinnedRead, 0.9),
]);
