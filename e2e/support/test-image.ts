import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { findProgram } from './needs.ts';

const PROGRAMS =
  `sh bash env git cat chmod cp cut date dd dirname basename echo false grep head id ln
  ls mkdir mkfifo mv printf pwd readlink rm sed seq setsid sleep sort stat tail tar test touch tr true uname
  wc xargs yes`.split(/\s+/);
const GIT_HELPERS = ['git-remote-http', 'git-remote-https'];
const PASSWD = `root:x:0:0::/root:/bin/sh
job:x:61001:61001::/box/home:/bin/sh
gitWorker:x:61002:61002::/box/gitWorker:/bin/sh
`;

const output = async (program, ...args) => (await promisify(execFile)(program, args)).stdout;

async function fillRoot(root) {
  const copy = (from, to = from) => {
    fs.mkdirSync(dirname(join(root, to)), { recursive: true });
    fs.copyFileSync(from, join(root, to));
  };
  for (const folder of ['usr/bin', 'etc', 'tmp', 'opt/node/bin']) {
    fs.mkdirSync(join(root, folder), { recursive: true });
  }
  // runc gives a tmpfs the mode of the folder that it covers.
  fs.chmodSync(join(root, 'tmp'), 0o1777);
  fs.symlinkSync('usr/bin', join(root, 'bin'));
  fs.symlinkSync('/opt/node/bin/node', join(root, 'usr/bin/node'));
  fs.writeFileSync(join(root, 'etc/passwd'), PASSWD);

  const gitCore = (await output('git', '--exec-path')).trim();
  const programs = [
    ...PROGRAMS.map((name) => [findProgram(name), `/usr/bin/${name}`]),
    ...GIT_HELPERS.map((name) => [join(gitCore, name), join(gitCore, name)]),
    [process.execPath, '/opt/node/bin/node'],
  ];
  for (const [from, to] of programs) copy(from, to);
  fs.symlinkSync('/usr/bin/git', join(root, gitCore, 'git'));
  for (const name of ['git-upload-pack', 'git-receive-pack']) {
    fs.symlinkSync('git', join(root, 'usr/bin', name));
  }

  // Node's own libraries lie beside it, wherever it is.
  const nodePrefix = dirname(dirname(process.execPath));
  const listing = await output('ldd', ...programs.map(([from]) => from));
  for (const library of new Set(listing.match(/\/\S+(?= \(0x)/g))) {
    const beside = nodePrefix !== '/usr' && library.startsWith(`${nodePrefix}/`);
    copy(library, beside ? library.replace(nodePrefix, '/opt/node') : library);
  }
}

/** Writes the image's files as a tar file, for a daemon other than Podman. */
export async function writeImageFiles(file: string) {
  const root = fs.mkdtempSync(join(tmpdir(), 'bx-image-'));
  try {
    fs.chmodSync(root, 0o755);
    await fillRoot(root);
    await output('tar', '-C', root, '--owner=0', '--group=0', '--mode=a+rX', '-cf', file, '.');
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

async function importImage() {
  const recipe = fs.readFileSync(import.meta.filename) + process.execPath + process.version;
  const tag = createHash('sha256').update(recipe).digest('hex').slice(0, 12);
  const image = `localhost/boxseat-test:${tag}`;
  const exists = () =>
    output('podman', 'image', 'exists', image).then(
      () => true,
      () => false,
    );
  if (await exists()) return image;

  const root = fs.mkdtempSync(join(tmpdir(), 'bx-image-'));
  try {
    fs.chmodSync(root, 0o755);
    await fillRoot(root);
    // Under the lock, the first test file imports and the others find its image.
    const script = `podman image exists "$1" || tar -C "$0" --owner=0 --group=0 --mode=a+rX -c . |
      podman import --change 'ENV PATH=/usr/bin' - "$1"`;
    const lock = join(tmpdir(), `boxseat-test-image-${process.getuid()}.lock`);
    await output('flock', '--close', lock, 'sh', '-c', script, root, image);
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
  return image;
}

let imported;

/** A local Podman image with sh, git and Node, made once from this computer's own files. */
export function testImage(): Promise<string> {
  return (imported ??= importImage());
}
