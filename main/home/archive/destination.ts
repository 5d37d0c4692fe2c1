// Where an archive goes: approved once, and looked at again before each write.
import { existsSync, lstatSync, realpathSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { explainDiskError, syncFolder } from '../../platform/files.ts';
import { Problem } from '../../platform/problem.ts';
import type { Home } from '../home.ts';
import { isWithin, realOrSame } from '../../platform/paths.ts';

export interface ArchiveTarget {
  /** Its folder is spelt with no symbolic link. */
  file: string;
  folderInode: string;
  replace: boolean;
}

export function approveDestination(home: Home, named: string, replace = false): ArchiveTarget {
  const folder = dirname(resolve(named));
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    throw new Problem('bad_destination', `There is no folder ${folder}.`);
  }
  const file = join(realpathSync(folder), basename(resolve(named)));
  if (isWithin(file, realOrSame(home.dir))) {
    const sentence = "An archive inside the seat's own home would be lost with it.";
    throw new Problem('bad_destination', sentence, { fix: 'Name a file on another disk.' });
  }
  const destination = { file, folderInode: inodeOf(folder), replace };
  requireAsApproved(destination);
  return destination;
}

export function inodeOf(path: string): string {
  return String(statSync(path, { bigint: true }).ino);
}

export function requireAsApproved({ file, folderInode, replace }: ArchiveTarget): void {
  const folder = dirname(file);
  if (!existsSync(folder) || realpathSync(folder) !== folder || inodeOf(folder) !== folderInode) {
    throw new Problem('destination_changed', `${folder} is no longer the folder that was chosen.`, {
      fix: 'Connect that disk again, or choose anew.',
    });
  }
  const there = lstatSync(file, { throwIfNoEntry: false });
  if (there && !there.isFile()) {
    throw new Problem('bad_destination', `${file} is a folder, a link or a device.`, {
      fix: 'Name a file.',
    });
  }
  if (there && !replace) {
    throw new Problem('file_exists', `${file} already exists.`, {
      fix: 'Choose another name, or add --replace.',
    });
  }
}

/** An archive has this name until it has been read back, so a crash never leaves half of one. */
export function draftOf({ file }: ArchiveTarget, id: string): string {
  return join(dirname(file), `.boxseat-${id}.part`);
}

export function publish(destination: ArchiveTarget, draft: string): void {
  requireAsApproved(destination);
  try {
    renameSync(draft, destination.file);
    syncFolder(dirname(destination.file));
  } catch (error) {
    throw explainDiskError(error, destination.file);
  }
}
