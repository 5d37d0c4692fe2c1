import { crc32, gzipSync } from 'node:zlib';
import { Header } from 'tar';

function littleEndian(...fields: [value: number, bytes: number][]) {
  const encode = ([value, bytes]) => {
    const buffer = Buffer.alloc(bytes);
    buffer.writeUIntLE(value, 0, bytes);
    return buffer;
  };
  return Buffer.concat(fields.map(encode));
}

/** Uncompressed, and the same bytes each time, so that lock files can hold its digest. */
export function zip(files: Record<string, string | Buffer>): Buffer {
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    // Version, flags and method, a date in 1980, then the sizes.
    const about = littleEndian(
      [20, 2],
      [0, 4],
      [0x21_0000, 4],
      [crc32(bytes), 4],
      [bytes.length, 4],
      [bytes.length, 4],
      [name.length, 2],
      [0, 2],
    );
    const entry = Buffer.concat([littleEndian([0x0403_4b50, 4]), about, name, bytes]);
    directory.push(
      littleEndian([0x0201_4b50, 4], [20, 2]),
      about,
      littleEndian([0, 6], [0, 4], [offset, 4]),
      name,
    );
    entries.push(entry);
    offset += entry.length;
  }
  const listing = Buffer.concat(directory);
  const end = littleEndian(
    [0x0605_4b50, 4],
    [0, 4],
    [entries.length, 2],
    [entries.length, 2],
    [listing.length, 4],
    [offset, 4],
    [0, 2],
  );
  return Buffer.concat([...entries, listing, end]);
}

export function tarball(files: Record<string, string>): Buffer {
  const blocks = Object.entries(files).flatMap(([path, text]) => {
    const bytes = Buffer.from(text);
    const header = new Header({
      path,
      size: bytes.length,
      mode: 0o644,
      type: 'File',
      mtime: new Date(1e12),
    });
    header.encode();
    return [header.block, bytes, Buffer.alloc(-bytes.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}
