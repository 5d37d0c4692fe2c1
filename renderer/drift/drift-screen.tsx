import './drift.css';
import { CircleCheck, Download, SearchX } from 'lucide-react';
import { useState } from 'react';
import type { DriftRow } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { saveText } from '../state/files.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { SearchBox, SwitchField } from '../ui/fields.tsx';
import { asWords, number } from '../ui/format.ts';
import { Page, Scroller } from '../ui/layout.tsx';
import { Chip, Empty, Loaded } from '../ui/status.tsx';
import { Evidence, Violations } from './evidence.tsx';
import { EVIDENCE_LABELS, matches } from './search.ts';

const TONES = { conforms: 'good', deviates: 'warn', unverified: 'neutral' } as const;

const needsALook = ({ status, rules }: DriftRow) =>
  status !== 'conforms' || rules.some(({ tests }) => tests.some(({ notRerun }) => notRerun));

function Row({ row, violations = 0 }: { row: DriftRow; violations?: number }) {
  const { clause, reference } = row;
  return (
    <tr>
      <th scope="row">
        <p>
          <span className="soft figure">{clause}</span> <strong>{row.title}</strong>
        </p>
        <p className="soft">{row.spec}</p>
      </th>
      <td>
        <div className="row">
          <Chip tone={TONES[row.status]}>{asWords(row.status)}</Chip>
          <Chip>{EVIDENCE_LABELS[row.evidence]}</Chip>
          <DialogButton
            className="link small"
            dialog={(onClose) => <Evidence row={row} onClose={onClose} />}
          >
            Evidence
          </DialogButton>
        </div>
        <p>{row.build}</p>
        {row.deviation && <p className="toned warn">{row.deviation}</p>}
        <p className="soft small">{row.evidenceNotes.join(' ')}</p>
      </td>
      <td className="soft">
        {reference && <Chip>{reference.version}</Chip>}
        <p>{reference?.behaviour ?? 'Not known.'}</p>
      </td>
      <td className="number">
        {violations > 0 ? (
          <DialogButton
            label={`${number(violations)} seen that break ${clause}`}
            dialog={(onClose) => <Violations clause={clause} onClose={onClose} />}
          >
            {number(violations)}
          </DialogButton>
        ) : (
          <span className="soft">0</span>
        )}
      </td>
    </tr>
  );
}

export default function DriftScreen() {
  const query = useQuery('drift', []);
  const violations = useQuery('violationCounts', ['peers']).data ?? {};
  const [search, setSearch] = useState('');
  const [all, setAll] = useState(false);

  const rows = query.data ?? [];
  const tally = Object.keys(TONES).map(
    (status) => `${rows.filter((row) => row.status === status).length} ${status.replace(/s$/, '')}`,
  );
  const strengths = Object.entries(EVIDENCE_LABELS).map(
    ([kind, label]) => `${label}: ${rows.filter(({ evidence }) => evidence === kind).length}`,
  );
  const found = rows.filter((row) => matches(row, search));
  const shown = found.filter((row) => all || needsALook(row) || violations[row.clause]);
  const hidden = search.trim() ? found.length - shown.length : 0;
  const hiddenMatches = `${number(hidden)} ${hidden === 1 ? 'match is' : 'matches are'} among the hidden clauses`;
  const showAll = !all && <Button onClick={() => setAll(true)}>Show all clauses</Button>;
  const none = search.trim() ? (
    <Empty
      icon={SearchX}
      title={hidden > 0 ? hiddenMatches : 'No clauses match'}
      action={hidden > 0 && showAll}
    />
  ) : (
    <Empty icon={CircleCheck} title="Nothing drifts" action={showAll}>
      Every rule has a passing test that accepts and one that refuses.
    </Empty>
  );

  return (
    <Page
      title="Drift"
      flush
      actions={
        <Button
          icon={Download}
          onClick={async () => saveText('boxseat-drift.md', await ask('driftMarkdown'))}
        >
          Export as Markdown
        </Button>
      }
    >
      <div className="toolbar">
        <SearchBox label="Search clauses" value={search} onChange={setSearch} />
        <SwitchField label="Show all" value={all} onChange={setAll} />
        <output className="soft grow">{hidden > 0 && shown.length > 0 && hiddenMatches}</output>
        {query.data && (
          <div className="soft small figure drift-tally">
            <p>{tally.join(' · ')}</p>
            <p>{strengths.join(' · ')}</p>
          </div>
        )}
      </div>
      <Loaded query={query}>
        {() =>
          shown.length === 0 ? (
            none
          ) : (
            <Scroller label="Clauses">
              <table className="table drift" aria-label="Specification and code">
                <thead>
                  <tr>
                    <th scope="col">The specification</th>
                    <th scope="col">This build</th>
                    <th scope="col">The reference seller</th>
                    <th scope="col" className="number">
                      Broken by peers
                    </th>
                  </tr>
                </thead>
                <tbody>
                  {shown.map((row) => (
                    <Row key={row.clause} row={row} violations={violations[row.clause]} />
                  ))}
                </tbody>
              </table>
            </Scroller>
          )
        }
      </Loaded>
    </Page>
  );
}
