// This entry, `@sdk/tools/profile`, also runs in a browser.
export {
  type Profile,
  type ProfiledCommand,
  type Recorder,
  type RecordOptions,
  record,
  type TimerSpan,
} from './recorder.js';
export { type CommandTally, type Summary, summarize, type TimerTally } from './summary.js';
export { toChromeTrace } from './trace.js';
