import { createLanding } from '../../missions/landing.ts';
import type { SellerNode } from '../node.ts';
import type { Operator } from '../operator/operator.ts';
import type { missionRequests } from '../../api/requests/missions.ts';
import type { Handlers } from './types.ts';

// Landing is a human act, so this file is the only one that can reach it.
const landing = (node: SellerNode) => createLanding(node);

/** A seat that never started has not shown yet that its sandbox holds. */
async function confined({ node }: Operator) {
  await node.proveContainment();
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
  missions: ({ node }, query) => node.missions.list(query),
  mission: ({ node }, id) => node.missions.detail(id),
  transcript: ({ node }, { id, offset }) => node.missions.transcript(id, offset),
  gateLog: ({ node }, { id, offset }) => node.missions.gateLog(id, offset),
  diff: ({ node }, id) => node.missions.diff(id),
  grade: ({ node }, { id, ...wanted }) => node.missions.grade(id, wanted),
  compose: async (operator, mission) =>
    announceEnd(operator, (await confined(operator)).compose(mission)),
  stopMission: ({ node }, id) => node.missions.stopMission(id),
  retryMission: async (operator, id) => announceEnd(operator, (await confined(operator)).retry(id)),
  dismissMission: ({ node }, id) => node.missions.dismiss(id),
  exportBranch: ({ node }, { id, ...choices }) => node.missions.exportClean(id, choices),

  previewLanding: ({ node }, id) => landing(node).preview(id),
  land: ({ node }, { id, headLetterId }) => landing(node).land(id, headLetterId),
  landPaid: ({ node }, ids) => landing(node).landPaid(ids),
  archive: ({ node }, { id, headLetterId }) => landing(node).archive(id, headLetterId),

  runners: ({ node }) => node.missions.runners(),
  saveRunners({ node }, runners) {
    node.missions.saveRunners(runners);
    node.store.changed('missions');
  },
  exportLetters: ({ node }, { file, ids }) => node.missions.exportLetters(file, ids),
  importLetters: ({ node }, file) => node.missions.importLetters(file),
};
