import { ShieldCheck } from 'lucide-react';
import type { OutputOf } from '../../preload/contract.ts';
import { useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { Button } from '../ui/button.tsx';
import { SelectField, SwitchField, TextField } from '../ui/fields.tsx';
import { Facts } from '../ui/layout.tsx';
import { Callout, ReasonCallout } from '../ui/status.tsx';
import { linesFrom } from '../ui/typed-values.ts';
import { ClusterFields } from './cluster-fields.tsx';
import { saveEdits, useSettingsTest } from './draft.ts';
import { Group } from './group.tsx';
import {
  asText,
  ChoiceSetting,
  CommandSetting,
  ListSetting,
  NumberSetting,
  TextSetting,
  useSetting,
} from './setting-fields.tsx';

const MODES: Record<string, string> = {
  builtin: 'Built-in (recommended)',
  docker: 'Container (Docker or Podman)',
  kubernetes: 'Kubernetes cluster',
  launcher: 'My own launcher',
  none: 'None',
};

const LIMIT_NAMES = {
  memory_mb: 'memory',
  processes: 'processes',
  disk_mb: 'disk',
  output_mb: 'output',
  network: 'the network',
};

export type SandboxTest = OutputOf<'testSandbox'>;

export function SandboxResult({ test }: { test: SandboxTest }) {
  const { confined, reason, unenforced, onCluster } = test;
  // A cluster's open network is the reason itself.
  const open = unenforced.filter((limit) => !onCluster || limit !== 'network');
  const names = open.map((limit) => LIMIT_NAMES[limit]).join(', ');
  const passed = onCluster && !test.networkCut ? 'warn' : 'good';
  return (
    <div className="stack tight">
      <ReasonCallout tone={confined ? passed : 'bad'} reason={reason} />
      {confined && open.length > 0 && (
        <Callout tone="warn">
          {onCluster
            ? `A Pod shows no limit by the cluster on ${names}. Boxseat still ends a job that passes yours, but a quick one could trouble its node first.`
            : `On this computer it cannot limit ${names}.`}
        </Callout>
      )}
    </div>
  );
}

function ContainerFields() {
  const delivery = useSetting(
    { path: 'sandbox.container_delivery', label: 'Deliver from' },
    asText,
    (choice) => (choice ? choice === 'true' : null),
  );
  return (
    <>
      <TextSetting
        path="sandbox.engine"
        label="Engine"
        placeholder="podman or docker, whichever answers"
        code
      />
      <TextSetting path="sandbox.image" label="Image" code />
      <TextSetting
        path="sandbox.runtime"
        label="Runtime"
        placeholder="The engine’s own; runsc for gVisor"
        code
      />
      <SelectField<string>
        hint="From the container, a buyer’s repository never touches this computer’s folders."
        options={{ '': 'The default', true: 'The container', false: 'This computer' }}
        {...delivery}
      />
      <ChoiceSetting
        path="sandbox.container_delivery_token"
        label="Push token"
        options={{ 'fresh-after-agent': 'Fresh, after the agent ends', 'long-lived': 'Long-lived' }}
      />
    </>
  );
}

export function SandboxModeFields() {
  const mode = useSetting({ path: 'sandbox.mode', label: 'Kind' }, asText, String);
  return (
    <>
      <SelectField
        hint="A job sees its own folder, and never your files or this seat’s key."
        options={MODES}
        {...mode}
      />
      {mode.value === 'launcher' && (
        <CommandSetting
          path="sandbox.launcher"
          label="Launcher"
          hint="It is put before every command of a job."
        />
      )}
      {mode.value === 'docker' && <ContainerFields />}
      {mode.value === 'kubernetes' && <ClusterFields />}
      {mode.value === 'none' && (
        <div>
          <Callout tone="warn">
            A task could read your files and take your money. Only buyers you allow by name are
            served.
          </Callout>
        </div>
      )}
    </>
  );
}

const ANY_HOST = '\0';

/** No list means the whole public internet, and an empty one means no network at all. */
function NetworkFields() {
  const hosts = useSetting(
    { path: 'sandbox.allowed_hosts', label: 'Allowed hosts' },
    (saved) => (saved === undefined ? ANY_HOST : asText(saved)),
    (typed) => (typed === ANY_HOST ? null : linesFrom(typed)),
  );
  const listed = hosts.value !== ANY_HOST;
  return (
    <>
      <SwitchField
        label="Only hosts that I list"
        hint="Otherwise a job can reach the public internet. This computer and your own network are closed to it, but for what you name under Mirrors and caches."
        value={listed}
        onChange={(on) => hosts.onChange(on ? '' : ANY_HOST)}
      />
      {listed && (
        <TextField
          hint="One on each line. With none, a job reaches only its model and your mirrors."
          code
          lines={3}
          {...hosts}
        />
      )}
    </>
  );
}

export function SandboxSection() {
  const delivery = useSeat()?.deliveryPath;
  const [test, record] = useSettingsTest<SandboxTest>('sandbox');
  const runTest = async () => {
    await saveEdits();
    await record(() => ask('testSandbox'));
  };
  return (
    <>
      <Group
        title="Sandbox"
        actions={
          <Button icon={ShieldCheck} onClick={runTest}>
            Save and test
          </Button>
        }
      >
        {test && <SandboxResult test={test} />}
        <SandboxModeFields />
        {delivery && <Facts facts={{ [`Delivery: ${delivery.path}`]: delivery.reason.sentence }} />}
      </Group>
      <Group title="Limits for each job">
        <NumberSetting path="sandbox.limits.memory_mb" label="Memory" unit="MB" />
        <NumberSetting path="sandbox.limits.disk_mb" label="Disk" unit="MB" />
        <NumberSetting path="sandbox.limits.output_mb" label="Output" unit="MB" />
        <NumberSetting path="sandbox.limits.processes" label="Processes" unit="" />
      </Group>
      <Group title="What a job can reach">
        <NetworkFields />
        <ListSetting
          path="sandbox.forward_env"
          label="Variables that a job inherits"
          hint="One name on each line. A buyer’s task can read their values."
          lines={2}
        />
      </Group>
    </>
  );
}
