import { ArrowUp, Download, KeyRound, Plus } from 'lucide-react';
import type { AgentStatus, OutputOf } from '../../preload/contract.ts';
import { NoSeat } from '../shell/no-seat.tsx';
import { usePractising, useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { number } from '../ui/format.ts';
import { Callout, Chip, Loaded, ReasonCallout } from '../ui/status.tsx';
import { ModelKeyDialog, OwnAgentDialog } from './agent-dialogs.tsx';
import { useSaved } from './draft.ts';
import { ActionRow, Group } from './group.tsx';
import { NumberSetting } from './setting-fields.tsx';

type Found = OutputOf<'findAgents'>[number];

const STATES = {
  probing: <Chip tone="accent">Proving a turn…</Chip>,
  healthy: <Chip tone="good">Working</Chip>,
  withdrawn: <Chip tone="bad">Not working</Chip>,
};

async function saveList(agents: string[]): Promise<void> {
  await ask('saveSettings', { seller: { agents } });
  await ask('probeAgents');
}

function Troubles({ status }: { status?: AgentStatus }) {
  return (
    <>
      <ReasonCallout reason={status?.reason} />
      <ReasonCallout tone="warn" reason={status?.credentialWarning} />
    </>
  );
}

function whereabouts({ program, installable, hasKey, keyInEnvironment }: Found): string {
  if (!program)
    return installable
      ? `Not found. Boxseat can install ${installable}.`
      : 'Not found on this computer.';
  if (hasKey) return `${program} · uses the key that you gave`;
  return keyInEnvironment ? `${program} · uses a key from your environment` : program;
}

function Agent({ agent, listed, progress }: { agent: Found; listed: string[]; progress?: string }) {
  const { id, label, program, installable } = agent;
  const status = useSeat()?.agents.find((other) => other.id === id);
  const others = listed.filter((other) => other !== id);
  const used = listed.includes(id);
  return (
    <div className="stack tight">
      <ActionRow
        name={label}
        chip={used && status && STATES[status.state]}
        hint={progress ?? whereabouts(agent)}
      >
        {listed.indexOf(id) > 0 && (
          <Button
            kind="quiet"
            icon={ArrowUp}
            label={`Prefer ${label}`}
            onClick={() => saveList([id, ...others])}
          />
        )}
        <DialogButton
          kind="quiet"
          icon={KeyRound}
          dialog={(onClose) => <ModelKeyDialog agent={agent} onClose={onClose} />}
        >
          Model key
        </DialogButton>
        {!program && installable && (
          <Button icon={Download} busy={!!progress} onClick={() => ask('installAgent', id)}>
            Install
          </Button>
        )}
        {used && <Button onClick={() => ask('probeAgent', id)}>Test</Button>}
        {used && <Button onClick={() => saveList(others)}>Stop using</Button>}
        {!used && program && (
          <Button
            kind={listed.length ? 'plain' : 'primary'}
            onClick={() => saveList([...others, id])}
          >
            Use
          </Button>
        )}
      </ActionRow>
      {used && <Troubles status={status} />}
    </div>
  );
}

/** The practice market's script, or a bare `agent_command`: what runs while no agent is chosen. */
function Fallback({ status }: { status: AgentStatus }) {
  const practising = usePractising();
  return (
    <div className="stack tight">
      <ActionRow
        name={practising ? 'Scripted agent' : 'The command in config.toml'}
        chip={STATES[status.state]}
        hint={`${practising ? 'It follows a script and uses no model. ' : ''}It runs until you use one of those below.`}
      />
      <Troubles status={status} />
    </div>
  );
}

function AgentList({ statuses }: { statuses: AgentStatus[] }) {
  const query = useQuery('findAgents', ['settings']);
  const progress = useQuery('progress', ['progress']).data;
  const saved = useSaved('seller.agents');
  const listed = Array.isArray(saved) ? saved.map(String) : [];
  const rank = ({ id }: Found) => (listed.includes(id) ? listed.indexOf(id) : listed.length);
  const fallback = listed.length === 0 && statuses[0];
  return (
    <Group
      title="Agents"
      actions={
        <DialogButton
          icon={Plus}
          dialog={(onClose) => <OwnAgentDialog listed={listed} onClose={onClose} />}
        >
          Add your own
        </DialogButton>
      }
    >
      {fallback && <Fallback status={fallback} />}
      <Loaded query={query}>
        {(found) =>
          found
            .toSorted((a, b) => rank(a) - rank(b))
            .map((agent) => (
              <Agent
                key={agent.id}
                agent={agent}
                listed={listed}
                progress={progress?.[`install ${agent.id}`]}
              />
            ))
        }
      </Loaded>
    </Group>
  );
}

export function Agents() {
  const seat = useSeat();
  if (!seat) return <NoSeat />;
  return (
    <>
      <AgentList statuses={seat.agents} />
      <Callout tone="warn">
        A model plan may forbid resale. Many personal subscriptions do, so read your provider’s
        terms before you sell its work.
      </Callout>
    </>
  );
}

export function AgentsSection() {
  const used = useQuery('tokensToday', ['missions']).data ?? 0;
  return (
    <>
      <Agents />
      <Group title="Spending caps">
        <NumberSetting
          path="model.max_tokens_per_job"
          label="For each job"
          hint="0 means no cap."
          unit="tokens"
        />
        <NumberSetting
          path="model.max_tokens_per_day"
          label="For each day"
          hint={`${number(used)} used today.`}
          unit="tokens"
        />
      </Group>
    </>
  );
}
