// The entry of a worker thread.
import { host } from '@sdk/compiler/host';
import type { Message } from '../protocol.js';
import { Routines } from './routines.js';
import { Runner } from './runner.js';

let routines: Routines;

host.onMessage<Message>((message) => {
  if (message.kind !== 'start') return routines.receive(message);
  const { memory, index, threads, origin } = message;
  routines = new Routines(memory);
  const runner = new Runner(memory, routines, index, threads, origin);
  void (index === 0 ? runner.lead() : runner.help());
});
