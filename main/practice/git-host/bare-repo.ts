import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileDurably } from '../../platform/files.ts';

const RECORD_FILE = 'practice.json';

/** Without starting git, so that a repository exists by the time its announcement is confirmed. */
export function createBareRepo(dir: string): void {
  if (existsSync(join(dir, 'HEAD'))) return;
  for (const folder of ['objects', 'refs']) mkdirSync(join(dir, folder), { recursive: true });
  writeFileSync(join(dir, 'config'), '[core]\n\trepositoryformatversion = 0\n\tbare = true\n');
  writeFileSync(join(dir, 'HEAD'), 'ref: refs/heads/main\n');
}

/** What the host knows of a repository is kept inside it. */
export function readRecord<Record>(dir: string): Record | undefined {
  const file = join(dir, RECORD_FILE);
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Record) : undefined;
}

export function writeRecord(dir: string, record: object): void {
  createBareRepo(dir);
  writeFileDurably(join(dir, RECORD_FILE), JSON.stringify(record));
}
