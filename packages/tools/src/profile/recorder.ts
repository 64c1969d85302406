import { type CommandRecord, ComputeError, type Context, type Device } from '@sdk/core';

/** A command on the host's clock, in milliseconds since recording began. Its duration is the device's own measure. */
export interface ProfiledCommand extends Omit<CommandRecord, 'times'> {
  readonly queued: number;
  readonly start: number;
  readonly duration: number;
}

export interface TimerSpan {
  readonly name: string;
  readonly start: number;
  readonly duration: number;
  /** The time of the commands that completed meanwhile. */
  readonly deviceTime: number;
}

export interface Profile {
  readonly commands: readonly ProfiledCommand[];
  readonly timers: readonly TimerSpan[];
  /** How many more commands and timers there were than `limit`. */
  readonly omitted: number;
}

export interface Recorder extends Disposable {
  /** Times `action` on the host's clock, until what it returns has settled. Return an event to include its work. */
  time<T>(name: string, action: () => T | PromiseLike<T>): Promise<T>;
  /** Starts a timer, and gives the function that ends it. */
  start(name: string): () => void;
  /** What has completed so far. */
  profile(): Profile;
  /** Stops recording, and gives the profile. */
  stop(): Profile;
}

export interface RecordOptions {
  /** The most commands to keep, and the most timers: by default a million. */
  readonly limit?: number;
}

/** Records every command of a context. Start it before making queues, unless they are made with `profiling`. */
export function record(context: Context, { limit = 1e6 }: RecordOptions = {}): Recorder {
  if (!(limit >= 1)) throw new ComputeError('INVALID_ARGUMENT', `A recorder's limit must be 1 or more, not ${limit}.`);
  const origin = performance.now();
  const records: CommandRecord[] = [];
  const timers: TimerSpan[] = [];
  /** The host's clock less each device's. A command is reported after it ends, so the least seen is the closest. */
  const skews = new Map<Device, number>();
  let omitted = 0;
  let deviceTime = 0;
  const keep = <T>(list: T[], item: T) => (list.length < limit ? list.push(item) : omitted++);

  const unobserve = context.observe((command) => {
    const { started, ended } = command.times;
    skews.set(
      command.device,
      Math.min(skews.get(command.device) ?? Infinity, performance.now() - origin - ended / 1e6),
    );
    deviceTime += (ended - started) / 1e6;
    keep(records, command);
  });

  function start(name: string): () => void {
    const [began, busy] = [performance.now(), deviceTime];
    let ended = false;
    return () => {
      const span = { start: began - origin, duration: performance.now() - began, deviceTime: deviceTime - busy };
      if (!ended) keep(timers, { name: String(name), ...span });
      ended = true;
    };
  }

  function profile(): Profile {
    const commands = records.map(({ times, ...command }) => {
      const onHost = (time: number) => time / 1e6 + skews.get(command.device)!;
      const duration = (times.ended - times.started) / 1e6;
      return { ...command, queued: onHost(times.queued), start: onHost(times.started), duration };
    });
    return { commands, timers: [...timers], omitted };
  }

  return {
    async time(name, action) {
      const end = start(name);
      try {
        return await action();
      } finally {
        end();
      }
    },
    start,
    profile,
    stop() {
      unobserve();
      return profile();
    },
    [Symbol.dispose]: unobserve,
  };
}
