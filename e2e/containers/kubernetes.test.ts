// One real cluster serves every case, and each leaves it as it found it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { runDoctor } from '../../main/node/doctor/run.ts';
import { runProgram } from '../../main/platform/process.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { ATTESTATION_PATH } from '../../main/protocol/sentinel.ts';
import { startNodeProcess } from '../faults/node-process.ts';
import { declare, testChecks } from '../fixtures/checks.fixture.ts';
import {
  awayFromHost,
  expectGitWorkerApart,
  testConfinement,
  testEndings,
} from '../fixtures/containment.fixture.ts';
import { HOSTILE_JOBS, seatToAttack } from '../fixtures/hostile-jobs.fixture.ts';
import { testMissions } from '../fixtures/missions.fixture.ts';
import { run } from '../fixtures/sandbox.fixture.ts';
import { publicRepo, testMarket } from '../support/practice.ts';
import { cannotRunReference, installReference } from '../support/reference/install.ts';
import { inLoopbackNamespace } from '../support/reference/namespace.ts';
import { cannotRunCluster, NODE_NAME } from '../support/rigs/cluster.ts';
import { startClusterForSeats } from '../support/rigs/seat-cluster.ts';
import { homeOn, sellingSeat } from '../support/selling.ts';
import { script, testAgentArgv } from '../support/test-agent.ts';
import { PATIENTLY, waitingPoint } from './waiting-point.ts';

const ANSWER = { write: 'answer.txt', text: '42\n' };
/** The one file of the node's own disk that the kubelet mounts for writing. */
const WRITE_ON_NODE = `const fs = require('fs');
  const [path] = fs.readFileSync('/proc/self/mounts', 'utf8').match(/\\S+termination-log/);
  try { fs.appendFileSync(path, 'x') } catch ({ code }) { console.log(code) }`;
const saying = (words) => expect.stringContaining(words);

describe.skipIf(cannotRunCluster())('on Kubernetes', { timeout: 600_000 }, () => {
  let cluster;
  beforeAll(async () => void (cluster = await startClusterForSeats()), 900_000);
  afterAll(() => cluster?.stop());
  const seatIn = awayFromHost(() => cluster);
  const inNamespace = (line, input) => cluster.kubectl(`-n boxseat ${line}`, input);
  const names = async (kinds) => (await cluster.list(kinds)).map(({ metadata }) => metadata.name);
  const expectNothingLeft = () => expect.poll(() => names('jobs,pods'), PATIENTLY).toEqual([]);
  const resultsOf = (market, offerId) =>
    market.server.relay.events({ kinds: [KIND.result], '#e': [offerId] });

  describe('containment', () => {
    testEndings(seatIn);
    testConfinement(seatIn);

    test('the git worker is apart, and a job that kills all it can loses no files', async () => {
      const box = await seatIn().open();
      await expectGitWorkerApart(box);
      expect((await run(box, ['node', '-e', WRITE_ON_NODE])).stdout).toBe('EACCES\n');
      await run(box, 'echo kept > file; kill -9 -1; sleep 60');
      await expect.poll(async () => (await run(box, 'cat file')).stdout, PATIENTLY).toBe('kept\n');
      expect(await box.interruption()).toBeUndefined();
    });

    test('hostile jobs gain nothing', async () => {
      const seat = await seatToAttack(cluster.keys);
      for (const attack of Object.values(HOSTILE_JOBS)) await attack(seat);
    });
  });

  test('a private contribution is checked in its own image and paid, and its Pod tells nothing of it', async () => {
    const seat = await sellingSeat({ sandbox: cluster.keys });
    const point = waitingPoint();
    const checks = {
      commands: [
        ['grep', '-x', '42', 'answer.txt'],
        ['grep', '/.boxseat/closed/termination-log', '/proc/self/mounts'],
        ['test', '!', '-w', '/.boxseat/closed/termination-log'],
      ],
    };
    const base = declare({ kind: 'container-image', image: cluster.images.bare }, checks);
    const contribution = await publicRepo(seat.market.server, base);
    const noisy = `for out in /proc/*/fd/1; do grep -qs boxseat-[i]dle \${out%fd/1}cmdline && echo secret-task > $out; done`;
    const selling = seat.sell({
      task: `secret-task ${script(ANSWER, { shell: `${noisy}; ${point.command}` })}`,
      contribution,
      lane: 'v2-private-targeted',
      checksEnv: 'container-image',
    });
    await point.reached();
    const pod = (await cluster.list('pods')).find(({ spec }) => spec.initContainers.length === 1);
    const { name } = pod.metadata;
    const logs = await inNamespace(`logs ${name} --all-containers`);
    const told = JSON.stringify(await cluster.list('jobs,pods,events'));
    point.release();
    const sale = await selling;

    expect(sale.read('answer.txt')).toBe('42\n');
    expect(sale.read(ATTESTATION_PATH)).toMatch(/net: denied\n[^]*verdict: pass\n$/);
    expect(sale.mission.placement).toEqual({ namespace: 'boxseat', pod: name, node: NODE_NAME });
    expect(seat.node.deliveryPath).toMatchObject({
      path: 'container',
      reason: { code: 'on_cluster' },
    });
    const key = readFileSync(seat.home.keyFile, 'utf8').trim();
    const secrets = [key, cluster.token, 'secret-task', sale.offerId, seat.market.buyer.pubkey];
    expect([logs, secrets.filter((secret) => told.includes(secret))]).toEqual(['', []]);
    const containers = [...pod.spec.initContainers, ...pod.spec.containers];
    expect(containers.map(({ securityContext }) => securityContext.runAsUser)).toEqual([
      61_001, 61_002,
    ]);
    expect(pod.spec.volumes.map((volume) => volume.name)).toEqual(['files']);
    // So the Pod above passed that level.
    await expect(inNamespace('run plain --image=any --dry-run=server')).rejects.toThrow(
      'restricted',
    );
    await expectNothingLeft();
  });

  test('a parked session holds no Pod, and its next turn has the work and the conversation', async () => {
    const seller = { agent_command: testAgentArgv({ remembers: true }) };
    const { market, node, sell } = await sellingSeat({ sandbox: cluster.keys, seller });
    const first = await sell({ task: `First\n${script(ANSWER)}`, lane: 'v2-public' });
    await expectNothingLeft();
    expect(node.seat.status().parkedSessions).toBe(1);
    const recall = 'cat answer.txt ~/.local/state/prompts > recalled.txt';
    market.buyer.reply(first.offerId, { text: `Second\n${script({ shell: recall })}` });
    const { state, turn, commit, contextReset } = await market.buyer.outcome(first.offerId);
    expect({ state, turn, contextReset }).toEqual({ state: 'paid', turn: 2 });
    expect(first.git('show', `${commit}:recalled.txt`)).toBe('42\nFirst\nSecond\n');
  });

  test.skipIf(cannotRunReference())('the reference buyer pays', async () => {
    await installReference();
    const { keys, access, token } = cluster;
    const scenarios = join(import.meta.dirname, 'reference.fixture.ts');
    const trade = await inLoopbackNamespace(scenarios, 'hireBoxseatOnCluster', {
      keys,
      access,
      token,
    });
    expect(trade).toMatchObject({ balance: { total_sats: 157 }, exitCode: 0 });
    expect(trade.log).toContain('Delivery path: container. Jobs run on a Kubernetes cluster');
    await expectNothingLeft();
  });

  test('a Pod that is deleted, evicted or cut off in mid-job ends in one result', async () => {
    const seat = await sellingSeat({ sandbox: cluster.keys });
    const point = waitingPoint();
    const task = script({ shell: `echo try >> tries.txt; ${point.command}` }, ANSWER);
    const selling = seat.sell({ task });
    const podName = () =>
      seat.node.missions.list({}).cards.map(({ id }) => seat.node.missions.detail(id))[0].placement
        .pod;
    const evict = (name) =>
      cluster.kubectl(`create --raw /api/v1/namespaces/boxseat/pods/${name}/eviction -f -`, {
        apiVersion: 'policy/v1',
        kind: 'Eviction',
        metadata: { name },
      });
    let pids = await point.reached();
    for (const harm of [
      () => inNamespace(`delete pod ${podName()} --wait=false`),
      () => evict(podName()),
      () => cluster.cutConnections(),
      () => cluster.restartApiServer(),
    ]) {
      await harm();
      pids = await point.reached(1, pids);
    }
    point.release(pids);
    const sale = await selling;
    // The first two took the files with them, and the last two did not.
    expect([sale.read('tries.txt'), sale.read('answer.txt')]).toEqual(['try\n'.repeat(3), '42\n']);
    expect(resultsOf(seat.market, sale.offerId)).toHaveLength(1);
    await expectNothingLeft();
    expect(point.waiting()).toEqual([]);
  });

  test('a seat that is killed in mid-job gives one result when it is back', async () => {
    const market = await testMarket();
    const home = homeOn(market, { sandbox: cluster.keys });
    const first = await startNodeProcess(home);
    const point = waitingPoint();
    await expect
      .poll(() => market.server.relay.events({ kinds: [KIND.heartbeat] }))
      .not.toEqual([]);
    const [{ pubkey }] = market.server.relay.events({ kinds: [KIND.heartbeat] });
    const offerId = await market.buyer.post({
      task: script({ shell: point.command }, ANSWER),
      seller: pubkey,
    });
    const pids = await point.reached();
    await first.kill();
    await startNodeProcess(home);
    point.release(await point.reached(1, pids));
    expect(await market.buyer.outcome(offerId)).toMatchObject({ paidSats: 100 });
    expect(resultsOf(market, offerId)).toHaveLength(1);
    await expectNothingLeft();
  });

  test('a Pod whose seat never comes back goes by itself, though its job has frozen all it can', async () => {
    const { home, config, context } = seatIn(cluster.keysWith({ abandon_after_secs: 12 }));
    const program = `
      const [home, config] = JSON.parse(process.argv[1]);
      const { createSandbox } = await import('./main/sandbox/create-sandbox.ts');
      const { systemClock: clock } = await import('./main/platform/clock.ts');
      const box = await createSandbox({ config: () => config, home, clock, log: console }).open({ id: 'lost' });
      await box.spawn({ argv: ['sh', '-c', process.argv[2]], network: 'none', timeoutMs: 600000 });`;
    const point = waitingPoint();
    const args = ['--input-type=module', '-e', program, JSON.stringify([home, config])];
    const app = runProgram(process.execPath, [...args, `kill -STOP -1; ${point.command}`], {
      cwd: join(import.meta.dirname, '../..'),
      env: context.env,
      reject: false,
    });
    onTestFinished(() => void app.kill('SIGKILL'));
    await point.reached();
    app.kill('SIGKILL');
    await expectNothingLeft();
    await expect.poll(point.waiting).toEqual([]);
  });

  test('30 jobs at once are all delivered', async () => {
    const { market, node } = await sellingSeat({ sandbox: cluster.keys, seller: { slots: 30 } });
    const point = waitingPoint();
    const offers = [];
    for (let number = 0; number < 30; number++) {
      const task = script({ shell: point.command }, { write: 'number.txt', text: String(number) });
      offers.push(await market.buyer.post({ task, seller: node.signer.pubkey }));
    }
    point.release(await point.reached(30));
    const purchases = await Promise.all(offers.map((id) => market.buyer.outcome(id)));
    expect(purchases.map(({ paidSats }) => paidSats)).toEqual(Array(30).fill(100));
    await expectNothingLeft();
  });

  test('an offer waits, and says why, until the cluster has a node and quota for it', async () => {
    const { market, node } = await sellingSeat({ sandbox: cluster.keys });
    const point = waitingPoint();
    const post = (...steps) =>
      market.buyer.post({ task: script(...steps), seller: node.signer.pubkey });
    const expectWaiting = async (id, words) => {
      await expect
        .poll(() => node.seat.offer(id), PATIENTLY)
        .toMatchObject({
          verdict: 'waiting',
          decision: { code: 'cluster_full', sentence: saying(words) },
        });
      expect(node.seat.offer(id).trade).toBeUndefined();
    };
    await expectNothingLeft();
    await inNamespace('create quota one-pod --hard pods=1');
    onTestFinished(() => inNamespace('delete quota one-pod'));
    await cluster.kubectl(`cordon ${NODE_NAME}`);
    onTestFinished(() => cluster.kubectl(`uncordon ${NODE_NAME}`));

    const first = await post({ shell: point.command }, ANSWER);
    await expectWaiting(
      first,
      'No node of the cluster can take its Pod now: 0/1 nodes are available',
    );
    const [second, unwanted] = [await post(ANSWER), await post(ANSWER, ANSWER)];
    await expectWaiting(second, 'exceeded quota: one-pod');
    await expectWaiting(unwanted, 'exceeded quota: one-pod');
    node.seat.skip(unwanted);
    await expect.poll(() => names('jobs'), PATIENTLY).toHaveLength(2);
    await cluster.kubectl(`uncordon ${NODE_NAME}`);
    point.release(await point.reached());
    for (const id of [first, second]) expect((await market.buyer.outcome(id)).paidSats).toBe(100);
    await expectNothingLeft();
  });

  test('strangers are refused where the policy is ignored or widened, and served where it holds', async () => {
    await cluster.enforcePolicies(false);
    onTestFinished(() => cluster.enforcePolicies(true));
    const seller = { accept_offers_only_from: [], accept_open_targeted: true };
    const { market, node, sell } = await sellingSeat({ sandbox: cluster.keys, seller });
    async function expectRefused(code) {
      const id = await market.buyer.post({ task: script(ANSWER), seller: node.signer.pubkey });
      await expect
        .poll(() => node.seat.offer(id))
        .toMatchObject({ verdict: 'skipped', decision: { code } });
      expect(node.seat.status().listing.admitsTargeted).toBe('closed');
      node.seat.skip(id);
    }
    await expectRefused('policy_ignored');
    await expect
      .poll(() => node.seat.status().earning.sentence)
      .toContain('ignores its NetworkPolicy');
    const rows = Object.fromEntries((await runDoctor(node)).checks.map((row) => [row.id, row]));
    expect(rows).toMatchObject({
      containment: { status: 'warn', detail: saying('ignores its NetworkPolicy') },
      'network rules': { status: 'warn', fix: saying('network plugin') },
      limits: {
        status: 'warn',
        detail: saying("no limit by the cluster on a job's memory, processes"),
      },
      cluster: { status: 'warn', detail: saying('No cache outlasts its job') },
    });

    await cluster.enforcePolicies(true);
    expect(await node.sandbox.selfTest()).toMatchObject({ confined: true, networkCut: true });
    const sale = await sell({ task: script(ANSWER), lane: 'v2-public' });
    expect(sale.read('answer.txt')).toBe('42\n');

    const spec = { podSelector: {}, egress: [{ ports: [{ port: 443 }] }] };
    const policy = { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', spec };
    await inNamespace('create -f -', { ...policy, metadata: { name: 'https' } });
    onTestFinished(() => inNamespace('delete networkpolicy https'));
    await node.seat.checkSandbox();
    await expectRefused('policy_open');
    market.buyer.reply(sale.offerId, { text: script({ write: 'more.txt' }) });
    await expect
      .poll(() => node.seat.offer(sale.offerId).turns[1], PATIENTLY)
      .toMatchObject({ state: 'refused', reason: { code: 'policy_open' } });
  });

  test('the self-test names a missing permission, a missing image and a refused Pod', async () => {
    const reasonWith = async (keys) => (await seatIn(keys).sandbox.selfTest()).reason;
    await inNamespace('create serviceaccount reader');
    await inNamespace(
      'create role reader --verb list,watch --resource pods,jobs,events,pvc,networkpolicies',
    );
    await inNamespace('create rolebinding reader --role reader --serviceaccount boxseat:reader');
    const signedInWith = (token) => cluster.keysWith({ kubeconfig: cluster.kubeconfig(token) });
    const reader = await inNamespace('create token reader');
    const reasons = await Promise.all([
      reasonWith(signedInWith(reader)),
      reasonWith(signedInWith('expired')),
      // Nothing listens there, on the rig's own loopback.
      reasonWith({ image: '127.0.0.1:9/job:1' }),
      reasonWith(cluster.keysWith({ runtime_class: 'gvisor' })),
      reasonWith(cluster.keysWith({ node_selector: ['pool=none'], start_timeout_secs: 5 })),
    ]);
    const lacking =
      'create jobs, delete jobs, get pods/exec, create pods/exec, create persistentvolumeclaims, delete persistentvolumeclaims.';
    expect(reasons).toMatchObject([
      { code: 'cluster_permissions', sentence: saying(`may not: ${lacking}`) },
      { code: 'cluster_refused', sentence: saying('credentials') },
      { code: 'no_image', sentence: saying('cannot pull the image 127.0.0.1:9/job:1') },
      { code: 'pod_refused', sentence: saying('RuntimeClass "gvisor" not found') },
      { code: 'pod_not_started' },
    ]);
    await expectNothingLeft();
  });

  test("what a job cached is seen by its owner's next job only, and a full cache goes", async () => {
    const keys = cluster.keysWith({ cache_storage_class: 'caches', cache_volume_mb: 4 });
    const { open, sandbox } = seatIn(keys);
    async function job(cacheOwner, line) {
      const box = await open({ cacheOwner });
      return run(box, line).finally(() => box.close());
    }
    const read = 'cat $XDG_CACHE_HOME/a ~/.m2/repository/b';
    await job('buyer:a', 'echo download > $XDG_CACHE_HOME/a; echo build > ~/.m2/repository/b');
    const fill =
      'for n in $(seq 100); do head -c 3000000 /dev/zero > $XDG_CACHE_HOME/$n; sleep 0.5; done';
    const [own, other] = await Promise.all([
      job('buyer:a', read),
      job('buyer:b', `${read}; ${fill}`),
    ]);
    expect(own.stdout).toBe('download\nbuild\n');
    expect(other).toMatchObject({ stdout: '', ending: { cause: 'limit', limit: 'disk_mb' } });
    await sandbox.caches.trim();
    expect(await sandbox.caches.usage()).toEqual({ bytes: 4 * 2 ** 20, owners: 1, inUse: false });
    await sandbox.caches.clear();
    await expect.poll(() => names('pvc'), PATIENTLY).toEqual([]);
  });

  test('a local mission passes its gate, though the Pods of both are deleted once', async () => {
    const point = waitingPoint();
    const files = { 'gate.sh': `${point.command}; grep -x two a.txt\n` };
    const runner = { timeout_secs: 500 };
    const { compose, missions } = testMissions({ keys: { sandbox: cluster.keys }, files, runner });
    const id = compose(`echo two > a.txt; ${point.command}; exit 0\n`);
    let pids = [];
    for (const step of ['agent', 'gate']) {
      pids = await point.reached(1, pids);
      expect(missions.detail(id).activity).toBe(step);
      const newest = await inNamespace('get pods --sort-by .metadata.creationTimestamp -o name');
      await inNamespace(`delete ${newest.split('\n').at(-1)} --wait=false`);
      pids = await point.reached(1, pids);
      point.release(pids);
    }
    await missions.finished(id);
    expect(missions.detail(id)).toMatchObject({
      phase: 'merge_wait',
      placement: { node: NODE_NAME },
    });
    expect((await missions.diff(id)).patch).toContain('+two');
  });

  test('a declared image is never pulled from a registry that the network rule closes', async () => {
    const { open } = testChecks({ ...cluster.keys, allowed_hosts: [] });
    const image = `registry.test/node@sha256:${'0'.repeat(64)}`;
    await expect(
      open(declare({ kind: 'container-image', image }, { commands: ['true'] })),
    ).rejects.toMatchObject({
      code: 'env_unresolvable',
      message: saying('not among the allowed hosts'),
    });
    expect(JSON.stringify(await cluster.list('events'))).not.toContain(
      'Pulling image \\"registry.test',
    );
  });
});
