import { CommanderError } from 'commander';
import { relaunchForJson, writeJson } from './output/json.js';
import { fail } from './output/report.js';
import { createProgram } from './program.js';

const args = process.argv.slice(2);
const json = args.includes('--json') && !args.includes('--help') && !args.includes('-h');

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

if (!json || !relaunchForJson()) {
  try {
    await createProgram(({ ok, data, text }) => {
      if (json) writeJson(data);
      else console.log(text());
      if (!ok) process.exitCode = 1;
    }).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) fail(error, json);
    else if (error.exitCode !== 0) {
      if (json) writeJson({ error: { code: 'INVALID_ARGUMENT', message: error.message.replace(/^error: /, '') } });
      process.exitCode = 2;
    }
  }
}
