// This runs inside a loopback-only network namespace, which reaches the cluster by its Unix socket.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hireBoxseat } from '../interop/reference-buyer.fixture.ts';
import { portTo } from '../support/rigs/bridge.ts';
import { kubeconfigFor } from '../support/rigs/cluster.ts';

/** The `[sandbox]` table for a seat in here. */
export async function sandboxBehindSocket(stage, { keys, access, token }) {
  const bridge = await portTo(access.socket);
  stage.onClose(bridge.close);
  const kubeconfig = join(stage.folder('cluster'), 'config');
  writeFileSync(kubeconfig, JSON.stringify(kubeconfigFor(bridge.port, access.ca, token)));
  return { ...keys, kubernetes: { ...keys.kubernetes, kubeconfig } };
}

export async function hireBoxseatOnCluster(stage, place) {
  return hireBoxseat(stage, { sandbox: await sandboxBehindSocket(stage, place) });
}
