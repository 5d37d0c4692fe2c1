import { CircleAlert, Rocket, RotateCw, Settings, Stethoscope } from 'lucide-react';
import type { Reason } from '../../preload/contract.ts';
import { go, useApp } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { inPlainWords } from '../state/plain-words.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { Empty, Loading } from '../ui/status.tsx';

export async function examine(): Promise<void> {
  go('doctor');
  await ask('runDoctor', { canary: false });
}

export function StartFailure({ failure: { code, sentence, fix } }: { failure: Reason }) {
  return (
    <section className="card headline bad" role="alert">
      <CircleAlert />
      <div className="stack tight grow">
        <h2>The seat could not start</h2>
        <p>{inPlainWords(sentence)}</p>
        {fix && <p className="soft">{inPlainWords(fix)}</p>}
        <div className="row wrapping">
          <Button kind="primary" icon={RotateCw} onClick={() => ask('restart')}>
            Try again
          </Button>
          <Button
            icon={Settings}
            onClick={() => go('settings', code === 'no_agent' ? 'agents' : undefined)}
          >
            Open Settings
          </Button>
          <Button icon={Stethoscope} onClick={examine}>
            Run the doctor
          </Button>
          <CopyButton text={`${code}: ${sentence}`} label="Copy the error" showLabel />
        </div>
      </div>
    </section>
  );
}

/** Stands in for whatever needs an open seat, and says why there is none. */
export function NoSeat() {
  const overview = useApp((app) => app.overview);
  if (overview?.failure) return <StartFailure failure={overview.failure} />;
  if (overview?.state !== 'setup') return <Loading>Starting the seat…</Loading>;
  return (
    <Empty
      icon={Rocket}
      title="There is no live seat yet"
      action={
        <Button kind="primary" onClick={() => go('setup')}>
          Continue set-up
        </Button>
      }
    >
      Set-up makes one in a few steps. Nothing is published before you go live.
    </Empty>
  );
}
