import { useState } from 'react';
import type { LandingPreview, MissionCard } from '../../preload/contract.ts';
import { go } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { tell } from '../state/toasts.ts';
import { useQuery } from '../state/use-query.ts';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { count, moment, sats } from '../ui/format.ts';
import { Facts } from '../ui/layout.tsx';
import { Callout, Loaded, ReasonCallout } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';

const REMEDIES = { run_gate: 'Run the gate again', resolve: 'Let the agent resolve it' };

const since = (then: number, now: number) =>
  then === now
    ? `Unchanged since the run (version ${now})`
    : `Changed: version ${then} then, ${now} now`;

function Evidence({ candidate, presentScope }: LandingPreview) {
  if (!candidate) return null;
  const { evidence, scope } = candidate;
  return (
    <Facts
      facts={{
        Gate: (
          <>
            <code>{evidence.command}</code> · exit {evidence.exit_status}
          </>
        ),
        Ran: evidence.ended_at && moment(evidence.ended_at),
        'Log’s hash': <code>{evidence.artifact_hash}</code>,
        Evidence: evidence.evidence_refs.map((ref) => (
          <p key={ref} className="code">
            {ref}
          </p>
        )),
        Receipt: (
          <>
            {candidate.type}, for <code>{candidate.block_id}</code>
          </>
        ),
        'Target branch': since(scope.boundary_version, presentScope.boundary_version),
        'Gate’s setting': since(scope.contract_version, presentScope.contract_version),
      }}
    />
  );
}

/** What the grade would have a reviewer look at. It stops nothing. */
function Cautions({ id }: { id: string }) {
  const flags = useQuery('grade', [], { id }).data?.flags ?? [];
  return flags.map((flag) => <ReasonCallout key={flag.sentence} tone="warn" reason={flag} />);
}

/** The confirmation of a landing, or of putting a green gate away without one. */
export function Landing(props: Closable & { mission: MissionCard; act: 'land' | 'archive' }) {
  const {
    mission: { id, title },
    act,
    onClose,
  } = props;
  const query = useQuery('previewLanding', [], id);
  const preview = query.data;
  const landing = act === 'land';

  const [edited, setEdited] = useState<string>();
  const message = edited ?? preview?.message;
  const remedy = landing ? preview?.remedy : undefined;

  const confirm = async () => {
    if (!preview) return;
    const head = { id, headLetterId: preview.headLetterId };
    if (remedy) {
      const next = await (remedy === 'run_gate'
        ? ask('runGateAgain', id)
        : ask('followUp', { id, packet: `Resolve the branch's conflicts with: ${title}` }));
      go('missions', next);
    } else if (landing) {
      const { branch } = await ask('land', { ...head, message });
      tell(branch ? `Landed on the branch ${branch}.` : 'Landed.');
    } else await ask('archive', head);
    onClose();
  };
  const words = landing ? 'Land' : 'Archive';
  const possible = preview && !(landing && preview.refusal) ? words : undefined;

  return (
    <Dialog
      title={`${words} this mission?`}
      wide
      submit={remedy ? REMEDIES[remedy] : possible}
      onSubmit={confirm}
      onClose={onClose}
    >
      <Loaded query={query}>
        {(shown) => (
          <>
            <h3>
              <bdi>{title}</bdi>
            </h3>
            <ReasonCallout reason={shown.refusal} tone={landing ? 'bad' : 'neutral'} />
            {!landing && !shown.refusal && (
              <Callout tone="warn">It could still be landed. Once archived, it cannot.</Callout>
            )}
            <Evidence {...shown} />
            {landing && <Cautions id={id} />}
            {landing && !shown.refusal && (
              <>
                {message !== undefined && (
                  <TextField
                    label="Commit message"
                    lines={3}
                    required
                    value={message}
                    onChange={setEdited}
                  />
                )}
                <h3>What landing does</h3>
                <ul className="bullets">
                  {shown.effects.map((effect) => (
                    <li key={effect}>{effect}</li>
                  ))}
                </ul>
              </>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

export function LandPaid(props: Closable & { cards: MissionCard[] }) {
  // Only what was on show when the dialog opened is landed.
  const [cards] = useState(props.cards);
  const land = async () => {
    const landed = await ask(
      'landPaid',
      cards.map(({ id }) => id),
    );
    props.onClose();
    tell(`Landed ${count(landed.length, 'mission')}.`);
  };
  return (
    <Dialog
      title={`Land ${count(cards.length, 'paid mission')}?`}
      wide
      submit="Land them"
      onSubmit={land}
      onClose={props.onClose}
    >
      <p className="soft">Each one’s receipt is imported, all together or not at all.</p>
      <div className="card">
        <Table
          label="Paid missions"
          rows={cards}
          keyOf={({ id }) => id}
          columns={[
            { name: 'Mission', fit: 'wide', cell: ({ title }) => title },
            { name: 'Gate', cell: ({ head }) => `exit ${head.gate?.exit_status}` },
            {
              name: 'Log’s hash',
              cell: ({ head }) => <code>{head.gate?.artifact_hash.slice(0, 19)}</code>,
            },
            { name: 'Paid', fit: 'number', cell: ({ trade }) => sats(trade?.paidSats ?? 0) },
          ]}
        />
      </div>
    </Dialog>
  );
}
