import type { DriftRow } from '../../preload/contract.ts';
import { useQuery } from '../state/use-query.ts';
import { type Closable, Dialog } from '../ui/dialog.tsx';
import { asWords, moment } from '../ui/format.ts';
import { Scroller } from '../ui/layout.tsx';
import { RawEvent } from '../ui/raw-event.tsx';
import { Callout, Chip, Loaded, ToneIcon } from '../ui/status.tsx';
import { EVIDENCE_LABELS } from './search.ts';

const RESULT_TONES = { passed: 'good', failed: 'bad', skipped: 'warn' } as const;

export function Evidence({ row, onClose }: Closable & { row: DriftRow }) {
  return (
    <Dialog title={`${row.clause} ${row.title}`} wide onClose={onClose}>
      <Scroller label="Evidence">
        <div className="stack">
          {row.gaps.length > 0 && (
            <Callout tone="warn">
              <strong>What is missing</strong>
              <ul>
                {row.gaps.map((gap) => (
                  <li key={gap}>{gap}</li>
                ))}
              </ul>
            </Callout>
          )}
          <p>{row.evidenceNotes.join(' ')}</p>
          <div className="stack tight">
            <h3>Source</h3>
            {row.sources.map(({ file, line, symbol }) => (
              <code key={`${file} ${symbol}`}>
                {file}:{line} <span className="soft">{symbol}</span>
              </code>
            ))}
          </div>
          {row.rules.map(({ name, tests }) => (
            <div key={name} className="stack tight">
              <h3>Rule: {name}</h3>
              {tests.length === 0 && <p className="soft">No test covers it.</p>}
              {tests.map(({ side, title, file, result, evidence, notRerun }, index) => (
                <div key={index} className="row">
                  <ToneIcon tone={RESULT_TONES[result]} label={asWords(result)} />
                  <p className="grow">
                    <span className="soft">{asWords(side)}:</span> {title}{' '}
                    <code className="soft">{file}</code>
                  </p>
                  {notRerun && <Chip tone="warn">Skipped here</Chip>}
                  {evidence !== 'reading' && <Chip>{EVIDENCE_LABELS[evidence]}</Chip>}
                </div>
              ))}
            </div>
          ))}
        </div>
      </Scroller>
    </Dialog>
  );
}

export function Violations({ clause, onClose }: Closable & { clause: string }) {
  return (
    <Dialog title={`Events from peers that break ${clause}`} wide onClose={onClose}>
      <Loaded query={useQuery('violations', ['peers'], clause)}>
        {(violations) => (
          <div>
            {violations.map(({ event, code, sentence, seenAt }) => (
              <RawEvent key={`${event.id} ${code}`} event={event}>
                <span className="grow">{sentence}</span>
                <span className="soft small figure">{moment(seenAt)}</span>
              </RawEvent>
            ))}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
