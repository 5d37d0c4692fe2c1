import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { explainDiskError } from '../../platform/files.ts';
import type { Home } from '../../home/home.ts';
import { loadConfig } from '../../home/config/load.ts';
import { gitVersion } from '../../git/git.ts';
import { freeDiskBytes } from '../assemble.ts';
import { Store } from '../../home/store/store.ts';
import { type Check, fail, type Finding, pass, warn } from './check.ts';
import { quickCheck } from '../../home/store/integrity.ts';

const GIB = 1024 ** 3;

/** What can be checked whatever state the home is in. */
export function homeChecks(home: Home): Check[] {
  const inHome: Check[] = [
    { id: 'permissions', run: () => checkPermissions(home), remedy: 'restrict_permissions' },
    { id: 'store', run: () => checkStore(home) },
    { id: 'disk', run: () => checkDisk(home) },
  ];
  return [
    { id: 'config', run: () => checkConfig(home), provenAtStart: true },
    ...(existsSync(home.dir) ? inHome : []),
    { id: 'git', run: async () => pass(`Version ${await gitVersion()} works.`) },
  ];
}

function checkConfig(home: Home): Finding {
  const [sentence] = loadConfig(home).warnings;
  if (sentence) return warn({ sentence, fix: 'Check their spelling, or remove them.' });
  return pass(
    existsSync(home.configFile) ? 'config.toml is valid.' : 'There is no config.toml yet.',
  );
}

function checkPermissions(home: Home): Finding {
  if (process.platform === 'win32') return pass("The home is under your account's access rules.");
  const exposed = [home.dir, home.keyFile].filter(
    (path) => (statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o077,
  );
  if (exposed.length === 0) return pass('Only you can open the home and the key.');
  const names = exposed.map((path) => (path === home.dir ? 'the home folder' : 'the key file'));
  return fail({
    sentence: `Other users of this computer can open ${names.join(' and ')}.`,
    fix: 'In the home folder, run: chmod 700 . && chmod 600 key',
  });
}

async function checkStore(home: Home): Promise<Finding> {
  if (!existsSync(home.storeFile)) return pass('Nothing is stored yet.');
  new Store(home.storeFile, { readOnly: true }).close();
  const verdict = await quickCheck(home.storeFile);
  if (verdict === 'ok') return pass('The store is intact.');
  return fail({ sentence: `The store is damaged: ${verdict}`, fix: 'Import your latest backup.' });
}

function checkDisk(home: Home): Finding {
  try {
    accessSync(home.dir, constants.W_OK);
  } catch (error) {
    throw explainDiskError(error, home.dir);
  }
  const gib = freeDiskBytes(home) / GIB;
  const words = {
    sentence: `${gib.toFixed(1)} GiB is free.`,
    fix: 'Free some space: jobs need room.',
  };
  if (gib < 0.1) return fail(words);
  return gib < 2 ? warn(words) : pass(words.sentence);
}
