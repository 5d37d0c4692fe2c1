import { savedRepo } from '../../git/delivery.ts';
import { listMissions, missionDetail } from '../../missions/cards.ts';
import { gradeOf } from '../../missions/grade.ts';
import { exportLetters, removeImported, lettersAsText } from '../../missions/letter-files.ts';
import { inspectRepository, recentRepositories, typedPath } from '../../missions/repositories.ts';
import { allowedWorkspace, pinnedRunner } from '../../missions/runners.ts';
import { createLanding } from '../../missions/landing.ts';
import type { SellerNode } from '../node.ts';
import type { Operator } from '../operator/operator.ts';
import type { missionRequests } from '../../api/requests/missions.ts';
import type { Handlers } from './types.ts';

// Landing is a human act, so this file is the only one that can reach it.
const landing = (node: SellerNode) => createLanding(node);

/** A seat that never started has not shown yet that its sandbox holds. */
async function confined({ node, holder }: Operator) {
  await (holder === 'command' ? node.startMissions() : node.proveContainment());
  return node.missions;
}

function announceEnd(operator: Operator, missionId: string): string {
  const { missions } = operator.node;
  const announce = () => {
    const { phase, title, reason } = missions.detail(missionId);
    if (reason?.code === 'stopped') return;
    const kind = phase === 'failed' ? 'failure' : 'gate';
    operator.announce({ kind, missionId, sentence: title });
  };
  // It rejects only when the seat has closed meanwhile, and then there is nothing to tell.
  missions
    .finished(missionId)
    .then(announce)
    .catch(() => {});
  return missionId;
}

export const missionHandlers: Handlers<typeof missionRequests> = {
  missions: (operator, query) =>
    operator.openNode?.missions.list(query) ??
    operator.read((records) => listMissions(records, query)),
  mission: (operator, id) =>
    operator.openNode?.missions.detail(id) ??
    operator.read((records) => missionDetail(records, id)),
  transcript: ({ node }, { id, offset }) => node.missions.transcript(id, offset),
  gateLog: ({ node }, { id, offset }) => node.missions.gateLog(id, offset),
  proofLog: ({ node }, { id, offset }) => node.missions.gateLog(id, offset, 'proofLog'),
  paidMissions: ({ node }) => node.missions.paid(),
  diff: ({ node }, id) => node.missions.diff(id),
  grade(operator, { id, ...wanted }) {
    if (operator.openNode || wanted.redProof || wanted.foil)
      return operator.node.missions.grade(id, wanted);
    return operator.read(({ store, home }) =>
      gradeOf({ store, home, delivery: { repo: (missionId) => savedRepo(home, missionId) } }, id),
    );
  },
  checkRunner: ({ home }, { runnerId, workspace }) =>
    void allowedWorkspace(pinnedRunner(home, runnerId), workspace),
  async missionEnded({ node: { missions } }, id) {
    await missions.finished(id);
    return missions.detail(id);
  },
  async compose(operator, request) {
    const ids = (await confined(operator)).composeAttempts(request);
    return String(ids.map((id) => announceEnd(operator, id))[0]);
  },
  followUp: async (operator, request) =>
    announceEnd(operator, (await confined(operator)).followUp(request)),
  runGateAgain: async (operator, id) =>
    announceEnd(operator, (await confined(operator)).runGateAgain(id)),
  stopMission: ({ node }, id) => node.missions.stopMission(id),
  retryMission: async (operator, id) => announceEnd(operator, (await confined(operator)).retry(id)),
  dismissMission: ({ node }, id) => node.missions.dismiss(id),
  exportBranch: ({ node }, { id, ...choices }) => node.missions.exportClean(id, choices),

  previewLanding: ({ node }, id) => landing(node).preview(id),
  land: ({ node }, { id, headLetterId, message }) => landing(node).land(id, headLetterId, message),
  landPaid: ({ node }, ids) => landing(node).landPaid(ids),
  archive: ({ node }, { id, headLetterId }) => landing(node).archive(id, headLetterId),

  runners: ({ node }) => node.missions.runners(),
  saveRunners({ node }, runners) {
    const withWholePaths = runners.map((runner) => ({
      ...runner,
      workspace_allowlist: runner.workspace_allowlist.map((path) => typedPath(path, node.env)),
    }));
    node.missions.saveRunners(withWholePaths);
    node.store.changed('missions');
  },
  inspectRepository: ({ node }, where) =>
    typeof where === 'string'
      ? inspectRepository(node, where)
      : inspectRepository(node, where.workspace, where.baseBranch),
  recentRepositories: ({ node }) => recentRepositories(node),
  async tryGate(operator, { workspace, baseBranch, runner }) {
    return (await confined(operator)).trials.start(runner, workspace, baseBranch);
  },
  gateTrial: ({ node }, id) => node.missions.trials.view(id),
  stopGateTrial: ({ node }, id) => node.missions.trials.stop(id),
  removeImported: ({ node }, { id }) => removeImported(node.store, id),

  exportLetters: (operator, { file, ids }) =>
    operator.read(({ store }) => exportLetters(store, file, ids)),
  lettersText: (operator) => operator.read(({ store }) => lettersAsText(store)),
  importLetters: ({ node }, file) => node.missions.importLetters(file),
};
