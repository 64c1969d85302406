// Serves examples/playground. Arguments go to Vite, as in `npm run playground -- --open`.
import { run } from './shell.js';
import { installAndBuild } from './workspace.js';

installAndBuild();
run(process.execPath, ['node_modules/vite/bin/vite.js', 'examples/playground', ...process.argv.slice(2)]);
