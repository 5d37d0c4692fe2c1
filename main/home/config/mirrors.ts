/** Such a host can be written into any package manager's settings, and is no pattern. */
export const isPlainHost = (hostname: string) => /^(\w[\w.-]{0,252}|\[[\da-f:]+\])$/.test(hostname);

export const portOf = (url: URL) => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

/** A job can read its mirrors' addresses, so one with a password is refused. */
function webAddress(typed: string): URL | undefined {
  const url = URL.parse(typed);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  return isPlainHost(url.hostname) && url.port !== '0' ? url : undefined;
}

/** `host:port`, from that or from a whole address. */
export function tidyHostAndPort(typed: string): string | undefined {
  const url = webAddress(/^[^/]+:\d+\/?$/.test(typed) ? `http://${typed}` : typed);
  return url && `${url.hostname}:${portOf(url)}`;
}

/** With no slash at its end, and without the `sparse+` of cargo's own settings. */
export function tidyMirror(typed: string): string | undefined {
  const url = webAddress(typed.replace(/^sparse\+/, ''));
  if (!url || url.search || url.hash || !/^[\w./~%@+:-]*$/.test(url.pathname)) return undefined;
  return url.origin + url.pathname.replace(/\/+$/, '');
}
