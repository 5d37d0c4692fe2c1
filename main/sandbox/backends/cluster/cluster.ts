import type { V1Pod } from '@kubernetes/client-node';
import { sleep, systemClock } from '../../../platform/clock.ts';
import { messageOf, Problem } from '../../../platform/problem.ts';
import { oneLine, parseJson } from '../../../platform/text.ts';
import type { KubernetesConfig } from '../../../api/views/kubernetes-config.ts';
import type { SandboxContext } from '../../sandbox.ts';
import { readKubeconfig } from './kubeconfig.ts';

const CALL_TIMEOUT_MS = 30_000;
const WATCH_AGAIN_MS = 1000;

export const APPLY_MANIFESTS = 'Apply what "boxseat cluster manifests" prints.';

async function connect(settings: KubernetesConfig, env: NodeJS.ProcessEnv) {
  const client = await import('./client.ts');
  const kubeconfig = readKubeconfig(() => new client.KubeConfig(), settings, env);
  const server = kubeconfig.getCurrentCluster()?.server ?? '';
  const configuration = client.createConfiguration({
    baseServer: new client.ServerConfiguration(server, {}),
    authMethods: { default: kubeconfig },
    promiseMiddleware: [
      {
        pre: async (request) => (request.setSignal(AbortSignal.timeout(CALL_TIMEOUT_MS)), request),
        post: async (response) => response,
      },
    ],
  });
  return {
    server,
    context: kubeconfig.currentContext,
    namespace: settings.namespace,
    core: new client.CoreV1Api(configuration),
    batch: new client.BatchV1Api(configuration),
    networking: new client.NetworkingV1Api(configuration),
    authorization: new client.AuthorizationV1Api(configuration),
    version: new client.VersionApi(configuration),
    exec: new client.Exec(kubeconfig),
    watch: new client.Watch(kubeconfig),
  };
}

export type Apis = Awaited<ReturnType<typeof connect>>;

/** A refusal by the API server, with its HTTP status. */
export class Refusal extends Problem {
  readonly status: number;

  constructor(status: number, said: string) {
    const isSignIn = status === 401;
    const sentence = isSignIn
      ? "The cluster does not accept the kubeconfig's credentials."
      : `The cluster refused: ${said.replace(/\.?$/, '.')}`;
    const fix = isSignIn ? 'Sign in to it again, or renew the token.' : APPLY_MANIFESTS;
    super('cluster_refused', sentence, { fix });
    this.status = status;
  }
}

/** For a `catch`: this refusal means that nothing was left to do. */
export const unless = (status: number) => (error: unknown) => {
  if (!(error instanceof Refusal) || error.status !== status) throw error;
};

function explainFailure(error: unknown, server: string): Problem {
  if (error instanceof Problem) return error;
  const { code, body, cause } = error as { code?: unknown; body?: unknown; cause?: unknown };
  if (typeof code === 'number' && code >= 400 && code < 500 && code !== 429) {
    const status = (typeof body === 'string' ? parseJson(body) : body) as { message?: string };
    return new Refusal(code, oneLine(status?.message ?? `HTTP ${code}`, 500));
  }
  // A WebSocket's failure is an event, which has a message too.
  const { message = messageOf(error) } = (cause ?? error) as { message?: string };
  const said = typeof code === 'number' && code >= 400 ? `HTTP ${code}` : oneLine(message);
  return new Problem('cluster_unreachable', `The cluster at ${server} does not answer (${said}).`, {
    fix: 'Check that kubectl reaches it from this computer.',
  });
}

/** The operator's cluster. It loads and contacts nothing until the first call. */
export class Cluster {
  readonly #context: Pick<SandboxContext, 'config' | 'env'>;
  #apis: Promise<Apis> | undefined;
  /** What the self-test proved holds for one cluster, so a later `use-context` does not move the seat. */
  #first: Pick<Apis, 'server' | 'context'> | undefined;

  constructor(context: Pick<SandboxContext, 'config' | 'env'>) {
    this.#context = context;
  }

  /** It rejects with a Problem that names the cause. */
  async call<Result>(request: (apis: Apis) => Promise<Result>): Promise<Result> {
    let server = '';
    try {
      const apis = await (this.#apis ??= this.#connect());
      server = apis.server;
      return await request(apis);
    } catch (error) {
      const problem = explainFailure(error, server);
      // The operator may mend the kubeconfig, so the next call reads it again.
      if (!(problem instanceof Refusal) || problem.status === 401) this.#apis = undefined;
      throw problem;
    }
  }

  async #connect(): Promise<Apis> {
    const { config, env } = this.#context;
    const settings = config().sandbox.kubernetes;
    const apis = await connect(
      { ...settings, context: this.#first?.context ?? settings.context },
      env,
    );
    this.#first ??= apis;
    if (apis.server === this.#first.server) return apis;
    throw new Problem('cluster_changed', `The context ${apis.context} now names another server.`, {
      fix: 'Start the seat again, so that it tests that cluster.',
    });
  }

  async findPod(labelSelector: string): Promise<V1Pod | undefined> {
    const found = await this.call(({ core, namespace }) =>
      core.listNamespacedPod({ namespace, labelSelector }),
    );
    return found.items[0];
  }

  /** Tells of the Pods as they are and as they change, until aborted. It may miss a deletion. */
  async watchPods(labelSelector: string, onPod: (pod: V1Pod) => void, signal: AbortSignal) {
    while (!signal.aborted) {
      await this.call(async ({ watch, namespace }) => {
        const ended = Promise.withResolvers<unknown>();
        const request = await watch.watch(
          `/api/v1/namespaces/${namespace}/pods`,
          { labelSelector },
          (type, pod: V1Pod) => type !== 'ERROR' && onPod(pod),
          ended.resolve,
        );
        const stop = () => request.abort();
        if (signal.aborted) stop();
        signal.addEventListener('abort', stop);
        await ended.promise;
        signal.removeEventListener('abort', stop);
      }).catch(() => {});
      await sleep(systemClock, WATCH_AGAIN_MS, signal).catch(() => {});
    }
  }

  /** Its Pod goes with it. */
  async deleteJob(name: string): Promise<void> {
    await this.call(({ batch, namespace }) =>
      batch.deleteNamespacedJob({ name, namespace, propagationPolicy: 'Background' }),
    ).catch(unless(404));
  }
}
