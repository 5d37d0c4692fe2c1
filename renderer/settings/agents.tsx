import { ArrowUp, Download, KeyRound, Plus, SlidersHorizontal, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentStatus, FoundAgent, ProviderView } from '../../preload/contract.ts';
import { NoSeat } from '../shell/no-seat.tsx';
import { usePractising, useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, DialogButton } from '../ui/dialog.tsx';
import { number } from '../ui/format.ts';
import { Callout, Chip, Loaded, ReasonCallout } from '../ui/status.tsx';
import { AddAgentDialog, KeyDialog } from './agent-dialogs.tsx';
import { keyWords, ProviderKeyDialog, Providers } from './agent-providers.tsx';
import { AgentSetupDialog } from './agent-setup.tsx';
import { useSaved } from './draft.ts';
import { ActionRow, Group } from './group.tsx';
import { NumberSetting } from './setting-fields.tsx';

const STATES = {
  probing: <Chip>Not tested yet</Chip>,
  healthy: <Chip tone="good">Working</Chip>,
  withdrawn: <Chip tone="bad">Not working</Chip>,
};
/** A broken copy of the program fails in these ways. */
const REINSTALL_MAY_HELP = ['agent_crashed', 'launch_failed', 'signal'];

const chipOf = ({ testing, state }: AgentStatus) =>
  testing ? <Chip tone="accent">Proving a turn…</Chip> : STATES[state];

async function saveList(agents: string[]): Promise<void> {
  await ask('saveSettings', { seller: { agents } });
  await ask('probeAgents');
}

function Troubles({ status, action }: { status?: AgentStatus; action?: ReactNode }) {
  // A probe that is under way may be about to prove the old reason wrong.
  const failed = status?.testing ? undefined : status;
  return (
    <>
      <ReasonCallout reason={failed?.reason} action={action} />
      {failed?.output && (
        <details className="fold">
          <summary className="soft">What it printed</summary>
          <pre className="inert code">{failed.output}</pre>
        </details>
      )}
      <ReasonCallout tone="warn" reason={status?.credentialWarning} />
    </>
  );
}

function summary(agent: FoundAgent, provider?: ProviderView, status?: AgentStatus): ReactNode {
  const { program, installable, hasKey, keyInEnvironment, settings } = agent;
  if (!program) {
    return installable
      ? `Not found. Boxseat can install ${installable}.`
      : 'Not found on this computer.';
  }
  let access = keyInEnvironment ? 'uses a key from your environment' : undefined;
  if (provider && (settings.provider ?? provider.keySource))
    access = `${provider.label}, ${keyWords(provider)}`;
  if (hasKey && !settings.provider) access = 'uses the key that you gave';
  const facts = [
    agent.id !== agent.preset && agent.preset,
    status?.model ?? settings.model,
    settings.effort && `${settings.effort} effort`,
    access,
  ];
  return (
    <>
      {facts.filter(Boolean).join(' · ')}
      <span className="clipped" title={program}>
        {program}
      </span>
    </>
  );
}

/** A key belongs to a provider, but for an agent that has none or was given its own. */
function AgentKeyDialog(props: Closable & { agent: FoundAgent; provider?: ProviderView }) {
  const { agent, provider, onClose } = props;
  if (provider && (agent.settings.provider ?? !agent.hasKey)) {
    return <ProviderKeyDialog provider={provider} onClose={onClose} />;
  }
  return (
    <KeyDialog
      title={`Model key for ${agent.label}`}
      about={agent.signIn}
      isSaved={agent.hasKey}
      save={(key) => ask('setModelKey', { agentId: agent.id, key })}
      onClose={onClose}
    />
  );
}

function Agent(props: {
  agent: FoundAgent;
  providers: ProviderView[];
  listed: string[];
  progress?: string;
}) {
  const { agent, providers, listed, progress } = props;
  const { id, label, program, installable } = agent;
  const used = listed.includes(id);
  const status = useSeat()?.agents.find((other) => used && other.id === id);
  const provider = providers.find((one) => one.id === (agent.settings.provider ?? agent.maker));
  const others = listed.filter((other) => other !== id);
  const install = (words: string) => (
    <Button icon={Download} busy={!!progress} onClick={() => ask('installAgent', id)}>
      {words}
    </Button>
  );
  const isBroken = installable && REINSTALL_MAY_HELP.includes(status?.reason?.code ?? '');
  return (
    <div className="stack tight">
      <ActionRow
        name={label}
        chip={status && chipOf(status)}
        hint={progress ?? summary(agent, provider, status)}
      >
        {listed.indexOf(id) > 0 && (
          <Button
            kind="quiet"
            icon={ArrowUp}
            label={`Prefer ${label}`}
            onClick={() => saveList([id, ...others])}
          />
        )}
        {!used && id !== agent.preset && (
          <Button
            kind="quiet"
            icon={Trash2}
            label={`Remove ${label}`}
            onClick={() => ask('saveSettings', { agents: { [id]: null } })}
          />
        )}
        {(provider || agent.hasKey || agent.providers.length === 0) && (
          <DialogButton
            kind="quiet"
            icon={KeyRound}
            dialog={(onClose) => (
              <AgentKeyDialog agent={agent} provider={provider} onClose={onClose} />
            )}
          >
            Model key
          </DialogButton>
        )}
        <DialogButton
          kind="quiet"
          icon={SlidersHorizontal}
          dialog={(onClose) => (
            <AgentSetupDialog agent={agent} providers={providers} onClose={onClose} />
          )}
        >
          Set up
        </DialogButton>
        {!program && installable && install('Install')}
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
      <Troubles status={status} action={isBroken && install('Reinstall')} />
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
        chip={chipOf(status)}
        hint={`${practising ? 'It follows a script and uses no model. ' : ''}It runs until you use one of those below.`}
      />
      <Troubles status={status} />
    </div>
  );
}

function AgentList({ statuses }: { statuses: AgentStatus[] }) {
  const query = useQuery('findAgents', ['settings']);
  const providers = useQuery('findProviders', ['settings']).data ?? [];
  const progress = useQuery('progress', ['progress']).data;
  const saved = useSaved('seller.agents');
  const listed = Array.isArray(saved) ? saved.map(String) : [];
  const rank = ({ id }: FoundAgent) => (listed.includes(id) ? listed.indexOf(id) : listed.length);
  const fallback = listed.length === 0 && statuses[0];
  return (
    <>
      <Group
        title="Agents"
        actions={
          <DialogButton
            icon={Plus}
            dialog={(onClose) => (
              <AddAgentDialog listed={listed} found={query.data ?? []} onClose={onClose} />
            )}
          >
            Add an agent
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
                  providers={providers}
                  listed={listed}
                  progress={progress?.[`install ${agent.preset}`]}
                />
              ))
          }
        </Loaded>
      </Group>
      <Callout tone="warn">
        A model plan may forbid resale. Many personal subscriptions do, so read your provider’s
        terms before you sell its work.
      </Callout>
      <Providers providers={providers} />
    </>
  );
}

export function Agents() {
  const seat = useSeat();
  return seat ? <AgentList statuses={seat.agents} /> : <NoSeat />;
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
