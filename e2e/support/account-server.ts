import { createHash, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { verifyEvent } from 'nostr-tools/pure';

const VERSIONS = ['20261029', '20261123', '20270101'];
const fail = (status, error, more = {}) => [status, { error, message: error, ...more }];

/**
 * The hosted market's account service and legal pages, on loopback. It checks each NIP-98 header
 * with its own code. Close it when done.
 */
export async function startAccountServer({ now = Date.now, pollsUntilMember = 0 } = {}) {
  const seenTokens = new Set();
  const pending = new Map();
  const links = new Map();
  const sends = [];
  const overrides = [];
  const requests = [];

  function authenticate(request, body) {
    if (!request.headers.authorization) return { fault: 'missing_auth' };
    let event;
    try {
      event = JSON.parse(atob(request.headers.authorization.replace(/^Nostr /, '')));
    } catch {
      return { fault: 'malformed_auth' };
    }
    const tag = (name) => event.tags.find((row) => row[0] === name)?.[1];
    const faults = {
      wrong_kind: event.kind !== 27235,
      bad_signature: !verifyEvent(event),
      stale_auth: Math.abs(event.created_at - now() / 1000) > 60,
      url_mismatch: tag('u') !== origin + request.url,
      method_mismatch: tag('method') !== request.method,
      payload_missing: body && !tag('payload'),
      payload_mismatch: body && tag('payload') !== createHash('sha256').update(body).digest('hex'),
      replayed_auth: seenTokens.has(event.id),
    };
    seenTokens.add(event.id);
    return { key: event.pubkey, fault: Object.keys(faults).find((name) => faults[name]) };
  }

  function requestCode(key, body) {
    const { email, label, terms_version, privacy_version, notice_version = 'v1' } = body;
    if (!/^\S+@\S+\.\S+$/.test(email)) return fail(400, 'invalid_email');
    if (!/^[\w .-]{1,64}$/.test(label)) return fail(400, 'invalid_label');
    if (!VERSIONS.includes(terms_version)) return fail(400, 'unknown_terms_version');
    if (!VERSIONS.includes(privacy_version)) return fail(400, 'unknown_privacy_version');
    if (notice_version !== 'v1') return fail(400, 'unknown_notice_version');
    if ((links.get(key)?.email ?? email) !== email) return fail(409, 'key_linked_to_other_email');
    const recent = sends.filter((send) => send.key === key && now() - send.at < 3_600_000);
    const wait = (send, ms) => ({ retry_after_secs: Math.ceil((send.at + ms - now()) / 1000) });
    const last = recent.at(-1);
    if (last && now() - last.at < 60_000) return fail(429, 'resend_cooldown', wait(last, 60_000));
    if (recent.length >= 5) return fail(429, 'rate_limited', wait(recent[0], 3_600_000));
    const code = String(randomInt(1_000_000)).padStart(6, '0');
    const link = { email, label, terms_version, privacy_version };
    sends.push({ key, email, code, at: now() });
    pending.set(key, { link, code, at: now(), left: 5 });
    return [202, { status: 'code_sent', expires_in_secs: 600, max_attempts: 5 }];
  }

  function confirm(key, { code, entered_by = 'agent' }) {
    const waiting = pending.get(key);
    if (!['human', 'agent'].includes(entered_by)) return fail(400, 'invalid_entered_by');
    if (!waiting) return fail(404, 'no_pending_code');
    if (now() - waiting.at > 600_000) return fail(410, 'code_expired');
    if (waiting.left === 0) return fail(429, 'too_many_attempts');
    if (code !== waiting.code) return fail(400, 'wrong_code', { attempts_left: --waiting.left });
    pending.delete(key);
    const relay_member = pollsUntilMember > 0 ? 'pending' : 'added';
    const link = { ...waiting.link, code_entered_by: entered_by, marketing: 'subscribed' };
    links.set(key, { ...link, relay_member });
    return [200, { status: 'linked', first_link: true, ...links.get(key) }];
  }

  function status(key) {
    const link = links.get(key);
    if (link && pollsUntilMember-- <= 0) link.relay_member = 'added';
    return [200, { registered: Boolean(link), ...link }];
  }

  function marketing(key, { enabled }) {
    const link = links.get(key);
    if (!link) return fail(404, 'not_registered');
    link.marketing = enabled ? 'subscribed' : 'unsubscribed';
    return [200, { marketing: link.marketing }];
  }

  const routes = {
    'POST /account/link/request': requestCode,
    'POST /account/link/confirm': confirm,
    'GET /account/status': status,
    'POST /account/marketing': marketing,
  };

  function answer(request, body) {
    if (request.url === '/legal/versions.json') {
      return [200, { current: { terms: VERSIONS[2], privacy: VERSIONS[1] } }];
    }
    const { key, fault } = authenticate(request, body);
    if (fault) return fail(401, fault);
    const route = routes[`${request.method} ${request.url}`];
    return route ? route(key, JSON.parse(body || '{}')) : [404, {}];
  }

  async function serve(request, response) {
    const body = await text(request);
    requests.push(`${request.method} ${request.url}`);
    const override = overrides.shift();
    const [code, reply, headers] = Array.isArray(override) ? override : answer(request, body);
    if (override === 'lose') response.destroy();
    else response.writeHead(code, headers).end(JSON.stringify(reply));
  }

  const server = createServer((request, response) => void serve(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  return {
    hosted: {
      relayUrl: origin.replace('http', 'ws'),
      accountApi: `${origin}/account`,
      site: origin,
      feeEndpoint: `${origin}/fee`,
      servicePubkey: '33'.repeat(32),
    },
    /** By public key. */
    links,
    requests,
    codeFor: (email) => sends.findLast((send) => send.email === email)?.code,
    /** The next request gets this answer and has no effect. */
    answerNext: (code, body, headers = {}) => overrides.push([code, body, headers]),
    /** The next request takes effect, and its reply never arrives. */
    loseNextReply: () => overrides.push('lose'),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
