import { createRequire } from 'node:module';
import { Command, InvalidArgumentError } from 'commander';
import type { Report } from './output/report.js';

const ARGUMENTS = `
Kernel arguments go by position or as name=value, and take their types from the kernel's signature:
  buffer     data.npy | 1,2,3 | zeros:512x512 | random:1024 | null | JSON, for structs
  __local    how many elements, as in 256
  value      3 | 0.5 | 1,2,3,4 for a vector | JSON, for a struct
`;

/** The commands and their options. Each command's code loads only when it runs, so that --help is quick. */
export function createProgram(print: (report: Report) => void): Command {
  const program = new Command('clsdk')
    .description('Run, compare and test OpenCL C kernels on any device.')
    .version(createRequire(import.meta.url)('../package.json').version)
    .addHelpText('after', '\nExample:\n  clsdk run vector_add.cl 1,2,3 4,5,6 zeros:3 3 --global 3')
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  const command = (name: string, description: string, help: string) =>
    program
      .command(name)
      .description(description)
      .option('--backend <module>', 'add the backend that a module exports by default (repeatable)', collect)
      .option('--json', 'print one JSON value, errors included, and nothing else')
      .addHelpText('after', help);

  command('devices', 'List the devices, best first, and why a backend has none.', '\nExample:\n  clsdk devices').action(
    async (options) => print(await (await import('./commands/devices.js')).devices(options)),
  );

  launchOptions(
    command(
      'run',
      'Run a kernel once, and print or save its outputs.',
      `${ARGUMENTS}
Examples:
  clsdk run vector_add.cl 1,2,3 4,5,6 zeros:3 3 --global 3
  clsdk run convolve.cl in=photo.npy weights=weights.npy out=zeros:512x512 width=512 height=512 \\
      --global 512,512 --output out=blurred.npy`,
    ).argument('<file>', 'a .cl file'),
  )
    .option('-d, --device <device>', 'an id, backend, type or part of a name (default: $CLSDK_DEVICE, or the best)')
    .option('-o, --output <name[=file]>', 'print a buffer, or save it as .npy (default: print the writable)', collect)
    .action(async (file, args, options) => print(await (await import('./commands/run.js')).run(file, args, options)));

  launchOptions(
    command(
      'compare',
      'Run a kernel on several devices, and show their differences and times.',
      `${ARGUMENTS}
Examples:
  clsdk compare vector_add.cl random:1000000 random:1000000 zeros:1000000 1000000 --global 1000000
  clsdk compare jobs.json --kernel nbody --device gpu --device cpu`,
    ).argument('<file>', 'a .cl file, or a .json file of jobs'),
  )
    .option('-d, --device <device>', 'the devices, the reference first (repeatable; default: all)', collect)
    .option('-o, --output <name>', 'a buffer to compare (repeatable; default: the writable ones)', collect)
    .option('-t, --tolerance <error>', "the relative error to allow (default: the job's own, or 1e-5)", number)
    .option('--runs <count>', 'timed runs, after one warm-up', count, 5)
    .action(async (file, args, options) =>
      print(await (await import('./commands/compare.js')).compare(file, args, options)),
    );

  command(
    'conformance',
    'Run the conformance suite, and show a matrix of feature by device.',
    '\nExamples:\n  clsdk conformance --device cpu --filter barriers/\n  clsdk conformance --backend ./my-backend.js',
  )
    .option('-d, --device <device>', 'the devices to test (repeatable; default: all, or those of --backend)', collect)
    .option('-f, --filter <text>', 'only the cases whose id contains this')
    .option('--timeout <ms>', 'how long one case may take', count)
    .option('--list', 'print the ids of the cases, and run none')
    .action(async (options) => print(await (await import('./commands/conformance.js')).conformance(options)));

  return program;
}

function launchOptions(command: Command): Command {
  return command
    .argument('[arguments...]', "the kernel's arguments")
    .option('-k, --kernel <name>', 'which kernel, if the file has several')
    .option('-g, --global <x,y,z>', 'how many work-items', extents)
    .option('-l, --local <x,y,z>', 'the size of a work-group (default: the backend chooses)', extents)
    .option('--offset <x,y,z>', 'the first global id', extents)
    .option('-D, --define <name=value>', 'define a macro (repeatable)', collect)
    .option('-I, --include <folder>', 'look for includes here too (repeatable)', collect)
    .option('--build-option <flag>', 'an OpenCL build flag, such as -cl-mad-enable (repeatable)', collect)
    .option('--cast', 'round .npy data to a narrower floating type where a parameter needs it')
    .option('--seed <number>', 'the seed of random buffers', count, 1);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function number(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError('It must be a number of at least 0.');
}

function count(text: string): number {
  if (Number.isSafeInteger(number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

function extents(text: string): number[] {
  if (/^\d+([,x]\d+){0,2}$/.test(text)) return text.split(/[,x]/).map(Number);
  throw new InvalidArgumentError('It must be one to three whole numbers, as in 1024 or 512,512.');
}
