import * as z from 'zod/mini';
import { Problem } from '../../../platform/problem.ts';
import { id, nothing, request, sats, text } from '../request.ts';

const LANES = ['v1', 'v2-public', 'v2-private-targeted', 'v2-private-open'] as const;

export const appRequests = {
  overview: request(nothing, (operator) => operator.overview()),
  progress: request(nothing, (operator) => operator.progress),
  restart: request(nothing, (operator) => operator.restart()),
  switchMarket: request(z.enum(['practice', 'live']), (operator, to) => operator.switchTo(to)),
  goLive: request(nothing, (operator) => operator.goLive()),
  setPaused: request(z.boolean(), (operator, paused) => operator.setPaused(paused)),
  reconnect: request(nothing, (operator) => operator.wake()),
  postPracticeTask: request(
    z.strictObject({
      task: z.optional(text(100_000)),
      sats: z.optional(sats),
      lane: z.enum(LANES),
      contribution: z.boolean(),
    }),
    ({ practice }, task) => practice.postTask(task),
  ),

  preferences: request(nothing, ({ preferences, host }) => ({
    ...preferences.values,
    startAtLogin: host.startsAtLogin(),
    version: host.version,
  })),
  savePreferences: request(
    z.partial(
      z.strictObject({
        setupStep: id,
        theme: z.enum(['system', 'light', 'dark']),
        notifications: z.boolean(),
        stayAwake: z.boolean(),
        lowBatteryPercent: z.int().check(z.gte(0), z.lte(100)),
        startAtLogin: z.boolean(),
      }),
    ),
    ({ preferences, host }, { startAtLogin, ...changes }) => {
      if (startAtLogin !== undefined) host.setStartsAtLogin(startAtLogin);
      preferences.update(changes);
    },
  ),

  copyText: request(text(5_000_000), ({ host }, copied) => host.copyText(copied)),
  pickFolder: request(id, ({ host }, title) => host.pickFolder(title)),
  pickFile: request(id, ({ host }, title) => host.pickFile(title)),
  showFile: request(z.enum(['configFile', 'logFile', 'keyFile']), ({ host, home }, file) =>
    host.showInFolder(home[file]),
  ),
  openLink: request(text(2000), ({ host }, link) => {
    const url = URL.parse(link);
    if (url?.protocol !== 'https:') throw new Problem('bad_link', 'Only https links are opened.');
    return host.openLink(url);
  }),
};
