import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { debianFiles } from '../debian.js';

export const FOLDER = debianFiles('darktable', 5, ['*/kernels/*']);
export const FILES = readdirSync(FOLDER).filter((name) => name.endsWith('.cl'));
export const urlOf = (name) => pathToFileURL(join(FOLDER, name));
