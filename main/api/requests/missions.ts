import * as z from 'zod/mini';
import { id, nothing, path, takes, text, whole } from '../request.ts';
import { PHASES } from '../views/letters.ts';
import type {
  CleanExport,
  GateTrialView,
  Grade,
  ImportReport,
  Landed,
  LandingPreview,
  LogSlice,
  MissionCard,
  MissionDetail,
  MissionDiff,
  MissionPage,
  RepositoryView,
  RunnersView,
  TranscriptSlice,
} from '../views/missions.ts';

const query = z.strictObject({
  phases: z.optional(z.array(z.enum(PHASES))),
  kind: z.optional(z.enum(['market', 'local', 'imported'])),
  offset: z.optional(whole),
  limit: whole,
});
const slice = z.strictObject({ id, offset: whole });
const head = z.strictObject({ id, headLetterId: id });
const grade = z.strictObject({ id, redProof: z.optional(z.boolean()), foil: z.optional(id) });
const packet = text(2_000_000);
const localMission = z.strictObject({
  runnerId: id,
  workspace: path,
  packet,
  baseBranch: z.optional(path),
  includeUncommitted: z.optional(z.boolean()),
  agents: z.optional(z.array(id)),
  attempts: z.optional(whole),
});
const comment = z.strictObject({
  path,
  line: whole,
  isRemoved: z.boolean(),
  code: text(1000),
  text: text(100_000),
});
const followUp = z.strictObject({ id, packet, comments: z.optional(z.array(comment)) });
const start = z.strictObject({ workspace: path, baseBranch: z.optional(path) });
const longText = text(100_000);
const words = z.array(path);
const runner = z.strictObject({
  id,
  capability: z.enum(['build-runner', 'naming-runner', 'hand-runner']),
  command: z.optional(words),
  agent: z.optional(id),
  setup: z.optional(longText),
  gate: z.optional(longText),
  gate_command: words,
  env: z.optional(z.record(id, longText)),
  copy_files: z.optional(words),
  repairs: z.optional(whole),
  workspace_allowlist: words,
  timeout_secs: whole,
});

export const missionRequests = {
  missions: takes(query).gives<MissionPage>(),
  /** Market missions that are paid and not landed. */
  paidMissions: takes(nothing).gives<MissionCard[]>(),
  mission: takes(id).gives<MissionDetail>(),
  transcript: takes(slice).gives<TranscriptSlice>(),
  gateLog: takes(slice).gives<LogSlice>(),
  proofLog: takes(slice).gives<LogSlice>(),
  diff: takes(id).gives<MissionDiff>(),
  grade: takes(grade).gives<Grade>(),
  /** Refuses a runner or a workspace that `compose` would, before the seat is open. */
  checkRunner: takes(z.strictObject({ runnerId: id, workspace: path })).gives(),
  /** Answers once the mission's run has ended. */
  missionEnded: takes(id).gives<MissionDetail>(),
  /** This and the next three give the new mission's id: the first, of several attempts. */
  compose: takes(localMission).gives<string>(),
  retryMission: takes(id).gives<string>(),
  followUp: takes(followUp).gives<string>(),
  /** Rebases the result if its branch has moved. No agent runs. */
  runGateAgain: takes(id).gives<string>(),
  /** It also stops a red proof. */
  stopMission: takes(id).gives(),
  dismissMission: takes(id).gives(),
  /** A market mission needs a `repoDir`; a local one goes to its own repository. */
  exportBranch: takes(
    z.strictObject({ id, repoDir: z.optional(path), anyway: z.optional(z.boolean()) }),
  ).gives<CleanExport>(),

  previewLanding: takes(id).gives<LandingPreview>(),
  land: takes(z.extend(head, { message: z.optional(longText) })).gives<Landed>(),
  landPaid: takes(z.array(id)).gives<Landed[]>(),
  archive: takes(head).gives(),

  runners: takes(nothing).gives<RunnersView>(),
  saveRunners: takes(z.array(runner)).gives(),
  inspectRepository: takes(z.union([path, start])).gives<RepositoryView>(),
  recentRepositories: takes(nothing).gives<string[]>(),
  /** Runs a runner's setup and gate on a branch's last commit. Gives the number of the trial. */
  tryGate: takes(z.extend(start, { runner })).gives<number>(),
  gateTrial: takes(whole).gives<GateTrialView>(),
  stopGateTrial: takes(whole).gives(),

  /** Gives how many letters it wrote. */
  exportLetters: takes(
    z.strictObject({ file: path, ids: z.optional(z.array(id)) }),
  ).gives<number>(),
  /** All of them, for a client that saves the file on its own computer. */
  lettersText: takes(nothing).gives<string>(),
  importLetters: takes(path).gives<ImportReport>(),
  /** One imported mission, or all of them. Gives how many it removed. */
  removeImported: takes(z.strictObject({ id: z.optional(id) })).gives<number>(),
};
