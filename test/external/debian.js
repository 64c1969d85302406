import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'clsdk-external');

const UNPACK = `set -eo pipefail
apt-get download "$0"
dpkg --fsys-tarfile ./*.deb | tar -x -C files --wildcards --strip-components "$@"`;

/** The folder that holds the files of a Debian package that match `patterns`, less `strip` leading folders. */
export function debianFiles(name, strip, patterns) {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const work = mkdtempSync(join(CACHE, 'unpacking-'));
  try {
    mkdirSync(join(work, 'files'));
    execFileSync('bash', ['-c', UNPACK, name, String(strip), ...patterns], { cwd: work, stdio: 'pipe' });
    if (!existsSync(folder)) renameSync(join(work, 'files'), folder);
  } finally {
    rmSync(work, { recursive: true });
  }
  return folder;
}
