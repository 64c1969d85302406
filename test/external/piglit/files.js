import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { debianFiles } from '../debian.js';

/** Every program test: `{ path, config, tests, source }`. A section maps each key to its value, and `args` to a list. */
export function loadFiles() {
  const root = debianFiles('piglit', 5, ['*/tests/cl/*', '*/generated_tests/cl/*']);
  return readdirSync(root, { recursive: true })
    .filter((path) => /(\/program\/|^generated_tests\/).*\.(cl|program_test)$/.test(path))
    .sort()
    .map((path) => {
      const text = readFileSync(join(root, path), 'utf8');
      const { config, tests } = parseSections(path.endsWith('.cl') ? text.match(/\/\*!([\s\S]*?)!\*\//)[1] : text);
      const named = config.program_source_file;
      const source = named ? readFileSync(join(root, dirname(path), named), 'utf8') : (config.program_source ?? text);
      return { path: path.replace(/^(tests\/cl\/program|generated_tests\/cl)\//, ''), config, tests, source };
    });
}

export function parseSections(text) {
  const config = {};
  const tests = [];
  const [settings, source] = text.split(/^\s*\[program source\]\s*$/m);
  if (source) config.program_source = source;
  let section;
  const joined = settings.replace(/#.*/g, '').replace(/\\[ \t]*\r?\n/g, ' ');
  for (const line of joined.split('\n').map((each) => each.trim())) {
    const [, key, value] = line.match(/^(\w+)\s*:\s*(.*)$/) ?? [];
    if (line === '[config]') section = config;
    else if (line === '[test]') {
      section = { args: [] };
      tests.push(section);
    } else if (key === 'arg_in' || key === 'arg_out') section.args.push({ output: key === 'arg_out', text: value });
    else if (key && section) section[key] = value;
  }
  return { config, tests };
}
