import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node';
import { expect, test } from 'vitest';
import { boxseat } from '../../../../e2e/support/command-line.ts';
import { testConfig } from '../../../../e2e/support/config.ts';
import { tempDir } from '../../../../e2e/support/temp.ts';
import { Cluster } from './cluster.ts';
import { readKubeconfig } from './kubeconfig.ts';
import { manifestsFor } from './manifests.ts';
import { jobFor } from './pod-spec.ts';
import { faultInPolicies } from './requirements.ts';

const sandboxWith = (kubernetes) => testConfig({ sandbox: { kubernetes } }).sandbox;
const fileFor = (
  name,
  port,
  more = '',
) => `clusters: [{ name: ${name}, cluster: { server: "https://127.0.0.1:${port}" } }]
users: [{ name: ${name}, user: { token: secret-token } }]
contexts: [{ name: ${name}, context: { cluster: ${name}, user: ${name} } }]
${more}`;

test('the kubeconfig is found as kubectl finds it, and a fault is named without a token', () => {
  const HOME = tempDir();
  const serverOf = (keys, env = {}) =>
    readKubeconfig(() => new KubeConfig(), sandboxWith(keys).kubernetes, {
      HOME,
      ...env,
    }).getCurrentCluster().server;
  expect(() => serverOf({})).toThrow(`There is no kubeconfig at ${join(HOME, '.kube', 'config')}.`);
  mkdirSync(join(HOME, '.kube'));
  writeFileSync(join(HOME, '.kube/config'), fileFor('a', 1, 'current-context: a'));
  writeFileSync(join(HOME, 'same-names'), `\uFEFF${fileFor('a', 2).replaceAll('\n', '\r\n')}`);
  writeFileSync(join(HOME, 'b'), fileFor('b', 3));
  writeFileSync(join(HOME, 'broken'), `${fileFor('b', 3)} - [secret-token`);
  const KUBECONFIG = ['absent', 'same-names', '.kube/config', 'b']
    .map((name) => join(HOME, name))
    .join(delimiter);
  expect([
    serverOf({}),
    serverOf({}, { KUBECONFIG }),
    serverOf({ context: 'b' }, { KUBECONFIG }),
    serverOf({ kubeconfig: '~/b', context: 'b' }),
  ]).toEqual([1, 2, 3, 3].map((port) => `https://127.0.0.1:${port}`));
  expect(() => serverOf({ context: 'c' })).toThrow('no cluster for the context "c"');
  expect(() => serverOf({ kubeconfig: '~/b' })).toThrow('no current context');
  expect(() => serverOf({ kubeconfig: '~/broken' })).toThrow(
    /broken cannot be read as a kubeconfig\.$/,
  );
});

test('a kubeconfig that changes under the seat does not move it to an untested cluster', async () => {
  const kubeconfig = join(tempDir(), 'config');
  const write = (portOfA, current) => {
    const names = ['a', 'b'];
    const server = (name) => `https://127.0.0.1:${name === 'a' ? portOfA : 2}`;
    const clusters = names.map((name) => ({ name, cluster: { server: server(name) } }));
    const contexts = names.map((name) => ({ name, context: { cluster: name } }));
    writeFileSync(kubeconfig, JSON.stringify({ clusters, contexts, 'current-context': current }));
  };
  const cluster = new Cluster({
    config: () => testConfig({ sandbox: { kubernetes: { kubeconfig } } }),
    env: {},
  });
  // A failure makes it read the file again. No request is sent.
  const failure = () =>
    cluster.call(() => Promise.reject(new Error('lost'))).catch((error) => error.message);
  write(1, 'a');
  expect(await failure()).toContain('127.0.0.1:1 ');
  write(1, 'b');
  expect(await failure()).toContain('127.0.0.1:1 ');
  write(3, 'a');
  expect(await failure()).toBe('The context a now names another server.');
});

test("the settings reach the Pod's spec, and a name that is none is refused", () => {
  const sandbox = sandboxWith({
    runtime_class: 'gvisor',
    node_selector: ['pool=jobs', ' kubernetes.io/arch: arm64 '],
    image_pull_secret: 'registry',
    cpu_millicores: 1500,
    memory_request_mb: 3000,
  });
  const { spec } = jobFor({ name: 'job', homeId: 'home', role: 'job', lifetimeSecs: 700 }, sandbox);
  expect(spec.activeDeadlineSeconds).toBe(700);
  expect(spec.template.spec).toMatchObject({
    runtimeClassName: 'gvisor',
    nodeSelector: { pool: 'jobs', 'kubernetes.io/arch': 'arm64' },
    imagePullSecrets: [{ name: 'registry' }],
    initContainers: [{ resources: { requests: { cpu: '1500m', memory: '3000Mi' } } }],
  });
  expect(() => sandboxWith({ namespace: 'a/../b' })).toThrow('small letters');
  expect(() => sandboxWith({ node_selector: ['pool'] })).toThrow('pool=jobs');
});

const policy = (spec) => ({ metadata: { name: 'extra' }, spec });
const DENY_ALL = policy({ podSelector: {}, policyTypes: ['Ingress', 'Egress'] });
const SERVER = policy({
  podSelector: { matchLabels: { 'boxseat/role': 'test-server' } },
  ingress: [{}],
});
const letsOut = (podSelector) => policy({ podSelector, policyTypes: ['Egress'], egress: [{}] });

test.each([
  [undefined, [DENY_ALL, SERVER]],
  [undefined, [DENY_ALL, SERVER, letsOut({ matchLabels: { app: 'other' } })]],
  ['No NetworkPolicy keeps', [policy({ podSelector: {}, policyTypes: ['Ingress'] }), SERVER]],
  ['No NetworkPolicy opens', [DENY_ALL]],
  [
    'No NetworkPolicy opens',
    [
      DENY_ALL,
      policy({
        podSelector: {},
        ingress: [{ _from: [{ namespaceSelector: { matchLabels: { team: 'monitoring' } } }] }],
      }),
    ],
  ],
  [
    'The NetworkPolicy extra',
    [DENY_ALL, SERVER, letsOut({ matchLabels: { 'boxseat/role': 'job' } })],
  ],
  [
    'The NetworkPolicy extra',
    [DENY_ALL, SERVER, letsOut({ matchExpressions: [{ key: 'app', operator: 'DoesNotExist' }] })],
  ],
])('policies: %s', (start, policies) => {
  expect(faultInPolicies(policies)?.sentence.split(' ', 3).join(' ')).toBe(start);
});

test('"cluster manifests" prints what fits the settings, and needs no cluster', async () => {
  const home = tempDir();
  writeFileSync(
    join(home, 'config.toml'),
    '[seller]\nslots = 10\n[sandbox.kubernetes]\nnamespace = "2026"\n',
  );
  const { code, stdout } = await boxseat(['--home', home, 'cluster', 'manifests']);
  const config = testConfig({
    seller: { slots: 10 },
    sandbox: { kubernetes: { namespace: '2026' } },
  });
  expect([code, stdout]).toEqual([0, manifestsFor(config)]);
  expect(stdout).toMatch(/name: "2026"[^]* pods: "23"/);
});
