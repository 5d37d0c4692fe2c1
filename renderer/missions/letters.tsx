import type { LetterView } from '../../preload/contract.ts';
import { moment } from '../ui/format.ts';
import { Chip } from '../ui/status.tsx';
import { PHASES } from './phases.ts';

export function Letters({ letters }: { letters: LetterView[] }) {
  return (
    <div className="padded">
      <ol className="timeline" aria-label="Letter chain">
        {letters.map(({ id, letter }) => {
          const { phase, verdict, gate, receipt, prev_letter_id: previous } = letter;
          return (
            <li key={id} className={`stack tight ${PHASES[phase].tone}`}>
              <div className="row">
                <Chip tone={PHASES[phase].tone}>{PHASES[phase].name}</Chip>
                <span className="soft small figure">{moment(letter.updated_at)}</span>
              </div>
              {verdict && <p>{verdict.gist}</p>}
              {gate && (
                <p>
                  <code>{gate.command}</code> · exit {gate.exit_status}
                </p>
              )}
              {receipt?.imported && (
                <p>Receipt imported at store version {receipt.store_version}.</p>
              )}
              <details className="fold">
                <summary className="soft small">
                  Letter {letter.mission_seq} <code>{id}</code>
                  {previous && (
                    <>
                      follows <code>{previous}</code>
                    </>
                  )}
                </summary>
                <pre className="inert code">{JSON.stringify(letter, null, 2)}</pre>
              </details>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
