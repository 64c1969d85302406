// Chrome's Trace Event Format, which Perfetto opens. A device is a process, and each of its queues a thread.
import type { Device } from '@sdk/core';
import type { Profile } from './recorder.js';
import { nameOf } from './summary.js';

const HOST = 1;

/** Whole nanoseconds, which is what Perfetto keeps. */
const microseconds = (milliseconds: number) => Math.round(milliseconds * 1e6) / 1000;

/** An object for `JSON.stringify`. Several profiles are laid side by side, each from its own start. */
export function toChromeTrace(...profiles: readonly Profile[]): { traceEvents: object[]; displayTimeUnit: string } {
  const traceEvents: object[] = [];
  const label = (what: 'process' | 'thread', pid: number, tid: number, name: string) =>
    traceEvents.push({ ph: 'M', name: `${what}_name`, pid, tid, args: { name } });
  const slice = (pid: number, tid: number, name: string, cat: string, start: number, end: number, args: object) =>
    traceEvents.push({
      ph: 'X',
      name,
      cat,
      pid,
      tid,
      ts: microseconds(start),
      dur: microseconds(microseconds(end) / 1000 - microseconds(start) / 1000),
      args,
    });
  // Perfetto wants a thread's id to be unique among all processes and threads.
  let lastId = HOST;
  const processes = new Map<Device, number>();
  label('process', HOST, HOST, 'Timers');

  for (const { commands, timers } of profiles) {
    const tracks = new Map<number | string, { tid: number; free: number }>();
    const trackOf = (key: number | string, pid: number, name: string) => {
      if (!tracks.has(key)) {
        tracks.set(key, { tid: ++lastId, free: 0 });
        label('thread', pid, lastId, name);
      }
      return tracks.get(key)!;
    };
    for (const command of commands) {
      const { device, queue, kind, global, local, bytes, queued, duration } = command;
      if (!processes.has(device)) {
        processes.set(device, ++lastId);
        label('process', lastId, lastId, `${device.id} ${device.name}`);
      }
      const pid = processes.get(device)!;
      const track = trackOf(queue, pid, `Queue ${queue}`);
      // A viewer drops slices that overlap on a track, as those of a coarse clock can seem to.
      const start = Math.max(command.start, track.free);
      track.free = Math.max(start, command.start + duration);
      slice(pid, track.tid, nameOf(command), kind, start, track.free, {
        global,
        local,
        bytes,
        'waited (ms)': command.start - queued,
      });
    }
    for (const { name, start, duration, deviceTime } of timers.toSorted((a, b) => a.start - b.start)) {
      let level = 0;
      while (trackOf(`timers ${level}`, HOST, 'Timers').free > start) level++;
      const track = tracks.get(`timers ${level}`)!;
      track.free = start + duration;
      slice(HOST, track.tid, name, 'timer', start, track.free, { 'device time (ms)': deviceTime });
    }
  }
  return { traceEvents, displayTimeUnit: 'ms' };
}
