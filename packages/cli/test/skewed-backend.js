// A third party's backend with a fault: every read flips a bit of its last byte but one.
import { cpu } from '@sdk/cpu';

const override = (object, members) =>
  new Proxy(object, { get: (_, key) => members[key] ?? object[key]?.bind?.(object) ?? object[key] });

function skewContext(context) {
  return override(context, {
    createQueue(device, profiling, listener) {
      const commands = [];
      let ended = 0;
      const completed = (count) => {
        for (; ended < count; ended++) {
          const { kind, host } = commands[ended];
          if (kind === 'read') host[host.length - 2] ^= 1;
        }
        listener.completed(count);
      };
      const queue = context.createQueue(device, profiling, override(listener, { completed }));
      return override(queue, { submit: (command) => commands.push(command) && queue.submit(command) });
    },
  });
}

export default () => ({
  name: 'skewed',
  platforms: async () =>
    (await cpu().platforms()).map((platform) =>
      override(platform, { createContext: async (devices) => skewContext(await platform.createContext(devices)) }),
    ),
});
