import { FolderOpen } from 'lucide-react';
import { useState } from 'react';
import type { OutputOf } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { sats, shortened } from '../ui/format.ts';
import { Facts } from '../ui/layout.tsx';
import { ActionRow, Group } from './group.tsx';

const SOURCES = {
  archive: {
    title: 'Import a backup or a moved seat',
    about: 'The file is verified to its last byte before anything of it is used.',
    label: 'File',
    pick: () => ask('pickFile', 'Choose a Boxseat archive'),
  },
  maxplayer: {
    title: 'Import from maxplayer',
    about:
      'Brings the key, the settings and the balance. The folder is only read. Stop maxplayer first, and do not start it there again.',
    label: 'Folder',
    pick: () => ask('pickFolder', 'Choose maxplayer’s folder'),
  },
};
type Source = keyof typeof SOURCES;

function Report({ report, onClose }: Closable & { report: OutputOf<'importSeat'> }) {
  const npub = <code>{shortened(report.npub, 12)}</code>;
  return (
    <Dialog title="The seat is imported" onClose={onClose}>
      <Facts facts={{ 'Public key': npub, Balance: sats(report.totalSats) }} />
      <ul className="bullets">
        {report.notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </Dialog>
  );
}

function ImportDialog({ from, found, onClose }: Closable & { from: Source; found?: string }) {
  const { title, about, label, pick } = SOURCES[from];
  const [source, setSource] = useState(found ?? '');
  const [passphrase, setPassphrase] = useState<string>();
  const [report, setReport] = useState<OutputOf<'importSeat'>>();
  const progress = useQuery('progress', ['progress']).data?.import;
  if (report) return <Report report={report} onClose={onClose} />;

  const choose = async () => setSource((await pick()) ?? source);
  const bring = async () => setReport(await ask('importSeat', { source, passphrase }));
  return (
    <Dialog title={title} submit="Import" onSubmit={bring} onClose={onClose}>
      <p className="soft">{about}</p>
      <TextField
        label={label}
        code
        required
        after={
          <Button icon={FolderOpen} onClick={choose}>
            Choose…
          </Button>
        }
        value={source}
        onChange={setSource}
      />
      {from === 'archive' && (
        <TextField
          label="Passphrase"
          hint="The one that was chosen when the file was made."
          type="password"
          required
          value={passphrase ?? ''}
          onChange={setPassphrase}
        />
      )}
      {progress && <output className="soft small">{progress}</output>}
    </Dialog>
  );
}

/** The ways to fill a home that is `vacant`. Its dialog stays to report once the home is full. */
export function SeatSources({ vacant }: { vacant: boolean }) {
  const { maxplayerHome, earlier = [] } = useQuery('seatSources', ['key']).data ?? {};
  const [from, setFrom] = useState<Source>();
  return (
    <>
      {vacant && (
        <Group title="Bring a seat that you have">
          <ActionRow
            name="From maxplayer"
            hint={
              maxplayerHome
                ? `Found in ${maxplayerHome}.`
                : 'The folder of the command-line seller, usually ~/.maxplayer.'
            }
          >
            <Button onClick={() => setFrom('maxplayer')}>Import a folder…</Button>
          </ActionRow>
          <ActionRow name="From a backup or a move" hint="An .age file that Boxseat wrote.">
            <Button onClick={() => setFrom('archive')}>Import a file…</Button>
          </ActionRow>
          {earlier.map(({ name, npub }) => (
            <ActionRow
              key={name}
              name={`Set aside on ${name.slice(0, 10)}`}
              hint={npub ? <code>{shortened(npub, 12)}</code> : 'Its key cannot be read.'}
            >
              <Button onClick={() => ask('bringSeatBack', name)}>Bring it back</Button>
            </ActionRow>
          ))}
        </Group>
      )}
      {from && (
        <ImportDialog
          from={from}
          found={from === 'maxplayer' ? maxplayerHome : undefined}
          onClose={() => setFrom(undefined)}
        />
      )}
    </>
  );
}
