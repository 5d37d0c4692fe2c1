import { Copy, Download, Stethoscope } from 'lucide-react';
import { useState } from 'react';
import type { CheckResult, OutputOf, Remedy } from '../../preload/contract.ts';
import { go, useApp } from '../state/app.ts';
import { ask } from '../state/bridge.ts';
import { saveText } from '../state/files.ts';
import { inPlainWords } from '../state/plain-words.ts';
import { tell } from '../state/toasts.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { Segmented, SwitchField } from '../ui/fields.tsx';
import { asWords, count, moment } from '../ui/format.ts';
import { Card, Page } from '../ui/layout.tsx';
import { Callout, Empty, Loaded, ReasonCallout, Spinner, ToneIcon } from '../ui/status.tsx';

const STATUSES = {
  fail: { tone: 'bad', label: 'Failed' },
  warn: { tone: 'warn', label: 'Warning' },
  pass: { tone: 'good', label: 'Passed' },
} as const;

const thenRecheck = (request: 'restrictPermissions' | 'reconnect' | 'restart') => async () => {
  await ask(request);
  await ask('runDoctor', { canary: false });
};

const REMEDIES: Record<Remedy, [words: string, action: () => unknown]> = {
  restrict_permissions: ['Make it private', thenRecheck('restrictPermissions')],
  reconnect: ['Reconnect', thenRecheck('reconnect')],
  link_account: ['Link the account', () => go('settings', 'account')],
  edit_agents: ['Edit agents', () => go('settings', 'agents')],
  edit_admission: ['Edit buyers', () => go('settings', 'buyers')],
  edit_sandbox: ['Edit the sandbox', () => go('settings', 'sandbox')],
  edit_toolchains: ['Edit toolchains', () => go('settings', 'toolchains')],
  edit_mints: ['Edit mints', () => go('settings', 'money')],
  back_up: ['Key and backup', () => go('settings', 'key')],
};

function Check({ id, result }: { id: string; result?: CheckResult }) {
  const remedy = result?.remedy && result.status !== 'pass' && REMEDIES[result.remedy];
  return (
    <li className="row top">
      {result ? <ToneIcon {...STATUSES[result.status]} /> : <Spinner label="Running" />}
      <strong className="check-name">{asWords(id)}</strong>
      <div className="grow">
        <p className={!result || result.status === 'pass' ? 'soft' : undefined}>
          {inPlainWords(result?.detail ?? 'Checking…')}
        </p>
        {result?.fix && <p className="soft">{inPlainWords(result.fix)}</p>}
      </div>
      {remedy && <Button onClick={remedy[1]}>{remedy[0]}</Button>}
    </li>
  );
}

function ReportButtons() {
  const [format, setFormat] = useState<'md' | 'json'>('md');
  const copy = async () => {
    await ask('copyText', await ask('doctorReport', format));
    tell('Copied, with secrets, home paths and private tasks left out.');
  };
  return (
    <>
      <Segmented
        label="Format of the report"
        options={{ md: 'Markdown', json: 'JSON' }}
        value={format}
        onChange={setFormat}
      />
      <Button icon={Copy} onClick={copy}>
        Copy
      </Button>
      <Button
        icon={Download}
        onClick={async () =>
          saveText(`boxseat-doctor.${format}`, await ask('doctorReport', format))
        }
      >
        Save
      </Button>
    </>
  );
}

function Results({ planned, results, running, finishedAt }: OutputOf<'doctor'>) {
  const { fail = [], warn = [], pass = [] } = Object.groupBy(results, ({ status }) => status);
  // Rows hold their places while results arrive; then the faults move to the top.
  const order = running ? planned : [...fail, ...warn, ...pass].map(({ id }) => id);
  const summary = running
    ? `Checked ${results.length} of ${planned.length}…`
    : `${count(fail.length, 'fault')}, ${count(warn.length, 'warning')}, ${pass.length} passed`;
  return (
    <Card title={summary} flush actions={!running && <ReportButtons />}>
      <ul className="rows" aria-label="Checks" aria-busy={running}>
        {order.map((id) => (
          <Check key={id} id={id} result={results.find((result) => result.id === id)} />
        ))}
      </ul>
      {finishedAt && <p className="table-footer soft small">Checked at {moment(finishedAt)}.</p>}
    </Card>
  );
}

export default function DoctorScreen() {
  const query = useQuery('doctor', ['doctor']);
  const failure = useApp(({ overview }) => overview?.failure);
  const [canary, setCanary] = useState(false);
  return (
    <Page
      title="Doctor"
      actions={
        <Button
          kind="primary"
          icon={Stethoscope}
          busy={query.data?.running}
          onClick={() => ask('runDoctor', { canary })}
        >
          Run the checks
        </Button>
      }
    >
      <ReasonCallout
        reason={failure}
        action={<Button onClick={thenRecheck('restart')}>Try again</Button>}
      />
      <ReasonCallout reason={query.data?.failure} />
      {query.data?.outdated && (
        <Callout tone="accent">
          Your settings have changed since these checks ran. Run them again.
        </Callout>
      )}
      <Loaded query={query}>
        {(view) =>
          view.running || view.planned.length > 0 ? (
            <Results {...view} />
          ) : (
            <div className="card">
              <Empty icon={Stethoscope} title="Check the whole seat in one go">
                The doctor contacts your relay, mints and git host, launches the sandbox, and gives
                each agent one short turn, which uses a few tokens.
              </Empty>
            </div>
          )
        }
      </Loaded>
      <div className="card padded">
        <SwitchField
          label="Also test the git host"
          hint="Pushes test refs, to see whether the host enforces a token’s scope and expiry."
          value={canary}
          onChange={setCanary}
        />
      </div>
    </Page>
  );
}
