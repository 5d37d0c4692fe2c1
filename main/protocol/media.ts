import type { Offer } from './job.ts';

const MEDIA = /^(image|audio|video|archive)(?:$|[/\s;])/;
const ARCHIVE = /^application\/(?:x-)?(?:zip|tar|gzip|bzip2|xz|zstd|7z|rar|vnd\.rar)\b/;

/** The kind of binary output that an offer asks for, which no review can pass (V2.22). */
export function binaryOutputOf({ lane, output, brief }: Offer): string | undefined {
  // A v1 buyer asks for no review.
  if (lane === 'v1') return undefined;
  const types = [brief?.requestedOutput, output].map((type) => type?.trim().toLowerCase() ?? '');
  if (types[0]?.startsWith('image/svg')) return undefined;
  if (types.some((type) => ARCHIVE.test(type))) return 'archive';
  return types.map((type) => MEDIA.exec(type)?.[1]).find(Boolean);
}
