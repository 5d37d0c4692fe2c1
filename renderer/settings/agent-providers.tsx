import { KeyRound, Pencil, Plus } from 'lucide-react';
import { useState } from 'react';
import type { ApiKind, ProviderView } from '../../preload/contract.ts';
import { ask, Refusal } from '../state/bridge.ts';
import { tell } from '../state/toasts.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import { count } from '../ui/format.ts';
import { KeyDialog } from './agent-dialogs.tsx';
import { ActionRow, Group } from './group.tsx';

const API_KINDS: Record<ApiKind, string> = {
  openai: 'OpenAI',
  anthropic: 'Anthropic',
  gemini: 'Gemini',
};

export function keyWords({ keySource }: ProviderView): string {
  if (!keySource) return 'no key';
  return keySource === 'saved' ? 'key saved' : `key from ${keySource}`;
}

export function ProviderKeyDialog({ provider, onClose }: Closable & { provider: ProviderView }) {
  return (
    <KeyDialog
      title={`Key for ${provider.label}`}
      about={`It is sent only to ${URL.parse(provider.baseUrl ?? '')?.origin}, and no job holds it.`}
      isSaved={provider.keySource === 'saved'}
      save={(key) => ask('setProviderKey', { provider: provider.id, key })}
      onClose={onClose}
    />
  );
}

function ProviderDialog(props: Closable & { provider?: ProviderView; taken?: string[] }) {
  const { provider, taken, onClose } = props;
  const [name, setName] = useState(provider?.id ?? '');
  const [api, setApi] = useState<ApiKind>(provider?.api ?? 'openai');
  const [baseUrl, setBaseUrl] = useState(provider?.baseUrl ?? '');
  const [key, setKey] = useState('');
  const id = name.trim().toLowerCase();
  const [takenAtFirst] = useState(taken);

  async function save() {
    if (takenAtFirst?.includes(id)) throw new Error(`There is already a provider named ${id}.`);
    const moved = URL.parse(baseUrl)?.origin !== URL.parse(provider?.baseUrl ?? '')?.origin;
    const settings = { api, base_url: baseUrl, ...(moved && { key_env: null }) };
    await ask('saveSettings', { providers: { [id]: settings } });
    if (key.trim()) await ask('setProviderKey', { provider: id, key });
    onClose();
  }
  async function remove() {
    if (provider?.keySource === 'saved' && !provider.ready)
      await ask('setProviderKey', { provider: id });
    await ask('saveSettings', { providers: { [id]: null } });
    onClose();
  }

  return (
    <Dialog
      title={provider ? `Edit ${provider.label}` : 'Add a provider'}
      submit="Save the provider"
      buttons={provider && <Button onClick={remove}>{provider.ready ? 'Reset' : 'Remove'}</Button>}
      onSubmit={save}
      onClose={onClose}
    >
      {!provider && <TextField label="Name" required value={name} onChange={setName} />}
      <SelectField
        label="API kind"
        hint="Most servers speak OpenAI’s."
        options={API_KINDS}
        value={api}
        onChange={setApi}
      />
      <TextField
        label="Base URL"
        hint="https://, or http:// on the seat’s own computer. A key never follows to another host."
        code
        required
        placeholder="http://127.0.0.1:1234/v1"
        value={baseUrl}
        onChange={setBaseUrl}
      />
      <TextField
        label="API key"
        type="password"
        placeholder={provider?.keySource ? 'Unchanged' : 'A local server may need none'}
        value={key}
        onChange={setKey}
      />
    </Dialog>
  );
}

async function test({ id, label }: ProviderView): Promise<void> {
  const { models, problem } = await ask('listModels', { provider: id });
  if (problem) throw new Refusal(problem);
  tell(`${label} lists ${count(models.length, 'model')}.`);
}

export function Providers({ providers }: { providers: ProviderView[] }) {
  const taken = providers.map(({ id }) => id);
  return (
    <Group
      title="Providers"
      actions={
        <DialogButton
          icon={Plus}
          dialog={(onClose) => <ProviderDialog taken={taken} onClose={onClose} />}
        >
          Add a provider
        </DialogButton>
      }
    >
      {providers.map((provider) => (
        <ActionRow
          key={provider.id}
          name={provider.label}
          hint={provider.problem?.sentence ?? `${provider.baseUrl} · ${keyWords(provider)}`}
        >
          <DialogButton
            kind="quiet"
            icon={Pencil}
            label={`Edit ${provider.label}`}
            dialog={(onClose) => <ProviderDialog provider={provider} onClose={onClose} />}
          />
          <DialogButton
            kind="quiet"
            icon={KeyRound}
            dialog={(onClose) => <ProviderKeyDialog provider={provider} onClose={onClose} />}
          >
            Key
          </DialogButton>
          <Button onClick={() => test(provider)}>Test</Button>
        </ActionRow>
      ))}
    </Group>
  );
}
