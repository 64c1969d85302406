import { fork } from 'node:child_process';

const RELAUNCHED = 'CLSDK_JSON_CHILD';

/**
 * Drivers, and kernels that call `printf`, write straight to the process's standard output. So a command whose output
 * must be pure JSON runs in a child whose standard output is our standard error. False if this is that child.
 */
export function relaunchForJson(): boolean {
  if (process.env[RELAUNCHED] && process.send) return false;
  const env = { ...process.env, [RELAUNCHED]: '1' };
  const child = fork(process.argv[1]!, process.argv.slice(2), { env, stdio: [0, 2, 2, 'ipc'] });
  let answer: string | undefined;
  child.on('message', (text: string) => {
    answer = text;
  });
  child.on('close', (code, signal) => {
    const message = `The command ended with ${signal ?? `status ${code}`} before it had a result.`;
    console.log(answer ?? JSON.stringify({ error: { code: signal ? 'DEVICE_LOST' : 'INTERNAL', message } }));
    process.exitCode = answer === undefined ? code || 1 : (code ?? 1);
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  return true;
}

/** JSON has no 64-bit integers, infinities or NaN, so those become strings. */
export function writeJson(data: unknown): void {
  const isWord = (value: unknown) =>
    typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value));
  process.send!(JSON.stringify(data, (_key, value) => (isWord(value) ? String(value) : value)));
}
