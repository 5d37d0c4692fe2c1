import * as z from 'zod/mini';
import { createLanding } from '../../../missions/landing.ts';
import { PHASES } from '../../../missions/letter.ts';
import type { SellerNode } from '../../node.ts';
import type { Operator } from '../operator.ts';
import { id, nothing, pageSize, path, request, text, whole } from '../request.ts';

const slice = z.strictObject({ id, offset: whole });
const head = z.strictObject({ id, headLetterId: id });
const words = z.array(path);
const runner = z.strictObject({
  id,
  capability: z.enum(['build-runner', 'naming-runner', 'hand-runner']),
  command: z.optional(words),
  agent: z.optional(id),
  gate_command: words,
  workspace_allowlist: words,
  timeout_secs: whole,
});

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

export const missionRequests = {
  missions: request(
    z.strictObject({
      phases: z.optional(z.array(z.enum(PHASES))),
      offset: z.optional(whole),
      limit: pageSize,
    }),
    ({ node }, query) => node.missions.list(query),
  ),
  mission: request(id, ({ node }, missionId) => node.missions.detail(missionId)),
  transcript: request(slice, ({ node }, { id, offset }) => node.missions.transcript(id, offset)),
  gateLog: request(slice, ({ node }, { id, offset }) => node.missions.gateLog(id, offset)),
  diff: request(id, ({ node }, missionId) => node.missions.diff(missionId)),
  grade: request(
    z.strictObject({ id, redProof: z.optional(z.boolean()), foil: z.optional(id) }),
    ({ node }, { id, ...wanted }) => node.missions.grade(id, wanted),
  ),
  compose: request(
    z.strictObject({ runnerId: id, workspace: path, packet: text(2_000_000) }),
    async (operator, mission) => announceEnd(operator, (await confined(operator)).compose(mission)),
  ),
  stopMission: request(id, ({ node }, missionId) => node.missions.stopMission(missionId)),
  retryMission: request(id, async (operator, missionId) =>
    announceEnd(operator, (await confined(operator)).retry(missionId)),
  ),
  dismissMission: request(id, ({ node }, missionId) => node.missions.dismiss(missionId)),
  exportBranch: request(id, async ({ node, host }, missionId) => {
    if (node.missions.detail(missionId).kind === 'local') {
      return node.missions.exportClean(missionId);
    }
    const repoDir = await host.pickFolder('Choose the repository for the branch');
    return repoDir ? node.missions.exportClean(missionId, repoDir) : undefined;
  }),

  previewLanding: request(id, ({ node }, missionId) => landing(node).preview(missionId)),
  land: request(head, ({ node }, { id, headLetterId }) => landing(node).land(id, headLetterId)),
  landPaid: request(z.array(id), ({ node }, ids) => landing(node).landPaid(ids)),
  archive: request(head, ({ node }, { id, headLetterId }) =>
    landing(node).archive(id, headLetterId),
  ),

  runners: request(nothing, ({ node }) => node.missions.runners()),
  saveRunners: request(z.array(runner), ({ node }, runners) => {
    node.missions.saveRunners(runners);
    node.store.changed('missions');
  }),
  exportLetters: request(nothing, async ({ node, host }) => {
    const file = await host.pickSavePath('letters.jsonl');
    return file ? node.missions.exportLetters(file) : undefined;
  }),
  importLetters: request(nothing, async ({ node, host }) => {
    const file = await host.pickFile('Choose a file of letters (JSON Lines)');
    return file ? node.missions.importLetters(file) : undefined;
  }),
};
