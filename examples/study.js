// What the simulations share.
import { createContext, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { opencl } from '@sdk/opencl';
import { webgpu } from '@sdk/webgpu';

/** On the best device, or the one that CLSDK_DEVICE names. */
export async function openQueue() {
  const device = await selectDevice([opencl(), webgpu(), cpu()]);
  console.log(`On ${device.name}`);
  return (await createContext(device)).createQueue();
}

/** A figure further than `margin` from theory makes the process exit with 1. */
export function report(name, found, theory, margin) {
  const agrees = Math.abs(found - theory) <= margin;
  if (!agrees) process.exitCode = 1;
  console.log(
    `${name}: ${found.toFixed(4)}, ${agrees ? 'within' : 'NOT within'} ${margin.toFixed(4)} of ${theory.toFixed(4)}`,
  );
}
