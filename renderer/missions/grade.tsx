import { FlaskConical } from 'lucide-react';
import { useState } from 'react';
import type { Grade, MissionDetail, RedProof } from '../../preload/contract.ts';
import { ask } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { TextField } from '../ui/fields.tsx';
import { asWords, count } from '../ui/format.ts';
import { Card, Facts } from '../ui/layout.tsx';
import { Callout, Chip, Loaded, ReasonCallout, type Tone } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { withMarksShown } from './diff-files.ts';
import { LineCounts } from './line-counts.tsx';

const MOST_FILES_LISTED = 200;
const PROOF_TONES: Record<RedProof['outcome'], Tone> = {
  red: 'accent',
  green: 'warn',
  inconclusive: 'neutral',
};

function RedProofCard({ grade, onGrade }: { grade: Grade; onGrade: (grade: Grade) => void }) {
  const [foil, setFoil] = useState('');
  const proof = grade.redProof;
  const run = async () =>
    onGrade(
      await ask('grade', { id: grade.missionId, redProof: true, foil: foil.trim() || undefined }),
    );
  return (
    <Card title="Red proof">
      <TextField
        label="Foil (optional)"
        hint="Runs the gate with only the test changes applied, to see whether they fail without the rest. Name a commit, branch or tag to run them against that instead."
        code
        value={foil}
        onChange={setFoil}
        after={
          <Button icon={FlaskConical} onClick={run}>
            Run the red proof
          </Button>
        }
      />
      {proof && (
        <Callout tone={PROOF_TONES[proof.outcome]}>
          <strong>{asWords(proof.outcome)}.</strong> {proof.sentence}
          <ul className="bullets">
            {proof.failedTests.map((name, index) => (
              <li key={index}>{name}</li>
            ))}
          </ul>
        </Callout>
      )}
    </Card>
  );
}

function Report({ first, local }: { first: Grade; local: boolean }) {
  const [grade, setGrade] = useState(first);
  const { lineage, files, gate } = grade;
  return (
    <div className="padded stack">
      <div className="row">
        <p className="soft grow">The grade reports what happened. It decides nothing.</p>
        <CopyButton text={grade.markdown} label="Copy as Markdown" showLabel />
      </div>
      {grade.flags.map((flag) => (
        <ReasonCallout key={flag.sentence} tone="warn" reason={flag} />
      ))}
      <Facts
        facts={{
          Lineage: <span className={lineage.ok ? undefined : 'toned bad'}>{lineage.sentence}</span>,
          Changes: (
            <>
              {count(files.length, 'file')} <LineCounts {...grade} />
            </>
          ),
          Gate: gate ? `${gate.command} · exit ${gate.exit_status}` : 'It did not run.',
          'Its log': gate && <code>{gate.artifact_hash}</code>,
          'Saved log':
            gate?.logMatches !== undefined &&
            (gate.logMatches ? (
              'Matches that hash.'
            ) : (
              <span className="toned bad">Does not match that hash.</span>
            )),
        }}
      />
      {files.length > 0 && (
        <div className="card">
          <Table
            label="Changed files"
            rows={files.slice(0, MOST_FILES_LISTED)}
            keyOf={({ path }) => path}
            columns={[
              {
                name:
                  files.length > MOST_FILES_LISTED
                    ? `The first ${MOST_FILES_LISTED} files`
                    : 'File',
                fit: 'wide',
                cell: ({ path }) => <code>{withMarksShown(path)}</code>,
              },
              {
                name: 'Change',
                cell: ({ status, isTest }) => (
                  <>
                    {asWords(status)} {isTest && <Chip tone="warn">Test</Chip>}
                  </>
                ),
              },
              {
                name: 'Lines',
                fit: 'number',
                cell: (file) => <LineCounts {...file} />,
              },
            ]}
          />
        </div>
      )}
      {local && <RedProofCard grade={grade} onGrade={setGrade} />}
      <h3>Not checked</h3>
      <ul className="bullets soft">
        {grade.notChecked.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

export function GradeView({ mission: { id, kind } }: { mission: MissionDetail }) {
  return (
    <Loaded query={useQuery('grade', [], { id })}>
      {(grade) => <Report first={grade} local={kind === 'local'} />}
    </Loaded>
  );
}
