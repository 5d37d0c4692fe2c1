import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { KubeConfig } from '@kubernetes/client-node';
import { Problem } from '../../../platform/problem.ts';
import { oneLine } from '../../../platform/text.ts';
import type { KubernetesConfig } from '../../../api/views/kubernetes-config.ts';

const refuse = (sentence: string, fix: string) => new Problem('no_kubeconfig', sentence, { fix });

function filesFor({ kubeconfig }: KubernetesConfig, env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME ?? env.USERPROFILE ?? '';
  if (kubeconfig) return [kubeconfig.replace(/^~(?=[\\/])/, () => home)];
  return env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : [join(home, '.kube', 'config')];
}

/** As kubectl finds it. With no file, the client by itself would try a server on this computer. */
export function readKubeconfig(
  create: () => KubeConfig,
  settings: KubernetesConfig,
  env: NodeJS.ProcessEnv,
): KubeConfig {
  const files = filesFor(settings, env);
  const parts = files.filter(existsSync).map((file) => {
    const part = create();
    try {
      part.loadFromFile(file);
    } catch {
      // The parser's own words could quote a token.
      throw refuse(`${file} cannot be read as a kubeconfig.`, 'Check it with: kubectl config view');
    }
    return part;
  });
  if (parts.length === 0) {
    throw refuse(
      `There is no kubeconfig at ${files.join(' or ')}.`,
      'Set kubeconfig under [sandbox.kubernetes].',
    );
  }
  const merged = create();
  const context = settings.context || parts.map((part) => part.currentContext).find(Boolean);
  // Of two entries with one name the first counts, as it does for kubectl.
  merged.loadFromOptions({
    clusters: parts.flatMap((part) => part.clusters),
    users: parts.flatMap((part) => part.users),
    contexts: parts.flatMap((part) => part.contexts),
    currentContext: context ?? '',
  });
  if (merged.getCurrentCluster()) return merged;
  const known = oneLine(merged.contexts.map(({ name }) => name).join(', '));
  throw refuse(
    context
      ? `The kubeconfig has no cluster for the context "${context}".`
      : 'The kubeconfig has no current context.',
    known ? `Set context under [sandbox.kubernetes] to one of: ${known}.` : 'Add a context to it.',
  );
}
