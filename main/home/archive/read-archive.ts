import { createHash } from 'node:crypto';
import { link, mkdir, open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Header } from 'tar';
import { Problem } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import { secretKeyFromText } from '../key.ts';
import { createSigner } from '../../protocol/events.ts';
import { type PlainBytes, withDecrypted } from './decrypt.ts';
import * as archive from './manifest.ts';
import { BLOCK, paddingAfter } from './write-archive.ts';

const { damaged, LIMITS } = archive;
const SMALL_ENTRY_BYTES = 1024;

export interface Opened {
  manifest: archive.Manifest;
  /** It is never written to `into`, since a protected seat's key may not touch the disk. */
  secretKey: Uint8Array;
}

type Found = Map<string, Omit<archive.FileRecord, 'version'>>;

/** Verifies an archive to its last byte. What it unpacks `into` is worthless unless it returns. */
export function readArchive(
  file: string,
  passphrase: () => Promise<string>,
  into?: string,
): Promise<Opened> {
  return withDecrypted(file, passphrase, (plain) => readTar(plain, into));
}

export function readTar(plain: PlainBytes, into?: string): Promise<Opened> {
  return readEntries(plain, into).catch((error: NodeJS.ErrnoException) => {
    const clash = error.code === 'EEXIST' || error.code === 'ENOTDIR';
    throw clash ? damaged('two of its entries have the same place') : error;
  });
}

async function readEntries(plain: PlainBytes, into?: string): Promise<Opened> {
  await requireOurFormat(plain);
  const found: Found = new Map();
  let keyText = '';
  for (let entries = 0; entries < LIMITS.entries; entries++) {
    const { path, type, size, linkpath } = await nextHeader(plain);
    if (path === archive.MANIFEST_ENTRY) {
      const text = await textOf(plain, size, LIMITS.manifestBytes);
      await plain.requireOnlyZerosLeft();
      return withKey(archive.checkManifest(text, found), keyText);
    }
    const isTopLevel = !path.includes('/');
    if (!archive.isArchivable(path) || found.has(path) || (isTopLevel && type !== 'File')) {
      throw unsafe(path);
    }
    const target = into && join(into, path);
    if (target) await mkdir(dirname(target), { recursive: true, mode: 0o700 });
    const linked = type === 'Link' && linkpath.startsWith('git/') && found.get(linkpath);
    if (path === archive.KEY_ENTRY) {
      keyText = await textOf(plain, size, SMALL_ENTRY_BYTES);
      const sha256 = createHash('sha256').update(keyText).digest('hex');
      found.set(path, { path, bytes: size, sha256 });
    } else if (type === 'File') {
      found.set(path, { path, bytes: size, sha256: await copyOut(plain, size, target) });
    } else if (type === 'Directory') {
      if (target) await mkdir(target, { recursive: true, mode: 0o700 });
    } else if (linked) {
      if (target) await link(join(into, linkpath), target);
      found.set(path, { ...linked, path });
    } else throw unsafe(path);
  }
  throw archive.tooLarge('this one has more entries');
}

async function requireOurFormat(plain: PlainBytes): Promise<void> {
  const first = await nextHeader(plain).catch((error: unknown) => {
    if (plain.hasFailed) throw error;
  });
  const isOurs = first?.path === archive.FORMAT_ENTRY;
  const text = isOurs ? await textOf(plain, first.size, SMALL_ENTRY_BYTES) : '';
  const format = Number(/^boxseat (\d+)\n/.exec(text)?.[1]);
  if (format > archive.ARCHIVE_FORMAT) throw archive.tooNew();
  if (format !== archive.ARCHIVE_FORMAT) {
    throw new Problem('not_an_archive', 'That encrypted file is not a Boxseat archive.');
  }
}

async function nextHeader(plain: PlainBytes) {
  const block = await plain.exactly(BLOCK);
  let header: Header | undefined;
  try {
    header = new Header(block);
  } catch {
    // Reported below.
  }
  const { path, size = -1, linkpath = '' } = header ?? {};
  if (!header?.cksumValid || !path || size < 0) throw damaged('an entry cannot be read');
  if (size > LIMITS.fileBytes) throw archive.tooLarge('this one has a larger file');
  return { path: path.replace(/\/$/, ''), type: header.type, size, linkpath };
}

async function textOf(plain: PlainBytes, size: number, largest: number): Promise<string> {
  if (size > largest) throw damaged('an entry is far too large for what it is');
  return (await plain.exactly(size + paddingAfter(size))).toString('utf8', 0, size);
}

async function copyOut(plain: PlainBytes, size: number, target?: string): Promise<string> {
  const hash = createHash('sha256');
  const file = target ? await open(target, 'wx', 0o600) : undefined;
  try {
    for await (const chunk of plain.take(size)) {
      hash.update(chunk);
      await file?.writeFile(chunk);
    }
    await file?.sync();
  } finally {
    await file?.close();
  }
  await plain.exactly(paddingAfter(size));
  return hash.digest('hex');
}

function withKey(manifest: archive.Manifest, keyText: string): Opened {
  const secretKey = secretKeyFromText(keyText);
  if (secretKey && createSigner(secretKey).pubkey === manifest.pubkey) {
    return { manifest, secretKey };
  }
  throw damaged('its key is not the one that its manifest names');
}

function unsafe(path: string): Problem {
  const sentence = `The archive holds "${oneLine(path, 100)}", which no seat's archive may hold.`;
  return new Problem('archive_unsafe', sentence, { fix: 'Do not use it. Nothing was changed.' });
}
