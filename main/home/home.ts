import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where everything of one seat lives. Nothing here touches the disk. */
export function homeAt(folder: string) {
  const dir = resolve(folder);
  return {
    dir,
    keyFile: join(dir, 'key'),
    configFile: join(dir, 'config.toml'),
    runnersFile: join(dir, 'runners.toml'),
    storeFile: join(dir, 'boxseat.sqlite'),
    lockFile: join(dir, 'boxseat.lock'),
    logFile: join(dir, 'boxseat.log'),
    /** Our own git directories. No job sees them. */
    gitDir: join(dir, 'git'),
    /** Work folders, one for each running mission. */
    workDir: join(dir, 'work'),
    /** Transcripts and gate logs, one folder for each mission. */
    missionsDir: join(dir, 'missions'),
    /** What jobs downloaded and built, for later jobs of the same owner. No backup holds it. */
    cachesDir: join(dir, 'caches'),
    /** Agent adapters that the app installed. */
    adaptersDir: join(dir, 'adapters'),
  };
}

export type Home = ReturnType<typeof homeAt>;

export function chooseHome(flag?: string): Home {
  return homeAt(flag ?? (process.env.BOXSEAT_HOME || join(homedir(), '.boxseat')));
}
