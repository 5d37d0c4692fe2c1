// A real Kubernetes cluster of one node. It has no cgroups, and its network ignores policies.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../../../main/platform/process.ts';
import { writeImageFiles } from '../test-image.ts';
import { makeTls } from '../tls.ts';
import { portTo } from './bridge.ts';
import { cannotRunRig, kubernetesPrograms } from './install.ts';
import { imageLayout } from './oci-image.ts';
import { type Rig, startRig } from './rig.ts';

const NODE_ADDRESS = '10.99.0.1';
const POD_RANGE = '10.88.0.0/16';
const API_PORT = 6443;
const CNI_PLUGINS = '/usr/lib/cni';
const CONTAINERD = '/run/containerd/containerd.sock';
export const NODE_NAME = 'rig';

export const cannotRunCluster = () =>
  cannotRunRig({
    micromamba: 'micromamba',
    openssl: 'openssl',
    iptables: 'iptables',
    [`../lib/cni/ptp`]: 'containernetworking-plugins',
  });

export function kubeconfigFor(port: number, ca: string, token: string) {
  const cluster = {
    server: `https://127.0.0.1:${port}`,
    'certificate-authority-data': Buffer.from(ca).toString('base64'),
  };
  return {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'rig', cluster }],
    users: [{ name: 'rig', user: { token } }],
    contexts: [{ name: 'rig', context: { cluster: 'rig', user: 'rig' } }],
    'current-context': 'rig',
  };
}

async function packImages(rig: Rig) {
  const layout = imageLayout(join(rig.dir, 'images'));
  const filesTar = join(rig.dir, 'files.tar');
  await writeImageFiles(filesTar);
  const files = layout.layer(fs.readFileSync(filesTar));
  execFileSync('tar', ['--delete', '-f', filesTar, './opt/node', './usr/bin/node', './usr/bin/sh']);
  const withoutNodeOrShell = layout.layer(fs.readFileSync(filesTar));
  fs.rmSync(filesTar);

  const pause = { Entrypoint: ['/catatonit', '-P'] };
  const init = execFileSync('tar', ['-C', rig.bin, '--owner=0', '--group=0', '-c', 'catatonit']);
  layout.add('localhost/pause', [layout.layer(init)], pause);
  // As in the real job image.
  fs.mkdirSync(join(rig.dir, 'root'), 0o700);
  const closed = layout.layer(
    execFileSync('tar', ['-C', rig.dir, '--owner=0', '--group=0', '-c', 'root']),
  );
  const images = {
    job: layout.add('localhost/job', [files, closed], { Env: ['PATH=/usr/bin'] }),
    /** As a buyer might declare it. */
    bare: layout.add('localhost/bare', [withoutNodeOrShell], {
      Env: ['PATH=/usr/bin', 'CARGO_HOME=/opt/cargo', 'NODE_OPTIONS=--no-such-option'],
    }),
  };
  layout.pack(join(rig.dir, 'images.tar'));
  return images;
}

async function startContainerd(rig: Rig) {
  const ipam = { type: 'host-local', subnet: POD_RANGE, routes: [{ dst: '0.0.0.0/0' }] };
  fs.mkdirSync(join(rig.dir, 'cni'));
  rig.write('cni/rig.conf', { cniVersion: '0.4.0', name: 'rig', type: 'ptp', ipam });
  rig.write(
    'containerd.toml',
    `version = 2
    disabled_plugins = ["io.containerd.internal.v1.opt"]
    [plugins."io.containerd.grpc.v1.cri"]
    sandbox_image = "localhost/pause:test"
    disable_cgroup = true
    restrict_oom_score_adj = true
    disable_apparmor = true
    disable_hugetlb_controller = true
    cni = { bin_dir = "${CNI_PLUGINS}", conf_dir = "${rig.dir}/cni" }`,
  );
  await rig.startDaemon('containerd --config containerd.toml');
  const images = await packImages(rig);
  await rig.until('containerd', () => rig.sh('ctr version'));
  await rig.sh('ctr -n k8s.io images import images.tar');
  fs.rmSync(join(rig.dir, 'images.tar'));
  return images;
}

function startKubelet(rig: Rig) {
  rig.write('kubelet.json', {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    featureGates: { KubeletInUserNamespace: true },
    containerRuntimeEndpoint: `unix://${CONTAINERD}`,
    authentication: { anonymous: { enabled: false }, x509: { clientCAFile: `${rig.dir}/ca.pem` } },
    authorization: { mode: 'AlwaysAllow' },
    cgroupsPerQOS: false,
    enforceNodeAllocatable: [],
    failCgroupV1: false,
    failSwapOn: false,
    makeIPTablesUtilChains: false,
    localStorageCapacityIsolation: false,
    resolvConf: '',
    imageGCHighThresholdPercent: 100,
    evictionHard: { 'memory.available': '1Mi' },
    volumePluginDir: '/var/lib/volume-plugins',
  });
  return rig.startDaemon(`kubelet --config kubelet.json --kubeconfig inside.json
    --hostname-override ${NODE_NAME} --node-ip ${NODE_ADDRESS}`);
}

const API_SERVER = `kube-apiserver --etcd-servers http://127.0.0.1:2379 --secure-port ${API_PORT}
  --advertise-address ${NODE_ADDRESS} --service-cluster-ip-range 10.96.0.0/24
  --tls-cert-file leaf.pem --tls-private-key-file leaf.key --token-auth-file tokens.csv
  --authorization-mode RBAC --service-account-issuer rig --service-account-key-file leaf.pem
  --service-account-signing-key-file leaf.key --kubelet-preferred-address-types InternalIP
  --kubelet-client-certificate leaf.pem --kubelet-client-key leaf.key`;
const AS_ADMIN = '--kubeconfig inside.json --leader-elect=false --secure-port 0';
const CONTROLLERS = `job ttl-after-finished garbagecollector resourcequota serviceaccount namespace
  persistentvolume-binder pvc-protection`.split(/\s+/);

async function boot(rig: Rig, cleanUp: (() => unknown)[]) {
  const ca = fs.readFileSync(makeTls(rig.dir).caFile, 'utf8');
  fs.chmodSync(join(rig.dir, 'leaf.key'), 0o644);
  const adminToken = randomUUID();
  rig.write('tokens.csv', `${adminToken},admin,admin,system:masters\n`);
  rig.write('inside.json', kubeconfigFor(API_PORT, ca, adminToken));
  await rig.sh(`hostname ${NODE_NAME}; ip address add ${NODE_ADDRESS}/32 dev lo`);
  await rig.startDaemon('etcd --data-dir /var/lib/etcd');
  let apiServer = await rig.startDaemon(API_SERVER);

  const socket = join(rig.dir, 'api.sock');
  const [enter, ...args] = rig.inNetwork;
  const program = [process.execPath, join(import.meta.dirname, 'bridge.ts')];
  const inside = spawn(enter, [...args, ...program, socket, String(API_PORT)], {
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  const insideEnded = once(inside, 'close');
  cleanUp.push(() => (inside.stdin.end(), insideEnded));
  const bridge = await portTo(socket);
  cleanUp.push(bridge.close);

  const admin = rig.write('admin.json', kubeconfigFor(bridge.port, ca, adminToken));
  /** As the cluster's administrator. */
  async function kubectl(line: string, input?: string | object) {
    const words = [
      '--kubeconfig',
      admin,
      '--cache-dir',
      join(rig.dir, 'kubectl'),
      ...line.split(' '),
    ];
    const bytes = typeof input === 'object' ? JSON.stringify(input) : (input ?? '');
    return (await runProgram(join(rig.bin, 'kubectl'), words, { input: bytes })).stdout;
  }
  const whenReady = () => rig.until('the API server', () => kubectl('get --raw /readyz'));

  const [images] = await Promise.all([startContainerd(rig), whenReady()]);
  await startKubelet(rig);
  await rig.startDaemon(`kube-scheduler ${AS_ADMIN}`);
  await rig.startDaemon(`kube-controller-manager ${AS_ADMIN} --controllers ${CONTROLLERS.join()}
    --flex-volume-plugin-dir /var/lib/volume-plugins`);
  await rig.until('the node', async () => /\sReady\s/.test(await kubectl('get nodes')));
  // The controller that would do this also evicts the Pods of a node that a busy computer delays.
  await kubectl(`taint node ${NODE_NAME} node.kubernetes.io/not-ready-`).catch(() => {});

  return {
    images,
    kubectl,
    /** For a seat in another network namespace: see `portTo`. */
    access: { socket, ca },
    kubeconfig: (token: string) =>
      rig.write(`${randomUUID()}.json`, kubeconfigFor(bridge.port, ca, token)),
    cutConnections: bridge.cut,

    async restartApiServer() {
      await rig.sh(`kill -9 ${apiServer}; while [ -e /proc/${apiServer} ]; do sleep 0.1; done`);
      apiServer = await rig.startDaemon(API_SERVER);
      await whenReady();
    },

    /** Does by the rig's own firewall what a network plugin does for a policy that denies all. */
    async enforcePolicies(enforced: boolean) {
      const rules = ['INPUT', 'FORWARD'].map(
        (chain) => `iptables -A ${chain} -s ${POD_RANGE} -j DROP`,
      );
      await rig.sh(['iptables -F', ...(enforced ? rules : [])].join('; '));
    },
  };
}

export async function startCluster() {
  const rig = await startRig(await kubernetesPrograms());
  const cleanUp = [() => rig.stop()];
  async function stop() {
    for (const step of cleanUp.splice(0).reverse()) await step();
  }
  try {
    return { ...(await boot(rig, cleanUp)), dir: rig.dir, sh: rig.sh, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
