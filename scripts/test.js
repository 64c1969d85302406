// Arguments go to vitest, as in `npm test -- packages/core`.
import { prepareAllBackends } from './prepare.js';
import { run } from './shell.js';

prepareAllBackends();
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)]);
