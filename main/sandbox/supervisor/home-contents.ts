// Runs in the app and in supervisors, so it uses nothing newer than Node 18.
import { lstatSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface CacheFolders {
  /** Other jobs of the same owner may use it at the same time. */
  shared: string;
  /** No other job has it meanwhile. */
  exclusive: string;
}

export interface CacheLink {
  /** Within the job's home. */
  path: string;
  cache: keyof CacheFolders;
  /** Directly within that cache, so that no link which an earlier job left lies on the way. */
  name: string;
  isFolder: boolean;
}

export interface HomeContents {
  /** By path within the job's home. */
  files: Record<string, string | { base64: string }>;
  /** `folders` are the caches as the job sees them. */
  caches?: { folders: CacheFolders; links: CacheLink[] };
}

/** `cachesHere` are the caches as this process sees them, if not as the job does. */
export function fillHome(
  homeDir: string,
  { files, caches }: HomeContents,
  cachesHere?: CacheFolders,
): void {
  const place = (path: string) => {
    mkdirSync(dirname(join(homeDir, path)), { recursive: true });
    return join(homeDir, path);
  };
  mkdirSync(homeDir, { recursive: true, mode: 0o700 });
  for (const [path, content] of Object.entries(files)) {
    const bytes = typeof content === 'string' ? content : Buffer.from(content.base64, 'base64');
    writeFileSync(place(path), bytes, { mode: 0o600 });
  }
  // On Windows a symlink needs a privilege.
  if (!caches || process.platform === 'win32') return;
  for (const { path, cache, name, isFolder } of caches.links) {
    const target = join((cachesHere ?? caches.folders)[cache], name);
    if (isFolder && !lstatSync(target, { throwIfNoEntry: false }))
      mkdirSync(target, { recursive: true });
    symlinkSync(join(caches.folders[cache], name), place(path));
  }
}
