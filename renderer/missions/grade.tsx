import { FlaskConical, Square } from 'lucide-react';
import { useState } from 'react';
import type { Grade, MissionDetail, RedProof } from '../../preload/contract.ts';
import { ask, reasonOf } from '../state/bridge.ts';
import { useLiveQuery } from '../state/use-query.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { TextField } from '../ui/fields.tsx';
import { asWords, count } from '../ui/format.ts';
import { Card, Facts } from '../ui/layout.tsx';
import { Callout, Chip, Loaded, ReasonCallout, type Tone } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { withMarksShown } from './marks.ts';
import { LineCounts } from './line-counts.tsx';
import { ProofLog } from './logs.tsx';
import { gateWords } from './phases.ts';

const MOST_FILES_LISTED = 200;
const PROOF_TONES: Record<RedProof['outcome'], Tone> = {
  red: 'accent',
  green: 'warn',
  inconclusive: 'neutral',
};

function RedProofCard({ mission: { id, isProving, redProof: proof } }: { mission: MissionDetail }) {
  const [foil, setFoil] = useState('');
  // It runs in the seat, and the mission tells how it stands, so it outlasts this tab.
  const run = () =>
    ask('grade', { id, redProof: true, foil: foil.trim() || undefined }).catch((error: unknown) => {
      if (reasonOf(error).code !== 'stopped') throw error;
    });
  return (
    <Card title="Red proof">
      <TextField
        label="Foil (optional)"
        hint="Runs the gate with only the test changes applied, to see whether they fail without the rest. Name a commit, branch or tag to apply them to that instead of the base."
        code
        value={foil}
        onChange={setFoil}
        after={
          isProving ? (
            <Button key="stop" icon={Square} onClick={() => ask('stopMission', id)}>
              Stop the red proof
            </Button>
          ) : (
            <Button key="run" icon={FlaskConical} onClick={run}>
              Run the red proof
            </Button>
          )
        }
      />
      {isProving && <Callout tone="accent">The red proof is running.</Callout>}
      {proof && !isProving && (
        <Callout tone={PROOF_TONES[proof.outcome]}>
          <strong>{asWords(proof.outcome)}.</strong> {proof.sentence}
          <ul className="bullets">
            {proof.failedTests.map((name, index) => (
              <li key={index}>{name}</li>
            ))}
          </ul>
        </Callout>
      )}
      <ProofLog key={String(isProving)} id={id} />
    </Card>
  );
}

const whyNoGate = ({ letters }: MissionDetail) =>
  letters.some(({ letter }) => letter.phase === 'gate')
    ? 'It began, but the mission ended without its final answer.'
    : 'It did not run.';

function Report({ grade, mission }: { grade: Grade; mission: MissionDetail }) {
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
          Gate: gate ? `${gate.command} · ${gateWords(gate)}` : whyNoGate(mission),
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
      {mission.kind === 'local' && mission.actions.includes('export') && (
        <RedProofCard mission={mission} />
      )}
      <h3>Not checked</h3>
      <ul className="bullets soft">
        {grade.notChecked.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

export function GradeView({ mission }: { mission: MissionDetail }) {
  const { id, redProof, resultCommit } = mission;
  const query = useLiveQuery(
    ['grade', id, redProof, resultCommit],
    [],
    () => ask('grade', { id }),
    {
      keepsPrevious: true,
    },
  );
  return <Loaded query={query}>{(grade) => <Report grade={grade} mission={mission} />}</Loaded>;
}
