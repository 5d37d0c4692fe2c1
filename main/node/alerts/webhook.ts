import { send } from '../../platform/http.ts';
import { Problem } from '../../platform/problem.ts';

const PATIENCE_MS = 10_000;

export interface Alert {
  title: string;
  body: string;
  urgent?: boolean;
}

/** Posts plain text, as ntfy takes it. The path of the address is its secret, so no error names it. */
export async function postAlert(url: string, { title, body, urgent }: Alert): Promise<void> {
  const { host } = new URL(url);
  const headers = {
    title,
    'content-type': 'text/plain; charset=utf-8',
    priority: urgent ? 'high' : 'default',
  };
  const fix = 'Check alerts.webhook_url.';
  let status: number;
  try {
    const reply = await send(url, {
      method: 'POST',
      headers,
      body,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    status = reply.statusCode;
    await reply.body.dump();
  } catch (cause) {
    throw new Problem('webhook_failed', `The webhook at ${host} did not answer.`, { fix, cause });
  }
  if (status < 200 || status > 299) {
    throw new Problem('webhook_failed', `The webhook at ${host} answered with status ${status}.`, {
      fix,
    });
  }
}
