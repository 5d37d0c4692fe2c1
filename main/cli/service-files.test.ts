import { expect, test } from 'vitest';
import { serviceFile } from './service-files.ts';

const spec = {
  launcher: '/opt/Box seat/bin/boxseat',
  userHome: '/home/ann',
  env: { PATH: '/usr/bin:/50%' },
};
const ODD_HOME = '/srv/a "b" $USER %h \\ <&>';

test('a systemd unit keeps every character of a path literal', () => {
  const { text, file } = serviceFile({ ...spec, platform: 'linux', homeDir: ODD_HOME });
  expect(file).toMatch(/^\/home\/ann\/\.config\/systemd\/user\/boxseat-[0-9a-f]{8}\.service$/);
  expect(text).toContain(
    String.raw`"/opt/Box seat/bin/boxseat" "seller" "--home" "/srv/a \"b\" $$USER %%h \\ <&>"`,
  );
  expect(text).toContain('Environment="PATH=/usr/bin:/50%%"');
});

test('a launchd agent escapes its paths, and stays stopped after a clean exit', () => {
  const { text, file } = serviceFile({
    ...spec,
    platform: 'darwin',
    homeDir: '/home/ann/.boxseat',
  });
  expect(file).toBe('/home/ann/Library/LaunchAgents/app.boxseat.seller.plist');
  expect(text).toContain('<key>SuccessfulExit</key><false/>');
  expect(serviceFile({ ...spec, platform: 'darwin', homeDir: ODD_HOME }).text).toContain(
    '&lt;&amp;&gt;</string>',
  );
});

test('a line break in a path cannot add a line to the unit', () => {
  const homeDir = '/srv/a\nExecStartPre=/bin/false';
  expect(() => serviceFile({ ...spec, platform: 'linux', homeDir })).toThrow('control character');
});
