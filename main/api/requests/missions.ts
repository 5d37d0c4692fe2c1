import * as z from 'zod/mini';
import { id, nothing, path, takes, text, whole } from '../request.ts';
import { PHASES } from '../views/letters.ts';
import type {
  CleanExport,
  Grade,
  ImportReport,
  Landed,
  LandingPreview,
  LogSlice,
  MissionDetail,
  MissionDiff,
  MissionPage,
  RunnersView,
  TranscriptSlice,
} from '../views/missions.ts';

const query = z.strictObject({
  phases: z.optional(z.array(z.enum(PHASES))),
  offset: z.optional(whole),
  limit: whole,
});
const slice = z.strictObject({ id, offset: whole });
const head = z.strictObject({ id, headLetterId: id });
const grade = z.strictObject({ id, redProof: z.optional(z.boolean()), foil: z.optional(id) });
const localMission = z.strictObject({ runnerId: id, workspace: path, packet: text(2_000_000) });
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

export const missionRequests = {
  missions: takes(query).gives<MissionPage>(),
  mission: takes(id).gives<MissionDetail>(),
  transcript: takes(slice).gives<TranscriptSlice>(),
  gateLog: takes(slice).gives<LogSlice>(),
  diff: takes(id).gives<MissionDiff>(),
  grade: takes(grade).gives<Grade>(),
  /** Refuses a runner or a workspace that `compose` would, before the seat is open. */
  checkRunner: takes(z.strictObject({ runnerId: id, workspace: path })).gives(),
  /** Answers once the mission's run has ended. */
  missionEnded: takes(id).gives<MissionDetail>(),
  /** This and `retryMission` give the new mission's id. */
  compose: takes(localMission).gives<string>(),
  stopMission: takes(id).gives(),
  retryMission: takes(id).gives<string>(),
  dismissMission: takes(id).gives(),
  /** A market mission needs a `repoDir`; a local one goes to its own repository. */
  exportBranch: takes(z.strictObject({ id, repoDir: z.optional(path) })).gives<CleanExport>(),

  previewLanding: takes(id).gives<LandingPreview>(),
  land: takes(head).gives<Landed>(),
  landPaid: takes(z.array(id)).gives<Landed[]>(),
  archive: takes(head).gives(),

  runners: takes(nothing).gives<RunnersView>(),
  saveRunners: takes(z.array(runner)).gives(),
  /** Gives how many letters it wrote. */
  exportLetters: takes(
    z.strictObject({ file: path, ids: z.optional(z.array(id)) }),
  ).gives<number>(),
  importLetters: takes(path).gives<ImportReport>(),
};
