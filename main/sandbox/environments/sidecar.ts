import { execFile } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { lstat, readdir, readFile, readlink, realpath } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Duplex, Readable } from 'node:stream';
import { promisify } from 'node:util';
import { helperScript, nodeRuntime } from '../../platform/app-files.ts';
import { Problem } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import { createEgressProxy } from '../network/egress.ts';
import { callEngine, type ContainerEngine, imageFix } from '../backends/container/engine.ts';
import { within } from '../job-process.ts';
import { Link } from '../../platform/link.ts';
import { killEngineProcess, spawnEngine } from './engine-process.ts';
import type { Parts } from './environment.ts';
import { DONE, FULL, type SidecarCall } from './sidecar-calls.ts';

const ANSWER_TIMEOUT_MS = 60_000;
const EXIT_TIMEOUT_MS = 10_000;
const FILES_AT_ONCE = 32;

/** The words of `run` that start Node, from its last options on. */
export type NodeInContainer = (checkImage: string) => string[];

/** A stranger's image may hold no Node: use the job image's, or else lend it this computer's. */
export async function findSidecarNode(
  engine: ContainerEngine,
  { config }: Parts,
): Promise<NodeInContainer> {
  const { image } = config().sandbox;
  const id = await callEngine(engine, ['image', 'inspect', '--format={{.Id}}', image]).catch(
    () => '',
  );
  if (id) return () => ['--entrypoint=node', image];

  const node = await realpath(nodeRuntime());
  const libraries = process.platform === 'linux' && !engine.remote ? await librariesOf(node) : [];
  const loader = libraries.find((path) => basename(path).startsWith('ld-'));
  if (!loader) {
    throw new Problem('backend_unavailable', `Check containers need the image ${image} here.`, {
      fix: imageFix(engine, image),
    });
  }
  const lent = (path: string) => `/.sidecar/${basename(path)}`;
  return (checkImage) =>
    [
      [node, ...libraries].map((path) => `--volume=${path}:${lent(path)}:ro`),
      ['--env=NODE_OPTIONS=', '--env=LD_PRELOAD=', `--entrypoint=${lent(loader)}`, checkImage],
      ['--library-path', '/.sidecar', lent(node)],
    ].flat();
}

async function librariesOf(program: string): Promise<string[]> {
  const { stdout } = await promisify(execFile)('ldd', [program]).catch(() => ({ stdout: '' }));
  return stdout.match(/\/\S*(?= \(0x)/g) ?? [];
}

/** The host's end of sidecar.helper.ts. A check may take its sidecar over, so answers are claims. */
export class Sidecar {
  readonly #link: Link;
  readonly #kill: () => void;
  readonly #gone: Promise<unknown>;
  #complaint = '';
  /** Set only while `prepare` runs. */
  #connections: Set<Duplex> | undefined;

  static async start(engine: ContainerEngine, runArgs: string[], parts: Parts): Promise<Sidecar> {
    const source = await readFile(helperScript('sidecar'), 'utf8');
    return new Sidecar(engine, [...runArgs, '--input-type=module', '-e', source], parts);
  }

  private constructor(engine: ContainerEngine, args: string[], parts: Parts) {
    const child = spawnEngine(engine, args, parts);
    const complain = (text: unknown) =>
      (this.#complaint = (this.#complaint + String(text)).slice(-500));
    child.on('error', complain).stderr.on('data', complain);
    this.#gone = new Promise((resolve) => child.once('close', resolve));
    this.#kill = () => killEngineProcess(child);
    const allowedHosts = parts.config().sandbox.allowed_hosts;
    const egress = createEgressProxy({ allowedHosts }, parts.network);
    this.#link = new Link('host', child.stdout, child.stdin, (_name, channel) => {
      if (!this.#connections) return void channel.destroy();
      this.#connections.add(channel.once('close', () => this.#connections?.delete(channel)));
      egress(channel);
    });
  }

  /** The host itself opens and shuts the way out, so a check gains none by taking the sidecar over. */
  async withNetwork<T>(step: () => Promise<T>): Promise<T> {
    const connections = (this.#connections = new Set<Duplex>());
    return step().finally(() => {
      this.#connections = undefined;
      for (const connection of connections) connection.destroy();
    });
  }

  /** Resolves once the sidecar runs and no step's process does. True if the volume is full. */
  async sweep(): Promise<boolean> {
    return (await this.#call({ kind: 'sweep' })) === FULL;
  }

  async copyIn(dir: string, signal: AbortSignal): Promise<void> {
    const root = Buffer.from(dir).toString('latin1');
    const onHost = (path: string) => Buffer.from(`${root}/${path}`, 'latin1');
    const queue = await readdir(dir, 'latin1');
    const place = async (path: string) => {
      const entry = await lstat(onHost(path));
      if (entry.isSymbolicLink()) {
        return this.#call({ kind: 'link', path, target: await readlink(onHost(path), 'latin1') });
      }
      if (entry.isDirectory()) {
        for (const name of await readdir(onHost(path), 'latin1')) queue.push(`${path}/${name}`);
        return this.#call({ kind: 'folder', path });
      }
      const mode = entry.mode & 0o100 ? 0o755 : 0o644;
      return this.#call({ kind: 'file', path, mode }, createReadStream(onHost(path)));
    };
    while (queue.length > 0) {
      signal.throwIfAborted();
      const answers = await Promise.all(queue.splice(-FILES_AT_ONCE).map(place));
      if (!answers.includes(FULL)) continue;
      throw new Problem('check_limit', `The tree does not fit the check container: ${FULL}.`);
    }
  }

  async close(): Promise<void> {
    this.#link.close();
    await within(EXIT_TIMEOUT_MS, this.#gone);
    this.#kill();
  }

  async #call(call: SidecarCall, content?: Readable): Promise<string> {
    const channel = this.#link.open(JSON.stringify(call));
    const answered = new Promise<string>((resolve) => {
      channel.once('data', (chunk) => resolve(String(chunk))).once('close', () => resolve(''));
    });
    if (content) content.on('error', () => channel.destroy()).pipe(channel);
    const answer = await within(ANSWER_TIMEOUT_MS, answered);
    channel.destroy();
    content?.destroy();
    if (answer === DONE || answer === FULL) return answer;
    if (answer === '') await within(EXIT_TIMEOUT_MS, this.#gone);
    const cause = oneLine(answer || this.#complaint || 'it does not answer');
    throw new Problem('backend_unavailable', `The check container failed: ${cause}`);
  }
}
