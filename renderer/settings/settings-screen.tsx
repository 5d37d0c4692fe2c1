import './settings.css';
import { FileWarning } from 'lucide-react';
import { go, useItem, usePractising } from '../state/app.ts';
import { useRemote } from '../state/seats.ts';
import { tell } from '../state/toasts.ts';
import { Button } from '../ui/button.tsx';
import { Form } from '../ui/form.tsx';
import { count } from '../ui/format.ts';
import { Page } from '../ui/layout.tsx';
import { Empty, Loaded, ReasonCallout } from '../ui/status.tsx';
import { discardEdits, saveEdits, useDraft } from './draft.ts';
import { SECTIONS } from './sections.ts';
import { ShowFile } from './show-file.tsx';

const NOT_IN_CONFIG = ['key', 'computer'];

async function save() {
  await saveEdits();
  tell('Settings saved.');
}

export default function SettingsScreen() {
  const item = useItem();
  const { saved, error, edits } = useDraft();
  const section = SECTIONS.find(({ id }) => id === item) ?? SECTIONS[0];
  const unreadable = saved?.problem?.code === 'config_unreadable';
  const usable = !unreadable || NOT_IN_CONFIG.includes(section?.id ?? '');
  const changes = Object.keys(edits).length;
  const remote = useRemote();
  const whose = usePractising()
    ? 'For the practice seat. The live seat has its own.'
    : `For the live seat${remote ? ` on ${remote.name}` : ''}.`;
  const unsaved = changes > 0 && (
    <>
      <span className="soft grow">{count(changes, 'unsaved change')}</span>
      <Button onClick={discardEdits}>Discard</Button>
    </>
  );
  return (
    <Page title="Settings" flush actions={<span className="soft">{whose}</span>}>
      <div className="split form-page">
        <nav className="subnav" aria-label="Settings sections">
          {SECTIONS.map(({ id, name }) => (
            <button
              key={id}
              type="button"
              className="nav-item"
              aria-current={id === section?.id || undefined}
              onClick={() => go('settings', id)}
            >
              {name}
            </button>
          ))}
        </nav>
        <Form
          key={section?.id}
          submit={unsaved ? 'Save' : undefined}
          buttons={unsaved}
          onSubmit={save}
        >
          <ReasonCallout
            reason={saved?.problem}
            action={<ShowFile file="configFile">Show the file</ShowFile>}
          />
          <Loaded query={{ data: saved, error }}>
            {() =>
              usable ? (
                section && <section.View />
              ) : (
                <Empty icon={FileWarning} title="Your settings cannot be read">
                  They appear here as soon as the file is mended in an editor.
                </Empty>
              )
            }
          </Loaded>
        </Form>
      </div>
    </Page>
  );
}
