import { useState } from 'react';
import type { AgentBilling, Billing, Config, ModelPrice } from '../../preload/contract.ts';
import { useDraft } from '../settings/draft.ts';
import { ActionRow, Group } from '../settings/group.tsx';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog, DialogButton } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import { billingWords } from './basis.tsx';
import { Guards } from './guards.tsx';
import { amountFrom, optionalAmount } from './typed-amounts.ts';
import { BILLINGS, usd } from './words.tsx';

const PRICES = {
  input: 'Input',
  output: 'Output',
  cache_read: 'Cache read',
  cache_write: 'Cache write',
};

const useSavedConfig = () => useDraft(({ saved }) => saved?.values as Partial<Config> | undefined);

function BillingDialog({
  agentId,
  saved,
  onClose,
}: { agentId: string; saved: AgentBilling } & Closable) {
  const [billing, setBilling] = useState(saved.billing ?? 'metered');
  const [monthly, setMonthly] = useState(String(saved.monthly_usd ?? ''));
  const [reserve, setReserve] = useState(String(saved.reserve_percent ?? ''));
  const [usual, setUsual] = useState(String(saved.usual_job_usd ?? ''));
  const ifBilled = (kind: Billing, typed: string, what: string) =>
    billing === kind ? (optionalAmount(typed, what) ?? null) : null;
  async function save() {
    const keys = {
      billing,
      monthly_usd: ifBilled('subscription', monthly, 'The monthly price'),
      reserve_percent: ifBilled('subscription', reserve, 'The reserve'),
      usual_job_usd: ifBilled('metered', usual, 'The cost of a usual job'),
    };
    await ask('saveSettings', { agents: { [agentId]: keys } });
    onClose();
  }
  return (
    <Dialog title={`How ${agentId} is paid for`} submit="Save" onSubmit={save} onClose={onClose}>
      <SelectField label="Billing" value={billing} onChange={setBilling} options={BILLINGS} />
      {billing === 'subscription' && (
        <>
          <TextField
            label="Monthly price"
            hint="Or the part of it that selling should bear."
            unit="$"
            value={monthly}
            onChange={setMonthly}
          />
          <TextField
            label="Keep for my own work"
            hint="The seat stops selling before it uses this share of a usage window."
            unit="%"
            placeholder="None"
            value={reserve}
            onChange={setReserve}
          />
        </>
      )}
      {billing === 'metered' && (
        <TextField
          label="A usual job costs about"
          unit="$"
          placeholder="As for all"
          value={usual}
          onChange={setUsual}
        />
      )}
    </Dialog>
  );
}

function PriceDialog({
  model = '',
  saved,
  onClose,
}: { model?: string; saved?: ModelPrice } & Closable) {
  const [name, setName] = useState(model);
  const [typed, setTyped] = useState<Partial<Record<keyof ModelPrice, string>>>({});
  const shown = (kind: keyof ModelPrice) => typed[kind] ?? String(saved?.[kind] ?? '');
  async function save() {
    const price = {
      input: amountFrom(shown('input'), 'The input price'),
      output: amountFrom(shown('output'), 'The output price'),
      cache_read: optionalAmount(shown('cache_read'), 'The cache read price') ?? null,
      cache_write: optionalAmount(shown('cache_write'), 'The cache write price') ?? null,
    };
    if (!name.trim()) throw new Error('Name the model.');
    await ask('saveSettings', { pricing: { models: { [name.trim().toLowerCase()]: price } } });
    onClose();
  }
  return (
    <Dialog
      title={`Dollars for a million tokens${model && ` of ${model}`}`}
      submit="Save"
      onSubmit={save}
      onClose={onClose}
    >
      {!model && (
        <TextField
          code
          label="Model"
          hint="As its provider names it."
          value={name}
          onChange={setName}
        />
      )}
      {(Object.keys(PRICES) as (keyof ModelPrice)[]).map((kind) => (
        <TextField
          key={kind}
          label={PRICES[kind]}
          unit="$"
          placeholder={kind.startsWith('cache') ? 'As input' : undefined}
          value={shown(kind)}
          onChange={(text) => setTyped({ ...typed, [kind]: text })}
        />
      ))}
    </Dialog>
  );
}

function AgentBills() {
  const saved = useSavedConfig()?.agents;
  const agents = useQuery('profitReport', ['profit', 'seat', 'settings'], { days: 1 }).data?.agents;
  if (!agents?.length) return null;
  return (
    <Group title="How each agent is paid for">
      {agents.map((agent) => (
        <ActionRow key={agent.agentId} name={agent.agentId} hint={billingWords(agent)}>
          <DialogButton
            dialog={(onClose) => (
              <BillingDialog
                agentId={agent.agentId}
                saved={{ ...saved?.[agent.agentId], billing: agent.billing }}
                onClose={onClose}
              />
            )}
          >
            Change
          </DialogButton>
        </ActionRow>
      ))}
    </Group>
  );
}

function ModelPrices() {
  const prices = Object.entries(useSavedConfig()?.pricing?.models ?? {});
  return (
    <Group title="Model prices">
      {prices.map(([model, price]) => (
        <ActionRow
          key={model}
          name={model}
          hint={`${usd(price.input)} in and ${usd(price.output)} out, for a million tokens`}
        >
          <DialogButton
            dialog={(onClose) => <PriceDialog model={model} saved={price} onClose={onClose} />}
          >
            Change
          </DialogButton>
          <Button onClick={() => ask('saveSettings', { pricing: { models: { [model]: null } } })}>
            Remove
          </Button>
        </ActionRow>
      ))}
      <ActionRow
        name="Other models"
        hint="Priced by the table that came with this release. Add one that it lacks, or that you pay another price for."
      >
        <DialogButton dialog={(onClose) => <PriceDialog onClose={onClose} />}>
          Add a price
        </DialogButton>
      </ActionRow>
    </Group>
  );
}

export function CostsSection() {
  return (
    <>
      <Guards />
      <AgentBills />
      <ModelPrices />
    </>
  );
}
