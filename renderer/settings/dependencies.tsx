import { Trash2 } from 'lucide-react';
import type { CacheUsage } from '../../preload/contract.ts';
import { useSeat } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { number } from '../ui/format.ts';
import { Callout, Loaded } from '../ui/status.tsx';
import { ActionRow, Group } from './group.tsx';
import { ListSetting, NumberSetting, TextSetting } from './setting-fields.tsx';

const MIRRORS = [
  ['npm', 'npm and pnpm'],
  ['pypi', 'pip and uv'],
  ['cargo', 'Cargo'],
  ['go', 'Go'],
  ['maven', 'Maven and Gradle'],
] as const;

function describeUsage({ bytes, owners, inUse }: CacheUsage): string {
  if (owners === 0) return 'Nothing is cached.';
  const whose = owners === 1 ? '1 buyer or repository' : `${number(owners)} buyers or repositories`;
  const running = inUse ? ' What a running job uses is cleared only when it ends.' : '';
  return `${number(Math.ceil(bytes / 2 ** 20))} MB, for ${whose}.${running}`;
}

function Caches() {
  const query = useQuery('cacheUsage', ['settings']);
  const underLauncher = useSeat()?.sandboxMode === 'launcher';
  return (
    <Group title="Caches">
      <NumberSetting
        path="sandbox.cache_mb"
        label="Keep at most"
        hint="Downloads and builds are kept for the same buyer’s or repository’s next job. Those used longest ago go first."
        unit="MB"
      />
      {underLauncher && (
        <Callout tone="neutral">
          A launcher cannot keep buyers’ caches apart, so its jobs keep none.
        </Callout>
      )}
      <Loaded query={query}>
        {(usage) => (
          <ActionRow name="On disk" hint={describeUsage(usage)}>
            <Button icon={Trash2} disabled={usage.owners === 0} onClick={() => ask('clearCaches')}>
              Clear
            </Button>
          </ActionRow>
        )}
      </Loaded>
    </Group>
  );
}

export function DependenciesSection() {
  return (
    <>
      <Caches />
      <Group title="Mirrors">
        <p className="soft padded">
          A mirror may be on this computer or your own network. Every buyer’s job can then reach all
          that its host serves on that port.
        </p>
        {MIRRORS.map(([kind, label]) => (
          <TextSetting
            key={kind}
            path={`sandbox.mirrors.${kind}`}
            label={label}
            placeholder="The public registry"
            code
          />
        ))}
        <TextSetting
          path="sandbox.extra_ca"
          label="Certificate authority"
          hint="A PEM file, if a mirror’s certificate is your own."
          placeholder="Only the usual ones"
          code
        />
        <ListSetting
          path="sandbox.private_hosts"
          label="Other private hosts"
          hint="One on each line, with its port, such as nexus.lan:8081. Every job can reach them."
          lines={2}
        />
      </Group>
    </>
  );
}
