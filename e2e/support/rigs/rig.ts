// A place for a container daemon: namespaces of its own, which belong to an ordinary user. As the
// computer's root, such a daemon would change its sysctls, cgroups and firewall.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const isRoot = process.getuid?.() === 0;
/** Whom root runs a rig as: a uid that is nobody's, with further ones for its containers. */
const USER = 64_990;
const ID_MAP = `0 ${USER} 1\n1 1900000000 65536\n`;
const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';
const NAMESPACES = '--mount --net --pid --uts --ipc';
const PATIENCE_MS = 240_000;
/** Its state is in memory, so nothing is left that only those further uids could remove. */
const FIRST_PROCESS = `mount --make-rshared /; ip link set lo up
  for folder in /run /var/lib /var/log; do mount -t tmpfs -o mode=755 tmpfs $folder; done
  echo ready; read -r line || true`;

/** The rig's user may not enter the folder that a program is cached in. */
function linkOrCopy(from: string, to: string) {
  try {
    fs.linkSync(from, to);
  } catch {
    fs.copyFileSync(from, to);
  }
}

/** `programs` are put on its PATH. All of it ends with `stop`, or with this process. */
export async function startRig(programs: string[]) {
  const dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'bx-rig-')));
  const bin = join(dir, 'bin');
  fs.mkdirSync(bin);
  for (const program of programs) linkOrCopy(program, join(bin, basename(program)));
  if (isRoot) fs.chownSync(dir, USER, USER);
  const env = { PATH: `${bin}:${SYSTEM_PATH}`, HOME: dir };

  const user = isRoot
    ? `setpriv --reuid=${USER} --regid=${USER} --clear-groups unshare --user`
    : 'unshare --user --map-root-user --map-auto';
  const inner = `unshare ${NAMESPACES} --fork --kill-child --mount-proc catatonit -- sh -ec "$0"`;
  const [program, ...args] = user.split(' ');
  const script = `echo unshared; read -r line; exec ${inner}`;
  const first = spawn(program, [...args, 'sh', '-ec', script, FIRST_PROCESS], { cwd: dir, env });
  const exited = once(first, 'close');
  const failure = text(first.stderr).then((said) => new Error(`The rig did not start: ${said}`));
  async function nextLine() {
    const line = await Promise.race([once(first.stdout, 'data'), failure]);
    if (line instanceof Error) throw line;
  }
  await nextLine();
  if (isRoot)
    for (const id of ['uid', 'gid']) fs.writeFileSync(`/proc/${first.pid}/${id}_map`, ID_MAP);
  first.stdin.write('\n');
  await nextLine();
  const pid = fs.readFileSync(`/proc/${first.pid}/task/${first.pid}/children`, 'utf8').trim();
  const enter = ['--target', pid, '--user', ...NAMESPACES.split(' ')];
  const logs = new Set<string>();

  /** A shell line, as the rig's own root and in its folder. */
  async function sh(line: string) {
    const child = spawn('nsenter', [...enter, 'sh', '-ec', `cd "$HOME"; ${line}`], {
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const [output, complaint, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    if (code !== 0) throw new Error(`${line} failed: ${complaint}`);
    return output;
  }

  return {
    dir,
    bin,
    sh,
    /** The start of a command that sees the rig's network, and this computer's files. */
    inNetwork: ['nsenter', '--target', pid, '--net'].concat(
      isRoot ? [] : ['--user', '--preserve-credentials'],
    ),

    write(name: string, content: string | object) {
      const bytes = typeof content === 'string' ? content : JSON.stringify(content);
      fs.writeFileSync(join(dir, name), bytes, { mode: 0o644 });
      return join(dir, name);
    },

    /** Gives its pid inside the rig. */
    async startDaemon(command: string) {
      const line = command.replaceAll(/\s+/g, ' ');
      const log = `${line.split(' ').find((word) => !word.includes('='))}.log`;
      logs.add(log);
      return Number(await sh(`${line} >>${log} 2>&1 & echo $!`));
    },

    /** Tries until `look` gives something. If it never does, the daemons' logs say why. */
    async until(what: string, look: () => unknown) {
      let last: unknown;
      for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(300)) {
        try {
          if (await look()) return;
        } catch (error) {
          last = error;
        }
      }
      const tails = [...logs].map((log) => fs.readFileSync(join(dir, log), 'utf8').slice(-1500));
      throw new Error(`Gave up waiting for ${what}.\n${tails.join('\n---\n')}`, { cause: last });
    },

    async stop() {
      first.stdin.end();
      await exited;
      fs.rmSync(dir, { recursive: true, force: true });
    },
  };
}

export type Rig = Awaited<ReturnType<typeof startRig>>;
