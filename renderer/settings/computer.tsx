import type { InputOf } from '../../preload/contract.ts';
import { ask, reasonOf } from '../state/bridge.ts';
import { complain } from '../state/toasts.ts';
import { useRemote, useRunsApart } from '../state/seats.ts';
import { useQuery } from '../state/use-query.ts';
import { SelectField, SwitchField } from '../ui/fields.tsx';
import { Facts } from '../ui/layout.tsx';
import { Callout, Loaded } from '../ui/status.tsx';
import { useDraft } from './draft.ts';
import { Group } from './group.tsx';
import { ShowFile } from './show-file.tsx';

const save = (changes: InputOf<'savePreferences'>) =>
  void ask('savePreferences', changes).catch((error: unknown) => complain(reasonOf(error)));

const CHARGES: Record<string, string> = {
  0: 'Never',
  10: 'Below 10%',
  20: 'Below 20%',
  50: 'Below 50%',
  100: 'Whenever unplugged',
};

export function ComputerSection() {
  const homeDir = useDraft(({ saved }) => saved?.homeDir);
  const [remote, runsApart] = [useRemote(), useRunsApart()];
  return (
    <Loaded query={useQuery('preferences', ['preferences'])}>
      {(preferences) => {
        const toggle = (name: 'startAtLogin' | 'stayAwake' | 'notifications') => ({
          value: preferences[name],
          onChange: (value: boolean) => save({ [name]: value }),
        });
        return (
          <>
            <Group title="This computer">
              <SwitchField
                label="Start at login"
                hint="In the tray, with no window. Closing the window always keeps the seat selling."
                {...toggle('startAtLogin')}
              />
              <SwitchField
                label="Stay awake during a job"
                hint="The screen may still turn off."
                {...toggle('stayAwake')}
              />
              <SelectField
                label="Stop claiming on battery"
                hint={
                  runsApart &&
                  'Only for a seat that runs in this window, which the one shown does not.'
                }
                options={CHARGES}
                value={String(preferences.lowBatteryPercent)}
                onChange={(percent) => save({ lowBatteryPercent: Number(percent) })}
              />
              <SwitchField
                label="Notifications"
                hint="For awards, payments and failures. They never show a private task."
                {...toggle('notifications')}
              />
              {preferences.notifications && preferences.notificationsRefused && (
                <div>
                  <Callout tone="warn">
                    The system refused the last notification. Allow Boxseat’s in its settings. macOS
                    shows none for a build that is not signed.
                  </Callout>
                </div>
              )}
              <SelectField
                label="Appearance"
                options={{ system: 'Follow the system', light: 'Light', dark: 'Dark' }}
                value={preferences.theme}
                onChange={(theme) => save({ theme })}
              />
            </Group>
            <Group title="About" actions={<ShowFile file="logFile">Show the log</ShowFile>}>
              <Facts
                facts={{
                  Version: preferences.version,
                  'Seat’s folder': (
                    <code>
                      {remote && `${remote.host}:`}
                      {homeDir}
                    </code>
                  ),
                }}
              />
            </Group>
          </>
        );
      }}
    </Loaded>
  );
}
