import { removeFolder } from '../../platform/folders.ts';
import { messageOf, Problem, reasonOf } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';
import { scratchDir } from '../scratch-dir.ts';
import { registryOf } from './argv.ts';
import type { Parts } from './environment.ts';
import { whyNotContact } from './image.ts';
import type { CheckContext } from './types.ts';

/** A declared image on a cluster. Its nodes pull it, check its digest and clear it away. */
export class ClusterImage {
  readonly name: string;
  mayPull = false;
  readonly #host: string;
  readonly #parts: Parts;

  constructor(declared: string, parts: Parts) {
    ({ qualified: this.name, host: this.#host } = registryOf(declared));
    this.#parts = parts;
  }

  /** Starts a Pod of it, so that no agent is paid for work that could not be checked. */
  async provide({ deadline, signal }: CheckContext): Promise<void> {
    const { home, sandbox } = this.#parts;
    const why = await whyNotContact(this.#host, this.#parts);
    this.mayPull = !why;
    const filesFrom = await scratchDir(home);
    try {
      const image = { name: this.name, filesFrom, mayPull: this.mayPull };
      await (await sandbox.open({ id: 'checks', image, deadline, signal })).close();
    } catch (error) {
      if (reasonOf(error).code !== 'no_image') throw error;
      if (!why) throw new Problem('provision_command_failed', messageOf(error));
      const sentence = `The image is not on the cluster's node, and its registry ${oneLine(this.#host)} is ${why}.`;
      throw new Problem('env_unresolvable', sentence);
    } finally {
      await removeFolder(filesFrom);
    }
  }

  /** Kubernetes does not tell an image's entrypoint. A command gets its variables from the container. */
  async settings() {
    return { entrypoint: [], variables: {} };
  }

  async release(): Promise<void> {}
}
