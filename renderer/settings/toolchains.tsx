import { RefreshCw } from 'lucide-react';
import type { ToolchainListing } from '../../preload/contract.ts';
import { useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { SwitchField } from '../ui/fields.tsx';
import { Callout, Chip, Loaded } from '../ui/status.tsx';
import { linesFrom } from '../ui/typed-values.ts';
import { ActionRow, Group } from './group.tsx';
import { asText, ListSetting, useSetting } from './setting-fields.tsx';

function Contents({ toolchain: { tools, folder, refusal } }: { toolchain: ToolchainListing }) {
  const versions = tools.map(({ name, version }) => `${name} ${version}`.trim()).join(', ');
  return (
    <>
      {refusal ?? versions} {(refusal ?? versions) && '·'} <code>{folder}</code>
    </>
  );
}

function ToolchainRows({ toolchains }: { toolchains: ToolchainListing[] }) {
  const setting = useSetting(
    { path: 'toolchains.off', label: 'Toolchains' },
    (saved) => linesFrom(asText(saved)).toSorted().join('\n'),
    linesFrom,
  );
  const off = linesFrom(setting.value);
  const turn = (id: string, on: boolean) =>
    setting.onChange(
      [...off.filter((other) => other !== id), ...(on ? [] : [id])].toSorted().join('\n'),
    );
  if (toolchains.length === 0) {
    return <Callout tone="neutral">None was found. A job has only Boxseat’s own Node.</Callout>;
  }
  return toolchains.map((toolchain) => {
    const { id, name, source, refusal } = toolchain;
    const hint = <Contents toolchain={toolchain} />;
    if (source === 'image' || refusal) {
      const chip = refusal && <Chip tone="warn">Not used</Chip>;
      return <ActionRow key={id} name={name} chip={chip} hint={hint} />;
    }
    const value = !off.includes(id);
    return (
      <SwitchField
        key={id}
        label={name}
        hint={hint}
        value={value}
        onChange={(on) => turn(id, on)}
      />
    );
  });
}

export function ToolchainsSection() {
  const query = useQuery('toolchains', ['settings']);
  const mode = useSeat()?.sandboxMode;
  const inImage = query.data?.some(({ source }) => source === 'image');
  const lookAgain = (
    <Button icon={RefreshCw} onClick={() => ask('findToolchains')}>
      Look again
    </Button>
  );
  return (
    <Group title="Toolchains" actions={lookAgain}>
      <p className="soft padded">
        {inImage
          ? 'Jobs build and test with what the job image holds.'
          : 'Jobs build and test with what your login shell has.'}{' '}
        {mode === 'builtin' &&
          'They can read these but not change them, and never see the tokens and settings beside them.'}
      </p>
      <Loaded query={query}>{(toolchains) => <ToolchainRows toolchains={toolchains} />}</Loaded>
      {!inImage && (
        <ListSetting
          path="toolchains.folders"
          label="Further folders"
          hint="One to a line. Every job can read all of each. Its bin folder, or else the folder itself, goes first on PATH."
          placeholder="~/sdk/zig"
          lines={2}
        />
      )}
    </Group>
  );
}
