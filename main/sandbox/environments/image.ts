import { messageOf, Problem } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import { isHostAllowed, whyUnreachable } from '../network/rules.ts';
import { callEngine, type ContainerEngine } from '../backends/container/engine.ts';
import { hasDigest, registryOf } from './argv.ts';
import type { CheckContext } from './types.ts';
import type { Parts } from './environment.ts';

const EACH_DIGEST = '--format={{range .RepoDigests}}{{println .}}{{end}}';

interface ImageConfig {
  Entrypoint?: string[] | null;
  Env?: string[] | null;
}

/** How many jobs use each image that was pulled for them. */
const usersOfPulled = new Map<string, number>();

/** A declared image on the engine. One that had to be pulled goes again with its last job. */
export class DeclaredImage {
  /** As the engine knows it. */
  name: string;
  /** `provide` has done that. */
  readonly mayPull = false;
  readonly #declared: string;
  readonly #engine: ContainerEngine;
  readonly #parts: Parts;
  #borrowed = false;

  constructor(declared: string, engine: ContainerEngine, parts: Parts) {
    this.name = this.#declared = declared;
    this.#engine = engine;
    this.#parts = parts;
  }

  async provide(context: CheckContext): Promise<void> {
    const { qualified } = registryOf(this.#declared);
    let digests = await this.#inspect();
    if (digests === undefined) {
      // A short name would send the engine through the operator's own list of registries.
      this.name = qualified;
      await this.#pull(context);
      this.#borrow();
      digests = await this.#inspect();
    } else if (usersOfPulled.has(qualified)) {
      this.#borrow();
    }
    if (digests !== undefined && hasDigest(this.#declared, digests)) return;
    const sentence = `The engine's copy of ${oneLine(this.#declared)} has another digest.`;
    throw new Problem('digest_mismatch', sentence);
  }

  /** What the engine's own `run` would put before a command, and in its environment. */
  async settings(): Promise<{ entrypoint: string[]; variables: Record<string, string> }> {
    const args = ['image', 'inspect', '--format={{json .Config}}', this.name];
    const config = JSON.parse(await callEngine(this.#engine, args)) as ImageConfig | null;
    const pairs = (config?.Env ?? []).map((line) => /^([^=]*)=?(.*)$/s.exec(line)?.slice(1) ?? []);
    return {
      entrypoint: config?.Entrypoint ?? [],
      // The image's own home is read-only.
      variables: Object.fromEntries(pairs.filter(([name]) => name !== 'HOME')),
    };
  }

  async release(): Promise<void> {
    if (!this.#borrowed) return;
    this.#borrowed = false;
    const { qualified } = registryOf(this.#declared);
    const others = (usersOfPulled.get(qualified) ?? 1) - 1;
    if (others > 0) return void usersOfPulled.set(qualified, others);
    usersOfPulled.delete(qualified);
    // It stays if the operator has begun to use it.
    await callEngine(this.#engine, ['rmi', qualified]).catch(() => {});
  }

  #borrow(): void {
    if (this.#borrowed) return;
    this.#borrowed = true;
    const { qualified } = registryOf(this.#declared);
    usersOfPulled.set(qualified, (usersOfPulled.get(qualified) ?? 0) + 1);
  }

  #inspect(): Promise<string | undefined> {
    const args = ['image', 'inspect', EACH_DIGEST, this.name];
    return callEngine(this.#engine, args).catch(() => undefined);
  }

  async #pull({ deadline, signal }: CheckContext): Promise<void> {
    const parts = this.#parts;
    const { host } = registryOf(this.#declared);
    const why = await whyNotContact(host, parts);
    if (why) {
      const sentence = `The image is not on this computer, and its registry ${oneLine(host)} is ${why}.`;
      throw new Problem('env_unresolvable', sentence);
    }
    const timeoutMs = Math.max(1, deadline - parts.clock.now());
    await callEngine(this.#engine, ['pull', '--quiet', this.name], { timeoutMs, signal }).catch(
      (error: unknown) => {
        throw new Problem('provision_command_failed', messageOf(error));
      },
    );
  }
}

/** A registry that a stranger names is under the same rule as any address that a job asks for. */
export async function whyNotContact(host: string, { config, network }: Parts) {
  if (!isHostAllowed(host, 443, config().sandbox.allowed_hosts)) {
    return 'not among the allowed hosts';
  }
  const addresses = await network.resolve(host).catch(() => []);
  if (addresses.length === 0) return 'unknown';
  return addresses.map((address) => whyUnreachable(address, network.ownRanges())).find(Boolean);
}
