import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { FoundAgent, ProviderView } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { useLiveQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import { Callout, ReasonCallout } from '../ui/status.tsx';
import { draftOf, isRemote, type ServerDraft, serversPatch } from './agent-mcp.ts';

const TYPED = ' typed';
const asOptions = (values: string[]) => Object.fromEntries(values.map((value) => [value, value]));

function ModelField(props: {
  agentId: string;
  provider: string;
  value: string;
  onChange: (model: string) => void;
}) {
  const { agentId, provider, value, onChange } = props;
  const [typing, setTyping] = useState(false);
  const { data } = useLiveQuery(['listModels', agentId, provider], [], () =>
    ask('listModels', { agentId, provider: provider || undefined }),
  );
  const choose = (model: string) => {
    setTyping(model === TYPED);
    if (model !== TYPED) onChange(model);
  };
  return (
    <>
      <SelectField
        label="Model"
        hint={data ? undefined : 'Asking which models there are…'}
        options={{
          '': 'The agent’s default',
          ...asOptions(data?.models ?? []),
          [TYPED]: 'Another…',
        }}
        value={typing ? TYPED : value}
        onChange={choose}
      />
      {typing && <TextField label="Model id" code required value={value} onChange={onChange} />}
      <ReasonCallout tone="warn" reason={data?.problem} />
    </>
  );
}

function ServerFields(props: {
  draft: ServerDraft;
  hasSecret: boolean;
  /** Undefined removes the server. */
  onChange: (draft?: ServerDraft) => void;
}) {
  const { draft, hasSecret, onChange } = props;
  const field = (key: keyof ServerDraft) => ({
    value: draft[key],
    onChange: (value: string) => onChange({ ...draft, [key]: value }),
  });
  return (
    <fieldset className="card padded stack" aria-label={`MCP server ${draft.name}`}>
      <TextField
        label="Server name"
        required
        after={
          <Button
            kind="quiet"
            icon={Trash2}
            label="Remove this server"
            onClick={() => onChange()}
          />
        }
        {...field('name')}
      />
      <TextField
        label="Command or address"
        hint="A command runs inside the sandbox. An https:// address is reached through the seat."
        code
        required
        {...field('place')}
      />
      {isRemote(draft) ? (
        <>
          <TextField
            label="Secret"
            hint="The seat adds it to each call. A job can use the server, and cannot read this."
            type="password"
            placeholder={hasSecret ? 'Saved' : 'None'}
            {...field('secret')}
          />
          <TextField
            label="Header of the secret"
            code
            placeholder="Authorization"
            {...field('header')}
          />
        </>
      ) : (
        <TextField
          label="Variables"
          code
          lines={2}
          placeholder="NAME=value"
          {...field('variables')}
        />
      )}
    </fieldset>
  );
}

export function AgentSetupDialog(
  props: Closable & { agent: FoundAgent; providers: ProviderView[] },
) {
  const { agent, providers, onClose } = props;
  const { id, settings, efforts } = agent;
  const [typed, setTyped] = useState({
    provider: settings.provider ?? '',
    model: settings.model ?? '',
    effort: settings.effort ?? '',
    instructions: settings.instructions ?? '',
    skills_dir: settings.skills_dir ?? '',
  });
  const [servers, setServers] = useState(() =>
    Object.entries(settings.mcp_servers ?? {}).map(([name, server]) => draftOf(name, server)),
  );
  const field = (key: keyof typeof typed) => ({
    value: typed[key],
    onChange: (value: string) => setTyped((others) => ({ ...others, [key]: value })),
  });
  const usable = providers.filter((provider) => agent.providers.includes(provider.id));

  async function save() {
    const values = Object.entries(typed).map(([key, value]) => [key, value.trim() || null]);
    const mcp_servers = servers.length > 0 ? serversPatch(servers, agent) : null;
    for (const server of agent.mcpSecrets) {
      const isKept = servers.some((draft) => draft.name.trim() === server && isRemote(draft));
      if (!isKept) await ask('setMcpSecret', { agentId: id, server });
    }
    await ask('saveSettings', { agents: { [id]: { ...Object.fromEntries(values), mcp_servers } } });
    for (const { name, secret } of servers.filter(isRemote)) {
      if (secret) await ask('setMcpSecret', { agentId: id, server: name.trim(), key: secret });
    }
    onClose();
    void ask('probeAgents');
  }

  return (
    <Dialog title={`Set up ${agent.label}`} submit="Save" wide onSubmit={save} onClose={onClose}>
      {usable.length > 0 && (
        <SelectField
          label="Provider"
          options={{
            '': agent.maker ? 'Its own maker' : 'Any maker with a key',
            ...Object.fromEntries(usable.map((provider) => [provider.id, provider.label])),
          }}
          value={typed.provider}
          onChange={(provider) => setTyped({ ...typed, provider, model: '' })}
        />
      )}
      <ModelField agentId={id} provider={typed.provider} {...field('model')} />
      {efforts.length > 0 ? (
        <SelectField
          label="Effort"
          options={{ '': 'The model’s default', ...asOptions(efforts) }}
          {...field('effort')}
        />
      ) : (
        <TextField label="Effort" placeholder="The model’s default" {...field('effort')} />
      )}
      <Callout tone="warn">
        A buyer’s task can read the instructions, the skills and a local server’s variables, and can
        use every MCP tool. The settings of your own copy of the agent are not taken.
      </Callout>
      <TextField
        label="Standing instructions"
        hint="They go with every job."
        lines={4}
        {...field('instructions')}
      />
      <TextField
        label="Skills folder"
        hint="It holds one folder for each skill, with a SKILL.md. Each job gets a copy."
        code
        placeholder="None"
        {...field('skills_dir')}
      />
      {servers.map((draft) => (
        <ServerFields
          key={draft.key}
          draft={draft}
          hasSecret={agent.mcpSecrets.includes(draft.name)}
          onChange={(changed) =>
            setServers(servers.flatMap((one) => (one === draft ? (changed ?? []) : one)))
          }
        />
      ))}
      <div className="row">
        <Button icon={Plus} onClick={() => setServers([...servers, draftOf()])}>
          Add an MCP server
        </Button>
      </div>
    </Dialog>
  );
}
