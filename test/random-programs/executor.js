import { fork } from 'node:child_process';
import { indent, render } from './generator/code.js';
import { prelude } from './generator/program.js';

const TIME_LIMIT = 45_000;

export const sourceOf = (programs, floats) => indent(prelude(floats) + render(programs.map((each) => each.tree)));

/**
 * `run(programs)` gives each program's outputs by parameter name, or `{ failure }`. The device has a process of its own,
 * because a driver's compiler can crash or hang on such programs.
 */
export function createExecutor(deviceName, floats) {
  let child;

  function ask(programs) {
    child ??= fork(new URL('device-process.js', import.meta.url), [deviceName], {
      serialization: 'advanced',
      execArgv: [],
    });
    const timer = setTimeout(() => child.kill('SIGKILL'), TIME_LIMIT);
    return new Promise((resolve) => {
      child
        .removeAllListeners()
        .on('message', resolve)
        .on('exit', (code, signal) => {
          child = undefined;
          resolve(programs.map(() => ({ crashed: true, failure: `The process ended with ${signal ?? code}` })));
        });
      child.send({ source: sourceOf(programs, floats), launches: programs.map(({ tree, ...launch }) => launch) });
    }).finally(() => clearTimeout(timer));
  }

  return {
    async run(programs) {
      // One build for all saves a driver's start-up time, but then one program can fail the rest.
      const results = await ask(programs);
      for (const [index, program] of programs.entries()) {
        if (results[index].failure && programs.length > 1) [results[index]] = await ask([program]);
      }
      return results;
    },
    stop: () => child?.kill(),
  };
}
