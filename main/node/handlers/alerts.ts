import { Problem } from '../../platform/problem.ts';
import type { alertRequests } from '../../api/requests/alerts.ts';
import { loadConfig } from '../../home/config/load.ts';
import { postAlert } from '../alerts/webhook.ts';
import type { Handlers } from './types.ts';

export const alertHandlers: Handlers<typeof alertRequests> = {
  async testAlert({ home }) {
    const url = loadConfig(home).config.alerts.webhook_url;
    if (!url) {
      throw new Problem('no_webhook', 'No webhook is set.', {
        fix: 'Give its address in Settings, or as alerts.webhook_url in config.toml.',
      });
    }
    await postAlert(url, { title: 'Boxseat', body: 'This is a test. Alerts will come here.' });
  },
};
