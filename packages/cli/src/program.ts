import { createRequire } from 'node:module';
import { Command, InvalidArgumentError } from 'commander';
import type { Report } from './output/report.js';

const ARGUMENTS = `
Kernel arguments go by position or as name=value, and take their types from the kernel's signature:
  buffer     data.npy | 1,2,3 | zeros:512x512 | random:1024 | null | JSON, for structs
  __local    how many elements, as in 256
  value      3 | 0.5 | 1,2,3,4 for a vector | JSON, for a struct
`;

const ONE_DEVICE = 'an id, backend, type or part of a name (default: $CLSDK_DEVICE, or the best)';
const TUNED = 'use the macros and sizes that clsdk tune stored for this kernel, device and range';
const FILE_OR_JOBS = 'a .cl file, or a .json file of jobs';

/** The commands and their options. Each command's code loads only when it runs, so that --help is quick. */
export function createProgram(print: (report: Report) => void): Command {
  const program = new Command('clsdk')
    .description('Run, compare, debug and tune OpenCL C kernels on any device.')
    .version(createRequire(import.meta.url)('../package.json').version)
    .addHelpText('after', '\nExample:\n  clsdk run vector_add.cl 1,2,3 4,5,6 zeros:3 3 --global 3')
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  const plainCommand = (name: string, description: string, help: string) =>
    program
      .command(name)
      .description(description)
      .option('--json', 'print one JSON value, errors included, and nothing else')
      .addHelpText('after', help);
  const command = (name: string, description: string, help: string) =>
    plainCommand(name, description, help).option(
      '--backend <module>',
      'add the backend that a module exports by default (repeatable)',
      collect,
    );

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
    .option('-d, --device <device>', ONE_DEVICE)
    .option('--tuned', TUNED)
    .option('-o, --output <name[=file]>', 'print a buffer, or save it as .npy (default: print the writable)', collect)
    .action(async (file, args, options) => print(await (await import('./commands/run.js')).run(file, args, options)));

  launchOptions(
    command(
      'compare',
      'Run a kernel on several devices, and show their differences and times.',
      `${ARGUMENTS}
Examples:
  clsdk compare vector_add.cl random:1000000 random:1000000 zeros:1000000 1000000 --global 1000000
  clsdk compare jobs.json --kernel nbody --device gpu --device cpu --html report.html`,
    ).argument('<file>', FILE_OR_JOBS),
  )
    .option('-d, --device <device>', 'the devices, the reference first (repeatable; default: all)', collect)
    .option('-o, --output <name>', 'a buffer to compare (repeatable; default: the writable ones)', collect)
    .option('-t, --tolerance <error>', "the relative error to allow (default: the job's own, or 1e-5)", number)
    .option('--runs <count>', 'timed runs, after one warm-up', count, 5)
    .option('--html <file>', 'also write a page of charts, differences and the conformance matrix')
    .option(
      '--conformance <text>',
      'on the page, only the cases whose id contains this (default: all, which takes minutes)',
    )
    .option('--no-conformance', 'leave the matrix off the page')
    .action(async (file, args, options) =>
      print(await (await import('./commands/compare.js')).compare(file, args, options)),
    );

  launchOptions(
    plainCommand(
      'check',
      'Run a kernel on the checked device, which finds races, overruns and uninitialised values.',
      `${ARGUMENTS}
Examples:
  clsdk check vector_add.cl random:64 random:64 zeros:64 64 --global 64
  clsdk check vector_add.cl random:64 random:64 zeros:64 64 --global 64 --trace 3 --watch 'c[5]'`,
    ).argument('<file>', FILE_OR_JOBS),
  )
    .option('--trace <x,y,z>', 'follow the work-item with this global id, line by line', extents)
    .option('--watch <name[index]>', 'show every access to one element')
    .action(async (file, args, options) =>
      print(await (await import('./commands/check.js')).check(file, args, options)),
    );

  sourceOptions(
    command(
      'analyze',
      'Show how each kernel of a file uses memory, where it diverges and which devices can run it.',
      '\nExamples:\n  clsdk analyze vector_add.cl\n  clsdk analyze transpose.cl n=2048 --local 16,16',
    )
      .alias('analyse')
      .argument('<file>', 'a .cl file')
      .argument('[name=value...]', 'scalar arguments, which make strides exact'),
  )
    .option('-k, --kernel <name>', 'only this kernel')
    .option('-l, --local <x,y,z>', 'the size of a work-group (default: 256, 16,16 or 16,4,4)', extents)
    .option('-d, --device <device>', 'the devices to ask (repeatable; default: all)', collect)
    .action(async (file, args, options) =>
      print(await (await import('./commands/analyze.js')).analyze(file, args, options)),
    );

  launchOptions(
    command(
      'profile',
      "Run a kernel, and show the device's time for it and for each kind of transfer.",
      `${ARGUMENTS}
Examples:
  clsdk profile vector_add.cl random:1000000 random:1000000 zeros:1000000 1000000 --global 1000000
  clsdk profile jobs.json --device gpu --trace trace.json`,
    ).argument('<file>', FILE_OR_JOBS),
  )
    .option('-d, --device <device>', `${ONE_DEVICE} (repeatable)`, collect)
    .option('--runs <count>', 'recorded runs, after one warm-up', count, 10)
    .option('--trace <file>', 'write a Chrome trace, which Perfetto opens')
    .option('--tuned', TUNED)
    .action(async (file, args, options) =>
      print(await (await import('./commands/profile.js')).profile(file, args, options)),
    );

  argumentOptions(
    command(
      'tune',
      'Search for the fastest work-group size and macros, check each, and store the winner.',
      `${ARGUMENTS}
Sizes, constraints and the counts of __local arguments are JavaScript expressions of the macros. All but --local may
also use LOCAL, the work-items in a work-group, and LOCAL_X, LOCAL_Y and LOCAL_Z.

Examples:
  clsdk tune vector_add.cl random:65536 random:65536 zeros:65536 65536 --global 65536 --budget 2
  clsdk tune gemm.cl a.npy b.npy zeros:512x512 512 -p TILE=8,16,32 -p WORK=1,2,4 \\
      --global 512,512/WORK --local TILE,TILE/WORK --constraint 'LOCAL <= 256' --reference c=product.npy`,
    ).argument('<file>', FILE_OR_JOBS),
  )
    .option('-g, --global <x,y,z>', 'how many work-items')
    .option(
      '-l, --local <x,y,z>',
      "a work-group size to try, or 'any' (repeatable; default: a job's own, or any)",
      collect,
    )
    .option('-p, --parameter <name=a,b,c>', 'a macro and its values to try (repeatable)', collect)
    .option('-c, --constraint <condition>', 'try only the candidates that meet it (repeatable)', collect)
    .option(
      '-r, --reference <name=file>',
      "a buffer's right contents, as .npy (repeatable; default: the first candidate's)",
      collect,
    )
    .option(
      '-t, --tolerance <error>',
      "the relative error to allow (default: the job's own, or 1e-5 for floats)",
      number,
    )
    .option('-b, --budget <seconds>', 'how long to search, for each kernel', number, 30)
    .option('-d, --device <device>', ONE_DEVICE)
    .option('--no-store', 'do not keep the winner')
    .action(async (file, args, options) => print(await (await import('./commands/tune.js')).tune(file, args, options)));

  sourceOptions(
    plainCommand(
      'types',
      "Turn .cl files into TypeScript modules that know their kernels' parameters.",
      '\nExamples:\n  clsdk types vector_add.cl\n  clsdk types src/*.cl --watch',
    ).argument('<files...>', '.cl files'),
  )
    .option('-o, --output <file>', 'where the module goes (default: FILE.cl.ts)')
    .option('-w, --watch', 'write it again whenever the file or one that it includes changes')
    .action(async (files, options) => print(await (await import('./commands/types.js')).types(files, options)));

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
  return argumentOptions(command)
    .option('-g, --global <x,y,z>', 'how many work-items', extents)
    .option('-l, --local <x,y,z>', 'the size of a work-group (default: the backend chooses)', extents);
}

function argumentOptions(command: Command): Command {
  return sourceOptions(command)
    .argument('[arguments...]', "the kernel's arguments")
    .option('-k, --kernel <name>', 'which kernel, if the file has several')
    .option('--cast', 'round .npy data to a narrower floating type where a parameter needs it')
    .option('--seed <number>', 'the seed of random buffers', count, 1)
    .option('--offset <x,y,z>', 'the first global id', extents);
}

function sourceOptions(command: Command): Command {
  return command
    .option('-D, --define <name=value>', 'define a macro (repeatable)', collect)
    .option('-I, --include <folder>', 'look for includes here too (repeatable)', collect)
    .option('--build-option <flag>', 'an OpenCL build flag, such as -cl-mad-enable (repeatable)', collect);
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
