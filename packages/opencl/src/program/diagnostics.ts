import { ComputeError, type DeviceInfo, type Diagnostic, formatDiagnostics } from '@sdk/core/backend';
import { readText, type Source } from './source.js';
import { DEFINES_FILE, defineLines } from './staging.js';

const SEVERITY = '(?:fatal )?(?<severity>error|warning|note)';
const POSITION = String.raw`(?<file>.+?):(?<line>\d+):(?<column>\d+)`;
const FORMATS = [
  // PoCL
  new RegExp(`^${SEVERITY}: ${POSITION}(?: <Spelling=.*?:\\d+:\\d+>)?: (?<message>.*)`),
  // Clang, which is inside NVIDIA's, AMD's, Intel's and Apple's drivers
  new RegExp(`^${POSITION}: ${SEVERITY}: (?<message>.*)`),
];

/** The messages of a driver's log that have a position, with their lines taken from the user's own text. */
export async function parseLog(log: string, sources: readonly Source[]): Promise<Diagnostic[]> {
  const texts = new Map(sources.flatMap(({ files }) => files.map(({ name, text }) => [name, text])));
  texts.set(DEFINES_FILE, defineLines(sources[0]!));
  const lines = new Map<string, string[]>();
  const diagnostics: Diagnostic[] = [];

  // PoCL repeats what its preprocessor says.
  for (const entry of new Set(log.split(/\r?\n/))) {
    const fields = FORMATS.map((format) => format.exec(entry)?.groups).find(Boolean);
    if (!fields) continue;
    const file = fields.file!;
    if (!lines.has(file)) lines.set(file, (texts.get(file) ?? (await readText(file)) ?? '').split(/\r\n?|\n/));
    const line = Number(fields.line);
    const sourceLine = lines.get(file)![line - 1] ?? '';
    // Drivers count columns in bytes.
    const before = Buffer.from(sourceLine).subarray(0, Number(fields.column) - 1);
    const severity = fields.severity as Diagnostic['severity'];
    diagnostics.push({ severity, message: fields.message!, file, line, column: String(before).length + 1, sourceLine });
  }
  return diagnostics;
}

/** How compilers speak of a type that needs a feature. */
const TYPE_FEATURES = [
  ['fp16', /cl_khr_fp16|type (name )?'(__\w+ )?half\d*[ ']/],
  ['fp64', /cl_khr_fp64|type (name )?'(__\w+ )?double\d*[ ']/],
] as const;

export function buildError(
  devices: readonly DeviceInfo[],
  log: string,
  diagnostics: readonly Diagnostic[],
): ComputeError {
  const first = diagnostics.find(({ severity }) => severity === 'error');
  const unexplained = 'The driver gave no reason; check that every function called is defined, and only once.';
  const detail = first ? formatDiagnostics(diagnostics) : log || unexplained;
  for (const [feature, mention] of TYPE_FEATURES) {
    const lacking = devices.find(({ features }) => !features.has(feature));
    if (lacking && first && mention.test(first.message)) {
      const message = `${lacking.name} lacks the feature '${feature}': use float, or a device that has it.\n${detail}`;
      return new ComputeError('UNSUPPORTED', message, { diagnostics });
    }
  }
  return new ComputeError('BUILD_FAILED', `The program did not build on ${devices[0]!.name}:\n${detail}`, {
    diagnostics,
  });
}
