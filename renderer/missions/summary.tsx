import type { MissionDetail, Usage } from '../../preload/contract.ts';
import { MissionCost } from '../profit/mission-cost.tsx';
import { go } from '../state/app.ts';
import { count, duration, moment, number } from '../ui/format.ts';
import { Facts } from '../ui/layout.tsx';
import { Callout, ReasonCallout } from '../ui/status.tsx';
import { withMarksShown } from './marks.ts';
import { gateWords } from './phases.ts';
import { RefusedHosts } from './refused-hosts.tsx';

function tokensOf(usage: Usage): string {
  const kinds = {
    in: usage.inputTokens,
    out: usage.outputTokens,
    reasoning: usage.reasoningTokens,
    'read from cache': usage.cacheReadTokens,
    'written to cache': usage.cacheWriteTokens,
  };
  const used = Object.entries(kinds).flatMap(([kind, tokens]) =>
    tokens ? [`${number(tokens)} ${kind}`] : [],
  );
  return used.join(', ') || 'None reported';
}

const linkTo = (id?: string) =>
  id && (
    <button type="button" className="link" onClick={() => go('missions', id)}>
      {id}
    </button>
  );

export function Summary({ mission }: { mission: MissionDetail }) {
  const { head, usage, deadline, offerId, landedBranch, retryOf, placement } = mission;
  const commit = (oid?: string) => oid && <code>{oid}</code>;
  return (
    <div className="padded stack">
      {landedBranch && (
        <Callout tone="good">
          The work is ready to merge, on the branch <code>{landedBranch}</code>
        </Callout>
      )}
      <RefusedHosts hosts={mission.refusedHosts} />
      <ReasonCallout tone="warn" reason={mission.unchecked} />
      {mission.reviewRisks.map((risk) => (
        <ReasonCallout key={risk.sentence} tone="warn" reason={risk} />
      ))}
      {mission.task && <pre className="inert">{mission.task}</pre>}
      {mission.answer && (
        <>
          <h3>The answer that was delivered</h3>
          <pre className="inert">{mission.answer}</pre>
        </>
      )}
      {mission.failedLog?.tail && (
        <>
          <h3>The end of the gate’s log</h3>
          <pre className="inert code">{mission.failedLog.tail}</pre>
        </>
      )}
      {mission.leftovers.length > 0 && (
        <>
          <h3>Left out of the result</h3>
          <ul className="bullets">
            {mission.leftovers.map(({ path, what }) => (
              <li key={path}>
                <code>{withMarksShown(path)}</code>, {what}
              </li>
            ))}
          </ul>
        </>
      )}
      <Facts
        facts={{
          Offer: offerId && (
            <button type="button" className="link" onClick={() => go('offers', offerId)}>
              Open the offer and its trade
            </button>
          ),
          'Retry of': linkTo(retryOf),
          'Goes on from': linkTo(mission.continues),
          'Continued in': linkTo(mission.continuedAs),
          Repository: mission.workspace,
          Branch: mission.targetBranch,
          Runner: head.runner_id ?? head.capability,
          Agent: mission.gateOnly
            ? 'None: only the gate ran, on the earlier result.'
            : mission.agent,
          Gate: head.gate && `${head.gate.command} · ${gateWords(head.gate)}`,
          Repairs:
            mission.repairs > 0 &&
            `A red gate went back to the agent ${count(mission.repairs, 'time')}.`,
          Base: commit(mission.baseCommit),
          Result: commit(mission.resultCommit),
          Receipt:
            head.receipt?.imported && `Imported at store version ${head.receipt.store_version}`,
          Pod: placement && <code>{`${placement.namespace}/${placement.pod}`}</code>,
          Node: placement?.node,
          Started: moment(mission.startedAt),
          // A local mission's deadline is only that of its present step.
          Deadline: deadline && (offerId || mission.activity) ? moment(deadline) : undefined,
          Model: usage?.model,
          'Agent’s time': usage && duration(usage.wallTimeMs),
          Tokens: usage && tokensOf(usage),
          'Model cost': mission.kind !== 'imported' && <MissionCost missionId={mission.id} />,
          Mission: <code>{mission.id}</code>,
        }}
      />
    </div>
  );
}
