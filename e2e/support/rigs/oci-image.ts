import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';

const MEDIA = 'application/vnd.oci.image';

/** Images in the layout that containerd imports. */
export function imageLayout(dir: string) {
  const blobs = join(dir, 'blobs/sha256');
  fs.mkdirSync(blobs, { recursive: true });
  const manifests = [];

  function blob(type: string, bytes: Buffer) {
    const hash = createHash('sha256').update(bytes).digest('hex');
    fs.writeFileSync(join(blobs, hash), bytes);
    return { mediaType: `${MEDIA}.${type}`, digest: `sha256:${hash}`, size: bytes.length };
  }
  const json = (type: string, value: object) => blob(type, Buffer.from(JSON.stringify(value)));

  return {
    layer: (tar: Buffer) => blob('layer.v1.tar', tar),

    /** Gives the image's name with its digest. It is also known as `repository:test`. */
    add(repository: string, layers, settings: object) {
      const config = json('config.v1+json', {
        architecture: process.arch === 'x64' ? 'amd64' : process.arch,
        os: 'linux',
        config: settings,
        rootfs: { type: 'layers', diff_ids: layers.map(({ digest }) => digest) },
      });
      const mediaType = `${MEDIA}.manifest.v1+json`;
      const manifest = json('manifest.v1+json', { schemaVersion: 2, mediaType, config, layers });
      const pinned = `${repository}@${manifest.digest}`;
      for (const name of [`${repository}:test`, pinned]) {
        manifests.push({ ...manifest, annotations: { 'io.containerd.image.name': name } });
      }
      return pinned;
    },

    /** Writes it as one tar file. */
    pack(file: string) {
      fs.writeFileSync(join(dir, 'oci-layout'), '{"imageLayoutVersion":"1.0.0"}');
      fs.writeFileSync(join(dir, 'index.json'), JSON.stringify({ schemaVersion: 2, manifests }));
      execFileSync('tar', ['-C', dir, '-cf', file, 'oci-layout', 'index.json', 'blobs']);
      fs.rmSync(dir, { recursive: true });
    },
  };
}
