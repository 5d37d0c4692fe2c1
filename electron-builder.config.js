import { placeUnpackedFiles } from './scripts/lib/unpacked-files.js';

/**
 * electron-builder does not find a file of this name: scripts/lib/installers.js hands it over.
 * @satisfies {import('electron-builder').Configuration}
 */
const config = {
  appId: 'app.boxseat.desktop',
  artifactName: 'boxseat-${version}-${os}-${arch}.${ext}',
  directories: { output: 'dist', buildResources: 'resources/packaging' },
  icon: 'resources/icons/icon.png',
  // Every package is bundled into these, so there is no node_modules to collect or rebuild.
  files: ['out/{main,preload,renderer}/**'],
  beforeBuild: () => Promise.resolve(false),
  afterPack: placeUnpackedFiles,
  electronLanguages: ['en-US', 'en'],
  electronFuses: {
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    grantFileProtocolExtraPrivileges: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    resetAdHocDarwinSignature: true,
  },
  publish: null,
  linux: {
    target: ['AppImage', 'deb'],
    // `boxseat` is the command line.
    executableName: 'boxseat-desktop',
    category: 'Development',
    maintainer: 'The Boxseat authors',
    desktop: { entry: { StartupWMClass: 'Boxseat' } },
  },
  // The default, --no-sandbox, would switch Chromium's sandbox off.
  appImage: { executableArgs: [] },
  deb: {
    depends: [
      'bubblewrap',
      'libasound2t64 | libasound2',
      'libgbm1',
      'libgtk-3-0t64 | libgtk-3-0',
      'libnotify4',
      'libnss3',
      'libsecret-1-0',
      'libxss1',
      'libxtst6',
    ],
    recommends: ['xdg-utils'],
    appArmorProfile: 'resources/packaging/apparmor-profile',
    afterInstall: 'resources/packaging/after-install.sh',
    afterRemove: 'resources/packaging/after-remove.sh',
  },
  mac: { target: 'dmg', category: 'public.app-category.developer-tools' },
  win: { target: 'nsis' },
  nsis: { include: 'resources/packaging/installer.nsh' },
};

export default config;
